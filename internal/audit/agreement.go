package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	// tolerance is the share of the SD of a template's scores by which a score may differ.
	tolerance = 0.01
	// float32Rounding is allowed besides, for a template whose scores are all alike.
	float32Rounding = 1e-6
	// A few huge scores, such as -1e9 for a refusal, make the SD allow anything. So a score must
	// also not overtake this share of the others, if that is at least leastOvertaken.
	mostOvertaken  = 0.05
	leastOvertaken = 3
	// Scores that should be 0 and are rounding errors overtake each other freely. Such an error is taken
	// to be at most this share of the largest score, or of usualSize, since the largest may be a huge one.
	cancellation = 1e-5
	usualSize    = 100
)

func isScore(x float64) bool { return !math.IsNaN(x) }

// Agreement returns the audit's test of whether a score was got again, given all of its template's.
func Agreement(scores []float64) func(stored, again float64) bool {
	sorted := slices.DeleteFunc(slices.Clone(scores), math.IsNaN)
	slices.Sort(sorted)
	noise := cancellation * min(floats.Norm(sorted, math.Inf(1)), usualSize)
	allowed, distinct := tolerance*spread(sorted), slices.Compact(sorted)
	return func(stored, again float64) bool {
		if !isScore(stored) || !isScore(again) {
			return isScore(stored) == isScore(again)
		}
		difference, size := math.Abs(stored-again), math.Abs(stored)
		from, _ := slices.BinarySearch(distinct, min(stored, again))
		to, _ := slices.BinarySearch(distinct, max(stored, again))
		overtakes := float64(to-from-1) >= max(leastOvertaken, mostOvertaken*float64(len(scores))) && difference > max(tolerance*size, noise)
		return difference <= allowed+float32Rounding*size && !overtakes
	}
}

// spread is the SD, also of scores whose squares are too large or too small for a float64.
func spread(scores []float64) float64 {
	largest := floats.Norm(scores, math.Inf(1))
	if len(scores) < 2 || largest == 0 {
		return 0
	}
	scaled := make([]float64, len(scores))
	for i, score := range scores {
		scaled[i] = score / largest
	}
	return largest * stat.StdDev(scaled, nil)
}
