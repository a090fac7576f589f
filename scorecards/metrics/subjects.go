package metrics

import (
	"math"

	"github.com/keybench/keybench/protocols/trials"
)

// CountsBySubject counts the decisions on each subject number's template.
func (s *Sorted) CountsBySubject(thresholds trials.Thresholds) []Counts {
	counts := make([]Counts, len(s.Subjects))
	for stream, scores := range s.All() {
		threshold, accepted := thresholds.Of(stream.Claimed), 0
		for _, score := range scores {
			if score >= threshold {
				accepted++
			}
		}
		decided := Counts{FalseAccepts: accepted, TrueRejects: len(scores) - accepted}
		if stream.Genuine() {
			decided = Counts{TrueAccepts: accepted, FalseRejects: len(scores) - accepted}
		}
		counts[stream.Claimed] = counts[stream.Claimed].Plus(decided)
	}
	return counts
}

// Hindsight gives each model the threshold that lies behind its EER, and the one behind its FRR at a FAR of one in n.
func (s *Sorted) Hindsight(oneIn int) (atEER, atFAR trials.Thresholds) {
	for _, m := range s.Models {
		atEER, atFAR = append(atEER, m.Threshold()), append(atFAR, m.lowestWithFAR(oneIn))
	}
	return atEER, atFAR
}

// Outscored gives, for each subject number, the chance that one of the model's impostor trials ranks above
// one of the subject's genuine trials. A tie counts half, and a failed trial is outscored by all.
// Unlike an FRR, it tells a near miss from a hopeless one. It is 0 without trials of both kinds.
func (s *Sorted) Outscored() []float64 {
	halves, pairs := make([]float64, len(s.Subjects)), make([]float64, len(s.Subjects))
	for stream, scores := range s.All() {
		if !stream.Genuine() {
			continue
		}
		impostors := s.Models[int(stream.Claimed)%len(s.Models)].Impostor
		for _, score := range scores {
			above := 2 * impostors.Trials
			if !math.IsNaN(score) {
				above = impostors.Accepted(score) + impostors.Accepted(math.Nextafter(score, math.Inf(1)))
			}
			halves[stream.Claimed] += float64(above)
			pairs[stream.Claimed] += float64(impostors.Trials)
		}
	}
	for subject := range halves {
		halves[subject] /= 2 * max(1, pairs[subject])
	}
	return halves
}
