package columns_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
)

func TestSummaries(t *testing.T) {
	rows := [][]float64{{9, 5}, {1, 5}, {4, 5 + 1e-10}, {2, 5}}
	tryout.Near(t, columns.Each(rows, columns.Mean), []float64{4, 5}, 1e-9)
	tryout.Near(t, columns.Each(rows, columns.Median), []float64{3, 5}, 0)
	tryout.Near(t, columns.Each(rows, columns.SD), []float64{math.Sqrt(38.0 / 3), 1}, 1e-12)
	tryout.Near(t, columns.Each(rows, columns.MeanDeviation), []float64{2.5, 1}, 0)
	tryout.Near(t, columns.Each(rows, columns.Range), []float64{8, 1}, 0)
}

func TestMedianAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float64Range(-1e6, 1e6), rapid.SampledFrom([]float64{-1, math.Copysign(0, -1), 0, 1}))
		column := rapid.SliceOfN(value, rapid.IntRange(1, 200).Draw(t, "least"), 300).Draw(t, "column")
		sorted := slices.Sorted(slices.Values(column))
		if got, want := columns.Median(column), (sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2])/2; got != want {
			t.Fatalf("median %v, want %v", got, want)
		}
	})
}

func TestPrincipalAxesComeLargestFirstAndPointTheSameWay(t *testing.T) {
	axes, variances, err := columns.PrincipalAxes([][]float64{{6, -8}, {-6, 8}, {4, 3}, {-4, -3}})
	if err != nil {
		t.Fatal(err)
	}
	tryout.Near(t, slices.Concat(axes...), []float64{-0.6, 0.8, 0.8, 0.6}, 1e-12)
	tryout.Near(t, variances, []float64{200.0 / 3, 50.0 / 3}, 1e-12)
}
