package metrics

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// EN 50133-1 allows one false accept in FARLimit impostor trials, and one false reject in FRRLimit genuine ones.
const (
	FARLimit = 100_000
	FRRLimit = 100
)

// Verdict says how a result stands to the limits of EN 50133-1.
type Verdict string

// The verdicts, from worst to best.
const (
	Fails    Verdict = "fails"
	Unproven Verdict = "unproven"
	Meets    Verdict = "meets"
)

// Conformity is a verdict with its evidence.
type Conformity struct {
	Verdict Verdict
	// Thresholds has one for each model, at which both limits are proven; nil unless the verdict is Meets.
	Thresholds []float64
	// Pairs and Subjects are the independent observations behind FAR and FRR.
	Pairs, Subjects int
}

// EN50133 judges the trials, which must be of both kinds, with each model at its own threshold. Repeated trials by
// one typist against one template are not independent, so each such pair counts as one observation.
func (s *Sorted) EN50133() Conformity {
	c := Conformity{Verdict: Fails}
	for i, stream := range s.Streams {
		switch {
		case i > 0 && stream.SamePair(s.Streams[i-1]):
		case stream.Genuine():
			c.Subjects++
		default:
			c.Pairs++
		}
	}
	if s.Anonymous {
		c.Subjects, c.Pairs = s.Totals().Genuine(), s.Totals().Impostor()
	}
	var atLimit, atProof Counts
	var thresholds []float64
	for _, m := range s.Models {
		// FRR only grows with the threshold, so the lowest one that proves FAR is the one to try.
		score := m.lowestWhere(func(n Counts) bool { return proven(n.FalseAccepts, max(1, n.Impostor()), c.Pairs, FARLimit) })
		atLimit, atProof = atLimit.Plus(m.At(m.lowestWithFAR(FARLimit))), atProof.Plus(m.At(score))
		thresholds = append(thresholds, m.thresholdUnder(score))
	}
	if atLimit.FalseRejects*FRRLimit <= atLimit.Genuine() {
		c.Verdict = Unproven
		if proven(atProof.FalseRejects, atProof.Genuine(), c.Subjects, FRRLimit) {
			c.Verdict, c.Thresholds = Meets, thresholds
		}
	}
	return c
}

// proven reports whether the one-sided 95 % Clopper-Pearson bound on errors/trials, seen in so many
// independent observations, is within one in oneIn.
func proven(errors, trials, observations, oneIn int) bool {
	scaled := (errors*observations + trials - 1) / trials
	if scaled*oneIn > observations {
		return false
	}
	// The bound is within the limit exactly when so few errors would be this unlikely at the limit.
	return distuv.Binomial{N: float64(observations), P: 1 / float64(oneIn)}.CDF(float64(scaled)) <= 0.05
}

// Needed is the least number of observations without an error that proves a rate of one in oneIn.
func Needed(oneIn int) int {
	return int(math.Ceil(math.Log(0.05) / math.Log1p(-1/float64(oneIn))))
}
