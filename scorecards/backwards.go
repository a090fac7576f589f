package scorecards

import (
	"math"

	"github.com/keybench/keybench/scorecards/metrics"
)

// BackwardsWarning is given where scores from outside keybench seem to point the wrong way.
const BackwardsWarning = "impostors score higher than genuine typists: the scores look like distances, but higher must mean more alike"

// pointsBackwards reports whether the trials that have a score do clearly worse than chance. The interval may be nil.
func pointsBackwards(sorted *metrics.Sorted, interval *[2]float64) bool {
	const chance, leastExcess = 0.5, 0.1
	if interval != nil && interval[0] <= chance {
		return false
	}
	scored := sorted.Totals()
	twoStandardErrors := 1 / math.Sqrt(float64(min(scored.TrueAccepts, scored.FalseAccepts)))
	eer := sorted.Mean(func(c metrics.Curve) float64 { return c.Scored().EER() })
	return eer == 1 || eer > chance+max(leastExcess, twoStandardErrors)
}
