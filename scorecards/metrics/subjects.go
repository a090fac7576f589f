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
		counts[stream.Claimed] = counts[stream.Claimed].Plus(countsOf(stream, accepted, len(scores)-accepted))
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

// Overlap says how far a subject's trials lie on the wrong side, with no threshold. Unlike an error rate,
// it tells a near miss from a hopeless one. Each is 0 without trials of both kinds.
type Overlap struct {
	// Owner is the chance that an impostor trial against any of the model's templates ranks above a genuine one of this subject.
	// Target is the chance that an impostor trial against this template ranks above a genuine one of any subject.
	Owner, Target float64
}

// Overlaps has one for each subject number. A tie counts half. Failed trials tie, under all others.
func (s *Sorted) Overlaps() []Overlap {
	overlaps, counts := make([]Overlap, len(s.Subjects)), s.CountsBySubject(trials.Thresholds{math.Inf(-1)})
	for i, m := range s.Models {
		failedGenuine, failedImpostors := m.Genuine.Trials-len(m.Genuine.Scores), m.Impostor.Trials-len(m.Impostor.Scores)
		genuineUnder, impostorsUnder := failedGenuine, failedImpostors
		for rest := m.entries; len(rest) > 0; {
			tied, genuine := 0, 0
			for ; tied < len(rest) && rest[tied].key == rest[0].key; tied++ {
				if rest[tied].claimed == rest[tied].typist {
					genuine++
				}
			}
			for _, e := range rest[:tied] {
				if e.claimed == e.typist {
					overlaps[e.claimed].Owner += float64(2*(m.Impostor.Trials-impostorsUnder) - (tied - genuine))
				} else {
					overlaps[e.claimed].Target += float64(2*genuineUnder + genuine)
				}
			}
			genuineUnder, impostorsUnder, rest = genuineUnder+genuine, impostorsUnder+tied-genuine, rest[tied:]
		}
		for subject := i; subject < len(overlaps); subject += len(s.Models) {
			o, n := &overlaps[subject], counts[subject]
			o.Owner = (o.Owner + float64(n.FalseRejects*(2*m.Impostor.Trials-failedImpostors))) / float64(max(1, 2*n.Genuine()*m.Impostor.Trials))
			o.Target = (o.Target + float64(n.TrueRejects*failedGenuine)) / float64(max(1, 2*n.Impostor()*m.Genuine.Trials))
		}
	}
	return overlaps
}
