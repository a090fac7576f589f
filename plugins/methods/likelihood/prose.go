package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

const (
	// An attempt may be quicker or slower as a whole, and more or less even. These are the numbers
	// of observations at which it is given half the benefit of each.
	tempoWeight, evennessWeight = 10, 30
	// usualCohortSpread is the spread of a cohort's scores that a small cohort's is drawn toward.
	usualCohortSpread = 0.5
	// rivalry is how far below the cohort's best, in spreads, a typist still counts as a rival.
	rivalry = 0.4
)

// prosePopulation is how people type running text. Values are standardized by pooled, then by
// everyone's habits; a person's habits describe what is left.
type prosePopulation struct {
	settings
	pooled []bell
	// everyone is nil without a background.
	everyone *habits
	rivals   []*habits
	passages memo[passage]
	bars     memo[bar]
}

// bar is the fit to an attempt that a subject must beat, and the spread of other people's fits.
type bar struct{ height, unit float64 }

func newProsePopulation(s settings, describe func(measure) bell) *prosePopulation {
	p := &prosePopulation{settings: s, passages: memo[passage]{}, bars: memo[bar]{}}
	for _, m := range s.measures {
		p.pooled = append(p.pooled, describe(m))
	}
	return p
}

func learnProse(s settings, typists [][]sdk.Attempt) *prosePopulation {
	all := slices.Concat(typists...)
	p := newProsePopulation(s, func(m measure) bell { return m.pooled(all) })
	p.everyone = p.learn(all)
	for _, attempts := range thin(typists, s.cohort) {
		p.rivals = append(p.rivals, p.learn(attempts))
	}
	return p
}

// assumeProse stands in for a background, from what is typical of typing.
func assumeProse(s settings, enrollment []sdk.Attempt) *prosePopulation {
	return newProsePopulation(s, func(m measure) bell { return m.assumed(enrollment) })
}

// standardize leaves in an attempt's values what the population does not explain.
func (p *prosePopulation) standardize(a *sdk.Attempt) passage {
	// The keys are copied, or a memo would keep the attempt's whole batch alive.
	text := passage{keys: slices.Clone(a.Keys), values: make([][]float64, len(p.measures))}
	for i, m := range p.measures {
		text.values[i] = m.appendValues(make([]float64, 0, len(a.Keys)), a)
		for j, x := range text.values[i] {
			text.values[i][j] = p.pooled[i].standardize(x)
		}
	}
	if p.everyone != nil {
		contexts := p.everyone.locate(a.Keys)
		for i, values := range text.values {
			p.everyone.effects[i].standardize(values, values, contexts)
		}
	}
	return text
}

func (p *prosePopulation) learn(attempts []sdk.Attempt) *habits {
	passages := make([]passage, len(attempts))
	for i := range attempts {
		passages[i] = p.standardize(&attempts[i])
	}
	return learnHabits(passages, p.measures)
}

func (p *prosePopulation) enroll(attempts []sdk.Attempt) (sdk.ScoreEach, error) {
	subject := p.learn(attempts)
	return func(a *sdk.Attempt) float64 {
		probe := digestOf(a)
		text := p.passages.get(probe, bulkyResults, func() passage { return p.standardize(a) })
		others := p.bars.get(probe, smallResults, func() bar { return p.setBar(text) })
		return (p.fit(subject, text) - others.height) / others.unit
	}, nil
}

// setBar finds how well other people explain an attempt. The population as a whole is one of
// them, and without a background the only one.
func (p *prosePopulation) setBar(text passage) bar {
	fits := make([]float64, 1, 1+len(p.rivals))
	for i, values := range text.values {
		fits[0] += p.measures[i].weight * logLikelihood(values) / float64(len(values))
	}
	for _, rival := range p.rivals {
		fits = append(fits, p.fit(rival, text))
	}
	mean, squares, n := columns.Mean(fits), 0.0, float64(len(fits))
	for _, fit := range fits {
		squares += (fit - mean) * (fit - mean)
	}
	unit := shrunkSpread(squares, n-1, usualCohortSpread, 1)
	softness := rivalry * unit
	floats.Scale(1/softness, fits)
	return bar{softness * (floats.LogSumExp(fits) - math.Log(n)), unit}
}

// fit is a passage's log likelihood under one person's habits: each measure's mean, weighted.
func (p *prosePopulation) fit(person *habits, text passage) float64 {
	contexts, residuals, fit := person.locate(text.keys), make([]float64, len(text.keys)), 0.0
	for i, values := range text.values {
		logSpreads := person.effects[i].standardize(residuals, values, contexts)
		fit += p.measures[i].weight * (logLikelihood(residuals[:len(values)]) - logSpreads) / float64(len(values))
	}
	return fit
}

// logLikelihood is, up to a constant, that of one attempt's standardized values, allowing for a
// shift and a stretch that they all share. Without that, a tired day would count once for each key.
func logLikelihood(values []float64) float64 {
	sum, trusted := 0.0, float64(tempoWeight)
	for _, z := range values {
		w := trust(z)
		sum, trusted = sum+w*z, trusted+w
	}
	shift, squares, n := sum/trusted, 0.0, float64(len(values))
	for _, z := range values {
		squares += trust(z-shift) * (z - shift) * (z - shift)
	}
	stretch := shrunkSpread(squares, n, 1, evennessWeight)
	tails, rate := newLogSum(), 1/(freedom*stretch*stretch)
	for _, z := range values {
		tails = tails.plus(1 + rate*(z-shift)*(z-shift))
	}
	return -(freedom+1)*tails.total()/2 - n*math.Log(stretch) - tempoWeight*shift*shift/2
}
