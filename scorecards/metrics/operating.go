package metrics

import "math"

// ThresholdAtFAR is the lowest with a FAR of at most the target, among the lowest score and the midpoints of
// neighboring scores. It is +Inf where only rejecting everyone will do, and NaN without scores or impostor trials.
func (c Curve) ThresholdAtFAR(target float64) float64 {
	if c.Impostor.Trials == 0 || len(c.Genuine.Scores)+len(c.Impostor.Scores) == 0 {
		return math.NaN()
	}
	// Both sides are rounded to the nearest float, so 29 of 100 is within 0.29.
	return c.thresholdUnder(c.lowestWhere(func(n Counts) bool { return n.FAR() <= target }))
}
