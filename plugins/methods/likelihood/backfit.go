package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	backfitRounds = 3
	// overallShrinkage is small, because people differ widely in their overall level.
	overallShrinkage = 0.1
	// spreadShrinkage is large, because a spread takes more observations to learn than a center.
	spreadShrinkage = 20
	// leastDeviation, in spreads, keeps a value that hits its prediction from suggesting no spread at all.
	leastDeviation = 0.2
	// uncertainty scales the variance that an effect seen only a few times adds to a prediction.
	uncertainty = 2
)

// design says of each observation how much it counts, and which level of each factor it has.
type design struct {
	weights []float64
	levels  [factors][]int32
	// sizes are the numbers of levels.
	sizes [factors]int
}

// term is one summand of an additive model: a shrunken mean for each level of a factor.
type term struct {
	// shrinkage is the number of observations at which a mean is believed by half.
	shrinkage float64
	// counts include the shrinkage.
	means, counts []float64
	// steps is room for the changes to the means.
	steps []float64
}

func newTerm(size int, shrinkage float64) term {
	return term{shrinkage, make([]float64, size), make([]float64, size), make([]float64, size)}
}

// refit fits the term to what the other terms leave, and updates those residuals.
func (t term) refit(levels []int32, residuals, weights []float64) {
	for level, mean := range t.means {
		t.steps[level], t.counts[level] = -t.shrinkage*mean, t.shrinkage
	}
	for i, level := range levels {
		t.steps[level] += float64(weights[i] * residuals[i])
		t.counts[level] += weights[i]
	}
	floats.Div(t.steps, t.counts)
	floats.Add(t.means, t.steps)
	for i, level := range levels {
		residuals[i] -= t.steps[level]
	}
}

// fit sets measure m's lane of the profile. It finds the effects on the center by robust backfitting, then those on the spread.
func (d *design) fit(p *profile, m int, values []float64, shrinkage [factors]float64) {
	spread, overall, same := 1.0, newTerm(1, overallShrinkage), make([]int32, len(values))
	var centers [factors]term
	for f := range centers {
		centers[f] = newTerm(d.sizes[f], shrinkage[f])
	}
	residuals, weights, errs := slices.Clone(values), slices.Clone(d.weights), make([]float64, len(values))
	count := floats.Sum(d.weights)
	for range backfitRounds {
		overall.refit(same, residuals, weights)
		for f, t := range centers {
			t.refit(d.levels[f], residuals, weights)
		}
		squares := 0.0
		for i, w := range weights {
			// A residual understates the error on new typing, since its own value pulled the fit toward it.
			inflation, variance := 1.0, 1.0
			for f := range centers {
				share := 1 / (centers[f].counts[d.levels[f][i]] - w)
				inflation, variance = inflation*(1+float64(w*share)), variance+float64(uncertainty*share)
			}
			errs[i] = residuals[i] * inflation / math.Sqrt(variance)
			weights[i] = d.weights[i] * robustWeight(errs[i]/spread)
			squares += float64(weights[i] * errs[i] * errs[i])
		}
		spread = shrunkSpread(squares, count-1, 1, priorWeight)
	}
	p.overall.set(m, overall.means[0], math.Log(spread), 1)

	usual := 0.0
	for i, err := range errs {
		errs[i] = math.Log(math.Abs(err)/spread + leastDeviation)
		usual += d.weights[i] * errs[i] / count
	}
	floats.AddConst(-usual, errs)
	for f, effects := range p.effects {
		logSpreads := newTerm(d.sizes[f], spreadShrinkage)
		logSpreads.refit(d.levels[f], errs, d.weights)
		for level, logSpread := range logSpreads.means {
			effects[level].set(m, centers[f].means[level], logSpread, uncertainty/centers[f].counts[level])
		}
	}
}
