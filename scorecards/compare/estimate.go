package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// missChance is the chance that an EER's interval misses its true value, and that any of a set of pairs' does.
const missChance = 0.05

// estimate is a mean EER with the two ways in which it could have come out otherwise.
type estimate struct {
	// bySeed has the EER under each seed, and byDraw their mean under each draw of subjects.
	bySeed, byDraw []float64
	// subjects is the fewest that any of the EERs rests on.
	subjects, rarerTrials int
}

// overSeeds joins one method's samples on one dataset. It is nil unless all have draws.
func overSeeds(samples []*Sample) *estimate {
	e := &estimate{byDraw: make([]float64, metrics.Resamples), subjects: math.MaxInt, rarerTrials: samples[0].RarerTrials}
	for _, s := range samples {
		if len(s.Draws) != len(e.byDraw) {
			return nil
		}
		e.bySeed, e.subjects = append(e.bySeed, s.EER.Float()), min(e.subjects, s.Subjects)
		floats.AddScaled(e.byDraw, 1/float64(len(samples)), s.Draws)
	}
	return e
}

// meanOf averages over cases or datasets, draw by draw and seed by seed, so that what they share, such as their people, is not taken for independent.
func meanOf(estimates []*estimate) *estimate {
	if len(estimates) == 0 || slices.Contains(estimates, nil) {
		return nil
	}
	seeds := len(slices.MaxFunc(estimates, func(a, b *estimate) int { return len(a.bySeed) - len(b.bySeed) }).bySeed)
	mean, share := &estimate{bySeed: make([]float64, seeds), byDraw: make([]float64, metrics.Resamples), subjects: math.MaxInt}, 1/float64(len(estimates))
	for _, e := range estimates {
		floats.AddScaled(mean.byDraw, share, e.byDraw)
		for i := range mean.bySeed {
			if len(e.bySeed) == seeds {
				mean.bySeed[i] += share * e.bySeed[i]
			} else {
				mean.bySeed[i] += share * e.mean()
			}
		}
		mean.subjects, mean.rarerTrials = min(mean.subjects, e.subjects), mean.rarerTrials+e.rarerTrials
	}
	return mean
}

func (e *estimate) mean() float64 { return stat.Mean(e.bySeed, nil) }

// variance is part of that of a mean, with its degrees of freedom.
type variance struct{ value, freedom float64 }

func (e *estimate) seedVariance() variance {
	if n := float64(len(e.bySeed)); n > 1 {
		return variance{stat.Variance(e.bySeed, nil) / n, n - 1}
	}
	return variance{0, 1}
}

// reach is half the width of a t interval that leaves this chance outside, given the variance from the subjects and those from seeds.
func reach(chance float64, subjects variance, seeds ...variance) float64 {
	// Satterthwaite's degrees of freedom are too many when a few seeds happen to agree. So for them alone,
	// the seeds' variance is taken at a bound that it stays under three times in four.
	total, bounded, weight := subjects.value, subjects.value, subjects.value*subjects.value/subjects.freedom
	for _, v := range seeds {
		bound := v.value * v.freedom / distuv.ChiSquared{K: v.freedom}.Quantile(0.25)
		total, bounded, weight = total+v.value, bounded+bound, weight+bound*bound/v.freedom
	}
	if !(weight > 0) {
		return math.Sqrt(total)
	}
	return distuv.StudentsT{Sigma: 1, Nu: bounded * bounded / weight}.Quantile(1-chance/2) * math.Sqrt(total)
}

// interval is that of one result, widened for the seeds.
func (e *estimate) interval() *[2]float64 {
	if e == nil {
		return nil
	}
	low, high, ok := metrics.Resampled{EERs: e.byDraw, Subjects: e.subjects}.Around(e.mean(), e.rarerTrials)
	if !ok {
		return nil
	}
	subjects := subjectVariance(e.byDraw, e.subjects)
	more := max(0, reach(missChance, subjects, e.seedVariance())-reach(missChance, subjects))
	return &[2]float64{max(0, low-more), min(1, high+more)}
}

func subjectVariance(draws []float64, subjects int) variance {
	return variance{stat.Variance(slices.DeleteFunc(slices.Clone(draws), math.IsNaN), nil), float64(subjects - trials.Folds)}
}

// Difference is how far the EER of a method that is behind lies above that of one ahead.
type Difference struct {
	Value scorecards.Figure `json:"difference"`
	// Interval covers the choice of subjects and the seeds. It is widened, after Bonferroni, so that
	// those of all pairs hold together with 95 % confidence.
	Interval *[2]float64 `json:"interval"`
	// Separated says that the interval lies above zero.
	Separated bool `json:"separated"`
}

// newDifference is one of all those between so many methods. The estimates may be nil.
func newDifference(value float64, ahead, behind *estimate, methods int) Difference {
	d := Difference{Value: scorecards.Of(value)}
	if ahead == nil || behind == nil {
		return d
	}
	paired := floats.SubTo(make([]float64, len(ahead.byDraw)), behind.byDraw, ahead.byDraw)
	half := reach(missChance/float64(methods*(methods-1)/2),
		subjectVariance(paired, min(ahead.subjects, behind.subjects)), ahead.seedVariance(), behind.seedVariance())
	if math.IsNaN(half) { // too few draws have trials of both kinds
		return d
	} else if behind.mean() == 0 {
		half = behind.interval()[1] // no draw of flawless trials shows how either fails
	}
	d.Interval, d.Separated = &[2]float64{max(-1, value-half), min(1, value+half)}, value-half > scorecards.Noise
	return d
}
