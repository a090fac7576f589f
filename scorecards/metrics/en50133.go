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
	// Threshold is one at which both limits are proven; NaN unless the verdict is Meets.
	Threshold float64
	// Pairs and Subjects are the independent observations behind FAR and FRR.
	Pairs, Subjects int
}

// EN50133 judges the trials, which must be of both kinds. Repeated trials by one typist against one
// template are not independent, so each stream counts as one observation.
func (r *Ranking) EN50133() Conformity {
	curve := r.Pooled
	c := Conformity{Verdict: Fails, Threshold: math.NaN()}
	for _, stream := range r.Streams {
		if stream.Genuine() {
			c.Subjects++
		} else {
			c.Pairs++
		}
	}
	if r.Anonymous {
		c.Subjects, c.Pairs = curve.Genuine.Trials, curve.Impostor.Trials
	}
	if curve.At(curve.lowestWithFAR(FARLimit)).FalseRejects*FRRLimit > curve.Genuine.Trials {
		return c
	}
	c.Verdict = Unproven
	// FRR only grows with the threshold, so the lowest one that proves FAR is the one to try.
	score := curve.lowestWhere(func(n Counts) bool { return proven(n.FalseAccepts, n.impostor(), c.Pairs, FARLimit) })
	if proven(curve.At(score).FalseRejects, curve.Genuine.Trials, c.Subjects, FRRLimit) {
		c.Verdict, c.Threshold = Meets, curve.thresholdUnder(score)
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
