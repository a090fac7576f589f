package freetext

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCountBelowIsABinarySearch(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		tied := rapid.Map(rapid.IntRange(-5, 5), func(n int) float64 { return float64(n) / 4 })
		sorted, x := rapid.SliceOfN(tied, 1, 40).Draw(r, "values"), tied.Draw(r, "x")
		slices.Sort(sorted)
		if want, _ := slices.BinarySearch(sorted, x); countBelow(sorted, x) != want {
			r.Errorf("got %d, want %d", countBelow(sorted, x), want)
		}
	})
}
