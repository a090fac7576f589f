package metrics

import (
	"math"

	"github.com/keybench/keybench/protocols/trials"
)

// Thresholds chooses each half of a model's templates one on the other half's trials, so that none is chosen in hindsight.
// The halves are the folds, or with two models the quarters. choose is [Curve.Threshold], or another operating point.
func (s *Sorted) Thresholds(choose func(Curve) float64) trials.Thresholds {
	thresholds := make(trials.Thresholds, 2*len(s.Models))
	for i, m := range s.Models {
		thresholds[i], thresholds[i+len(s.Models)] = choose(m.halves[1]), choose(m.halves[0])
	}
	return thresholds
}

// Decide counts the decisions. It is not ok where some templates have scores but no threshold.
func (s *Sorted) Decide(thresholds trials.Thresholds) (counts Counts, ok bool) {
	for i, m := range s.Models {
		for half, curve := range m.halves {
			threshold := thresholds.Of(int32(i + half*len(s.Models)))
			if math.IsNaN(threshold) && len(curve.Genuine.Scores)+len(curve.Impostor.Scores) > 0 {
				return Counts{}, false
			}
			counts = counts.Plus(curve.At(threshold))
		}
	}
	return counts, true
}

// Logins counts the decisions on logins of k attempts in a row, of which one must be accepted.
// What is left over at the end of a stream is dropped.
func Logins(scored *trials.Scored, thresholds trials.Thresholds, k int) Counts {
	var counts Counts
	for stream, scores := range scored.All() {
		threshold, logins, accepted := thresholds.Of(stream.Claimed), 0, 0
		for ; len(scores) >= k; scores = scores[k:] {
			passed := 0 // a number, since a branch on each score would often be mispredicted
			for _, score := range scores[:k] {
				if score >= threshold {
					passed = 1
				}
			}
			logins, accepted = logins+1, accepted+passed
		}
		counts = counts.Plus(countsOf(stream, accepted, logins-accepted))
	}
	return counts
}

func countsOf(stream trials.Stream, accepted, rejected int) Counts {
	if stream.Genuine() {
		return Counts{TrueAccepts: accepted, FalseRejects: rejected}
	}
	return Counts{FalseAccepts: accepted, TrueRejects: rejected}
}

// IndependentLogins is what FAR and FRR would become over k attempts if those were independent.
func IndependentLogins(far, frr float64, k int) (float64, float64) {
	return -math.Expm1(float64(k) * math.Log1p(-far)), math.Pow(frr, float64(k))
}

// FailuresToAcquire is the share of genuine trials without a score, among the enrolled subjects.
func FailuresToAcquire(scored *trials.Scored) float64 {
	unenrolled := make(map[int32]bool, len(scored.Unenrolled))
	for _, subject := range scored.Unenrolled {
		unenrolled[subject] = true
	}
	var failed, total int
	for stream, scores := range scored.All() {
		if stream.Genuine() && !unenrolled[stream.Claimed] {
			total += len(scores)
			for _, score := range scores {
				if math.IsNaN(score) {
					failed++
				}
			}
		}
	}
	return Ratio(failed, total)
}
