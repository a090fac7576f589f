package freetext

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/sdk"
)

// ITAD is itad, the instance-based tail area density (Ayotte and others, 2020).
func ITAD() sdk.Method {
	return method("itad", "Mean tail area of each hold and digraph time among those enrolled", enrollITAD)
}

func enrollITAD(times map[graph][]float64) sdk.ScoreEach {
	for _, enrolled := range times {
		slices.Sort(enrolled)
	}
	return func(a *sdk.Attempt) float64 {
		sum, shared := 0.0, 0
		for t := range timings(a) {
			if enrolled, ok := times[t.graph]; ok {
				sum += tailArea(enrolled, t.time)
				shared++
			}
		}
		if shared == 0 {
			return math.NaN()
		}
		return sum / float64(shared)
	}
}

// tailArea is the share of the sorted values on the nearer side of x. Ties count half on each
// side: a coarse clock makes many, and the two tails must be treated alike.
func tailArea(sorted []float64, x float64) float64 {
	below, ties := countBelow(sorted, x), 0
	if below < len(sorted) && sorted[below] == x {
		ties = countBelow(sorted[below:], math.Nextafter(x, math.Inf(1)))
	}
	share := (float64(below) + float64(ties)/2) / float64(len(sorted))
	return min(share, 1-share)
}

// countBelow is a binary search of at least one value. Sign bits stand in for branches, which the CPU would guess wrong half of the time.
func countBelow(sorted []float64, x float64) (below int) {
	isBelow := func(value float64) int { return int(math.Float64bits(value-x) >> 63) }
	for n := len(sorted); n > 1; n -= n / 2 {
		below += n / 2 * isBelow(sorted[below+n/2-1])
	}
	return below + isBelow(sorted[below])
}
