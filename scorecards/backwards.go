package scorecards

import (
	"math"

	"github.com/keybench/keybench/scorecards/metrics"
)

// BackwardsWarning is given where scores from outside keybench seem to point the wrong way.
const BackwardsWarning = "impostors score higher than genuine typists: the scores look like distances, but higher must mean more alike"

// pointsBackwards reports whether the trials that have a score do clearly worse than chance. The interval may be nil.
func pointsBackwards(curve metrics.Curve, interval *[2]float64) bool {
	const chance, leastExcess = 0.5, 0.1
	if interval != nil && interval[0] <= chance {
		return false
	}
	curve.Genuine.Trials, curve.Impostor.Trials = len(curve.Genuine.Scores), len(curve.Impostor.Scores)
	twoStandardErrors := 1 / math.Sqrt(float64(min(curve.Genuine.Trials, curve.Impostor.Trials)))
	eer := curve.EER()
	return eer == 1 || eer > chance+max(leastExcess, twoStandardErrors)
}
