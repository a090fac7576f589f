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
	// fittedTogether is how many probes meet one rival in a row, while its habits are in the CPU's cache.
	fittedTogether = 4096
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

	vocabulary vocabulary
	// located and residuals are room for fit.
	located   []int32
	residuals []float64
}

// bar is the fit to an attempt that a subject must beat, and the spread of other people's fits.
type bar struct{ height, unit float64 }

func newProsePopulation(s settings, describe func(measure) bell) *prosePopulation {
	p := &prosePopulation{settings: s, passages: memo[passage]{}, bars: memo[bar]{}, vocabulary: vocabulary{}}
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
	text := passage{contexts: p.vocabulary.contexts(a.Keys), values: make([][]float64, len(p.measures))}
	for i, m := range p.measures {
		text.values[i] = m.appendValues(make([]float64, 0, len(a.Keys)), a)
		for j, x := range text.values[i] {
			text.values[i][j] = p.pooled[i].standardize(x)
		}
	}
	if p.everyone != nil {
		p.located = p.everyone.locate(p.located[:0], text.contexts)
		for i, values := range text.values {
			p.everyone.effects[i].standardize(values, values, p.located)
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

func (p *prosePopulation) enroll(attempts []sdk.Attempt) (sdk.Template, error) {
	return proseTemplate{p, p.learn(attempts)}, nil
}

type proseTemplate struct {
	*prosePopulation
	subject *habits
}

func (t proseTemplate) Score(attempts []sdk.Attempt) ([]float64, error) {
	scores := make([]float64, 0, len(attempts))
	for some := range slices.Chunk(attempts, fittedTogether) {
		probes, texts := make([]digest, len(some)), make([]passage, len(some))
		for i := range some {
			probes[i] = digestOf(&some[i])
			texts[i] = t.passages.get(probes[i], bulkyResults, func() passage { return t.standardize(&some[i]) })
		}
		for i, others := range t.barsOf(probes, texts) {
			scores = append(scores, (t.fit(t.subject, texts[i])-others.height)/others.unit)
		}
	}
	return scores, nil
}

// barsOf finds how well other people explain each attempt. The population as a whole is one of
// them, and without a background the only one.
func (p *prosePopulation) barsOf(probes []digest, texts []passage) []bar {
	bars, fits := make([]bar, len(probes)), make([][]float64, len(probes))
	var unknown []int
	for i, probe := range probes {
		var known bool
		if bars[i], known = p.bars[probe]; known {
			continue
		}
		unknown, fits[i] = append(unknown, i), make([]float64, 1, 1+len(p.rivals))
		for m, values := range texts[i].values {
			fits[i][0] += p.measures[m].weight * logLikelihood(values) / float64(len(values))
		}
	}
	for _, rival := range p.rivals {
		for _, i := range unknown {
			fits[i] = append(fits[i], p.fit(rival, texts[i]))
		}
	}
	for _, i := range unknown {
		bars[i] = p.bars.get(probes[i], smallResults, func() bar { return newBar(fits[i]) })
	}
	return bars
}

// newBar takes a soft maximum of the fits, which it overwrites.
func newBar(fits []float64) bar {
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
func (p *prosePopulation) fit(person *habits, text passage) (fit float64) {
	p.located = person.locate(p.located[:0], text.contexts)
	for i, values := range text.values {
		p.residuals = slices.Grow(p.residuals[:0], len(values))[:len(values)]
		logSpreads := person.effects[i].standardize(p.residuals, values, p.located)
		fit += p.measures[i].weight * (logLikelihood(p.residuals) - logSpreads) / float64(len(values))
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
