package likelihood

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

const (
	// overallShrinkage is small, because people differ widely in their overall level.
	overallShrinkage = 0.1
	// spreadShrinkage is large, because a spread takes more observations to learn than a center.
	spreadShrinkage = 20
	// leastDeviation, in spreads, keeps a value that hits its prediction from suggesting no spread at all.
	leastDeviation = 0.2
)

// observations are one measure's values, each with the number of its context under each factor.
type observations struct {
	factors      [3]factor
	contextCount int
	values       []float64
	contexts     [3][]int32
}

func (o *observations) add(values []float64, contexts []int32) {
	o.values = append(o.values, values...)
	for f, by := range o.factors {
		for i := range values {
			o.contexts[f] = append(o.contexts[f], contexts[2*i+by.offset])
		}
	}
}

// term is one summand of an additive model: a shrunken mean for each context.
type term struct {
	contexts      []int32
	shrinkage     float64
	means, counts []float64
}

func newTerm(contexts []int32, contextCount int, shrinkage float64) term {
	return term{contexts, shrinkage, make([]float64, contextCount), make([]float64, contextCount)}
}

// refit fits the term to what the other terms leave, and updates those residuals.
func (t term) refit(residuals, weights []float64) {
	for i, c := range t.contexts {
		residuals[i] += t.means[c]
	}
	clear(t.means)
	clear(t.counts)
	for i, c := range t.contexts {
		t.means[c] += weights[i] * residuals[i]
		t.counts[c] += weights[i]
	}
	for c := range t.means {
		t.means[c] /= t.counts[c] + t.shrinkage
	}
	for i, c := range t.contexts {
		residuals[i] -= t.means[c]
	}
}

// fit finds the effects on the center by robust backfitting, then those on the spread.
func (o *observations) fit() effects {
	n := len(o.values)
	centers := []term{newTerm(make([]int32, n), 1, overallShrinkage)}
	for f, by := range o.factors {
		centers = append(centers, newTerm(o.contexts[f], o.contextCount, by.shrinkage))
	}
	residuals, weights, errs, spread := slices.Clone(o.values), ones(n), make([]float64, n), 1.0
	for range fitRounds {
		for _, t := range centers {
			t.refit(residuals, weights)
		}
		squares := 0.0
		for i := range errs {
			// A residual understates the error on new typing, since its own value pulled the fit toward it.
			errs[i] = residuals[i]
			for _, t := range centers[1:] {
				errs[i] /= 1 - weights[i]/(t.counts[t.contexts[i]]+t.shrinkage)
			}
			weights[i] = trust(errs[i] / spread)
			squares += weights[i] * errs[i] * errs[i]
		}
		spread = shrunkSpread(squares, float64(n-1), 1, priorWeight)
	}

	e := effects{overall: newEffect(centers[0].means[0], math.Log(spread)), factors: o.factors}
	for f, logSpreads := range o.fitLogSpreads(errs, spread) {
		e.byContext[f] = make([]effect, o.contextCount)
		for c, logSpread := range logSpreads {
			e.byContext[f][c] = newEffect(centers[f+1].means[c], logSpread)
		}
	}
	return e
}

// fitLogSpreads finds in which contexts the errors are larger or smaller than usual.
func (o *observations) fitLogSpreads(errs []float64, spread float64) (logSpreads [3][]float64) {
	sizes, weights := make([]float64, len(errs)), ones(len(errs))
	for i, err := range errs {
		sizes[i] = math.Log(math.Abs(err)/spread + leastDeviation)
	}
	usual := columns.Mean(sizes)
	for i := range sizes {
		sizes[i] -= usual
	}
	for f := range o.factors {
		t := newTerm(o.contexts[f], o.contextCount, spreadShrinkage)
		t.refit(sizes, weights)
		logSpreads[f] = t.means
	}
	return logSpreads
}
