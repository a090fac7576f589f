package metrics

import (
	"math"
	"slices"
	"sort"
)

// Side is the genuine or the impostor trials of a curve.
type Side struct {
	// Scores are sorted, and leave out the failed trials.
	Scores []float64
	// Trials counts the failed ones too.
	Trials int
}

// Accepted counts the scores that are at least the threshold.
func (s Side) Accepted(threshold float64) int {
	below, _ := slices.BinarySearch(s.Scores, threshold)
	return len(s.Scores) - below
}

// Curve gives the error rates at any threshold.
type Curve struct {
	Genuine, Impostor Side
}

// NewCurve sorts copies of the scores, which are finite, or NaN for a failed trial.
func NewCurve(genuine, impostor []float64) Curve {
	side := func(scores []float64) Side {
		return Side{slices.DeleteFunc(slices.Sorted(slices.Values(scores)), math.IsNaN), len(scores)}
	}
	return Curve{side(genuine), side(impostor)}
}

// Defined reports whether there are trials of both kinds.
func (c Curve) Defined() bool { return c.Genuine.Trials > 0 && c.Impostor.Trials > 0 }

// At counts the decisions at a threshold.
func (c Curve) At(threshold float64) Counts {
	genuine, impostor := c.Genuine.Accepted(threshold), c.Impostor.Accepted(threshold)
	return Counts{
		TrueAccepts: genuine, FalseRejects: c.Genuine.Trials - genuine,
		FalseAccepts: impostor, TrueRejects: c.Impostor.Trials - impostor,
	}
}

// lowestWhere returns the lowest score that, as a threshold, meets a condition that stays met as the
// threshold rises; +Inf if none does.
func (c Curve) lowestWhere(met func(Counts) bool) float64 {
	lowest := math.Inf(1)
	for _, scores := range [][]float64{c.Genuine.Scores, c.Impostor.Scores} {
		if i := sort.Search(len(scores), func(i int) bool { return met(c.At(scores[i])) }); i < len(scores) {
			lowest = min(lowest, scores[i])
		}
	}
	return lowest
}

// below returns the highest score under this one; -Inf if there is none.
func (c Curve) below(score float64) float64 {
	highest := math.Inf(-1)
	for _, scores := range [][]float64{c.Genuine.Scores, c.Impostor.Scores} {
		if i, _ := slices.BinarySearch(scores, score); i > 0 {
			highest = max(highest, scores[i-1])
		}
	}
	return highest
}

// crossing returns the neighboring scores between which FAR falls to FRR or under it.
// An infinity stands for an end of the curve.
func (c Curve) crossing() (before, after float64) {
	after = c.lowestWhere(func(n Counts) bool { return n.gap() <= 0 })
	return c.below(after), after
}

// point is a FAR with its FRR.
type point struct{ far, frr float64 }

// acceptAll is the end of every curve where even the failed trials pass.
var acceptAll = point{far: 1, frr: 0}

// equalError returns where the line from a point with FAR > FRR to one with FAR <= FRR crosses FAR = FRR.
func equalError(before, after point) float64 {
	above, under := before.far-before.frr, after.frr-after.far
	return (before.far*under + after.far*above) / (above + under)
}

// EER is the rate at which FAR equals FRR, on straight lines between the points of neighboring scores.
func (c Curve) EER() float64 {
	if !c.Defined() {
		return math.NaN()
	}
	before, after := c.crossing()
	if math.IsInf(before, -1) {
		return equalError(acceptAll, c.At(after).point())
	}
	return equalError(c.At(before).point(), c.At(after).point())
}

// NearestEER is (FAR + FRR)/2 at the point with FAR nearest to FRR, and the higher threshold on a draw.
func (c Curve) NearestEER() float64 {
	before, after := c.crossing()
	n := c.At(after)
	if !math.IsInf(before, -1) && c.At(before).gap() < -n.gap() {
		n = c.At(before)
	}
	return (n.FAR() + n.FRR()) / 2
}

// Scored leaves out the failed trials.
func (c Curve) Scored() Curve {
	c.Genuine.Trials, c.Impostor.Trials = len(c.Genuine.Scores), len(c.Impostor.Scores)
	return c
}

// Threshold is the one with FAR nearest to FRR, and the higher on a draw, among the lowest score and
// the midpoints of neighboring scores.
func (c Curve) Threshold() float64 {
	before, best := c.crossing()
	if !c.Defined() || math.IsInf(before, -1) && math.IsInf(best, 1) {
		return math.NaN()
	}
	if math.IsInf(best, 1) || !math.IsInf(before, -1) && c.At(before).gap() < -c.At(best).gap() {
		best = before
	}
	return c.thresholdUnder(best)
}

// thresholdUnder accepts the same trials as the score would, from halfway down to the next.
func (c Curve) thresholdUnder(score float64) float64 {
	lower := c.below(score)
	if middle := lower/2 + score/2; middle > lower {
		return middle
	}
	return score // it is the lowest, or no float lies between the two
}

// FRRAtFAR is the least FRR at which FAR is at most one in n. It is not interpolated.
func (c Curve) FRRAtFAR(oneIn int) float64 {
	if !c.Defined() {
		return math.NaN()
	}
	return c.At(c.lowestWithFAR(oneIn)).FRR()
}

func (c Curve) lowestWithFAR(oneIn int) float64 {
	return c.lowestWhere(func(n Counts) bool { return n.FalseAccepts*oneIn <= c.Impostor.Trials })
}

// AUC is the chance that a genuine trial ranks above an impostor's. A tie counts half, and failed trials tie.
func (c Curve) AUC() float64 {
	impostors := c.Impostor.Scores
	failed := c.Impostor.Trials - len(impostors)
	halves := (c.Genuine.Trials - len(c.Genuine.Scores)) * failed
	under, upTo := 0, 0
	for _, score := range c.Genuine.Scores {
		for under < len(impostors) && impostors[under] < score {
			under++
		}
		for upTo = max(upTo, under); upTo < len(impostors) && impostors[upTo] == score; {
			upTo++
		}
		halves += 2*failed + under + upTo
	}
	return float64(halves) / (2 * float64(c.Genuine.Trials) * float64(c.Impostor.Trials))
}
