package analysis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/scorecards/analysis"
)

// The rates are those of thresholds that were chosen on other subjects, so the FAR need not meet its target.
func ExampleAnalyze() {
	folder, err := harness.OpenFolder("../../cmd/keybench/testdata/schema1/run")
	if err != nil {
		log.Fatal(err)
	}
	card, err := folder.ReadScorecard()
	if err != nil {
		log.Fatal(err)
	}
	analyzed, err := analysis.Analyze(context.Background(), folder, card, analysis.Options{FAR: 0.1, Methods: []string{"median-vector"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range analyzed.Results {
		fmt.Printf("%s: FAR %.2f, FRR %.2f\n", r.Method, r.FAR.Float(), r.FRR.Float())
	}
	// Output: median-vector: FAR 0.04, FRR 0.72
}
