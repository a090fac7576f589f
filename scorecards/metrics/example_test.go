package metrics_test

import (
	"fmt"

	"github.com/keybench/keybench/scorecards/metrics"
)

func ExampleNewCurve() {
	curve := metrics.NewCurve([]float64{3, 4, 5, 6, 9}, []float64{1, 2, 2.5, 7, 8})
	fmt.Printf("EER %.2f at %v; FAR %.2f at 3\n", curve.EER(), curve.Threshold(), curve.At(3).FAR())
	// Output: EER 0.40 at 4.5; FAR 0.40 at 3
}
