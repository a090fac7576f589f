package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

const (
	// borrowedRows is how many attempts the population's correlations are worth to a subject's.
	borrowedRows = 150
	// independentRows is how many attempts without correlations join the background's.
	independentRows = 50
	// shortestHalfLife, in attempts, keeps a small enrollment from resting on its last one or two.
	shortestHalfLife = 8
	// Without a background, a gap's press-to-press and flight times are taken to have this correlation,
	gapCorrelation = 0.8
	// and this share of the variance between people to be common to all holds, or to all gaps.
	tempoShare = 0.3
)

// passwordPopulation is how people type one short text. An attempt is a row: each measure's values in turn.
type passwordPopulation struct {
	settings
	practice practice
	everyone *density
	// spreads and correlations are those of a typical person's attempts about their own center.
	spreads      []float64
	correlations *mat.SymDense
	// others is nil without a background.
	others *contrast
	probes memo[passwordProbe]
}

// passwordProbe is the part of scoring an attempt that is the same for every subject.
type passwordProbe struct {
	row        []float64
	logDensity float64
	place      place
}

func (s settings) row(a *sdk.Attempt) []float64 {
	row := make([]float64, 0, len(s.measures)*len(a.Keys))
	for _, m := range s.measures {
		row = m.appendValues(row, a)
	}
	return row
}

func (s settings) rows(attempts []sdk.Attempt) [][]float64 {
	rows := make([][]float64, len(attempts))
	for i := range attempts {
		rows[i] = s.row(&attempts[i])
	}
	return rows
}

func learnPassword(s settings, background [][]sdk.Attempt) (*passwordPopulation, error) {
	typists := make([][][]float64, len(background))
	for i, attempts := range background {
		typists[i] = s.rows(attempts)
	}
	p := &passwordPopulation{settings: s, practice: learnPractice(typists), probes: memo[passwordProbe]{}}
	for _, rows := range typists {
		p.practice.remove(rows)
	}
	all := slices.Concat(typists...)
	weights, none := ones(len(all)), identity(len(all[0]))
	bells := fitBells(all, weights, columns.Each(all, columns.MeanDeviation))

	priorSpreads := ownSpreads(bells)
	var spreads, deviations [][]float64
	for _, rows := range typists {
		own := fitBells(rows, weights, priorSpreads)
		spreads, deviations = append(spreads, spreadsOf(own)), append(deviations, normalizeRows(rows, own)...)
	}
	p.spreads = columns.Each(spreads, columns.Median)
	p.correlations = correlate(deviations, weights, none, independentRows)

	var err error
	if p.everyone, err = newDensity(bells, correlate(normalizeRows(all, bells), weights, none, independentRows)); err != nil {
		return nil, err
	}
	p.others, err = newContrast(all, bells, p.spreads, p.correlations)
	return p, err
}

// assumePassword stands in for a background, from what is typical of typing.
func assumePassword(s settings, enrollment []sdk.Attempt) (*passwordPopulation, error) {
	var bells []bell
	var tempos []int // values with the same number rise and fall together from person to person
	for i, m := range s.measures {
		count, tempo := m.count(&enrollment[0]), i
		if i == flight {
			tempo = pressToPress
		}
		bells = append(bells, slices.Repeat([]bell{m.assumed(enrollment)}, count)...)
		tempos = append(tempos, slices.Repeat([]int{tempo}, count)...)
	}
	within, keys := identity(len(bells)), len(enrollment[0].Keys)
	for gap := range keys - 1 {
		within.SetSym(keys+gap, 2*keys-1+gap, gapCorrelation)
	}
	between := plusIdentity(1-tempoShare, within, 0)
	for i := range tempos {
		for j := range i + 1 {
			if tempos[i] == tempos[j] {
				between.SetSym(i, j, between.At(i, j)+tempoShare)
			}
		}
	}
	everyone, err := newDensity(bells, between)
	return &passwordPopulation{settings: s, everyone: everyone, spreads: ownSpreads(bells), correlations: within}, err
}

func spreadsOf(bells []bell) []float64 {
	spreads := make([]float64, len(bells))
	for j, b := range bells {
		spreads[j] = b.spread
	}
	return spreads
}

// ownSpreads guesses one person's spreads from everyone's.
func ownSpreads(everyone []bell) []float64 {
	spreads := spreadsOf(everyone)
	floats.Scale(ownShare, spreads)
	return spreads
}

func (p *passwordPopulation) enroll(attempts []sdk.Attempt) (sdk.Template, error) {
	rows := p.rows(attempts)
	p.practice.remove(rows)
	weights := recency(len(rows), max(p.halfLife*float64(len(rows)), shortestHalfLife))
	bells := fitBells(rows, weights, p.spreads)
	subject, err := newDensity(bells, correlate(normalizeRows(rows, bells), weights, p.correlations, borrowedRows))
	if err != nil {
		return nil, sdk.ErrCannotEnroll
	}
	logRatio := func(probe passwordProbe) float64 {
		return (subject.logAt(probe.row) - probe.logDensity) / float64(len(bells))
	}
	if p.others == nil {
		return sdk.ScoreEach(func(a *sdk.Attempt) float64 { return logRatio(p.prepare(a)) }), nil
	}
	resemblance, err := p.others.enroll(rows)
	if err != nil {
		return nil, sdk.ErrCannotEnroll
	}
	return sdk.ScoreEach(func(a *sdk.Attempt) float64 {
		probe := p.probes.get(digestOf(a), bulkyResults, func() passwordProbe { return p.prepare(a) })
		return logRatio(probe) + p.contrast*resemblance(probe.place)
	}), nil
}

func (p *passwordPopulation) prepare(a *sdk.Attempt) passwordProbe {
	probe := passwordProbe{row: p.row(a)}
	probe.logDensity = p.everyone.logAt(probe.row)
	if p.others != nil {
		probe.place = p.others.locate(probe.row)
	}
	return probe
}

// recency weighs n attempts, oldest first. The weights add up to the number of equally weighted
// attempts that would give as precise a mean.
func recency(n int, halfLife float64) []float64 {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = math.Exp2(float64(i+1-n) / halfLife)
	}
	floats.Scale(floats.Sum(weights)/floats.Dot(weights, weights), weights)
	return weights
}
