package likelihood

import (
	"errors"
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
	independentRows = 200
	// shortestHalfLife, in attempts, keeps a small enrollment from resting on its last one or two.
	shortestHalfLife = 8
	// furtherPractice, in logarithms of the attempts made, is how far past the background's a probe is expected to be.
	furtherPractice = 0.5
	// separationWeight is that trait's part in the score after a short enrollment.
	separationWeight = 0.42
)

// passwordPopulation is how people type one short text. An attempt is a row: each measure's values in turn.
type passwordPopulation struct {
	settings
	blocks   []block
	everyone *density
	// spreads and correlations are those of a typical person's attempts about their own center.
	spreads      []float64
	correlations *mat.SymDense

	// The rest needs a background.
	practice practice
	// typists has each one's rows, and centers what their whole enrollments give.
	typists [][][]float64
	centers [][]float64
	// usual is the mean of the centers.
	usual     []float64
	forecasts map[int]*forecast
	others    *contrast
	changed   *changedConditions
	rivals    *rivals
	traits    *traitMeter
	probes    *sdk.Embedder[*passwordProbe]
}

// passwordProbe is the part of scoring an attempt that is the same for every subject.
type passwordProbe struct {
	row, pattern []float64
	// The log densities are everyone's.
	logDensity, changedLogDensity float64
	rivals                        student
	traits                        traits
	kernels                       kernelRow
}

func (s settings) blocksOf(a *sdk.Attempt) []block {
	blocks, from := make([]block, len(s.measures)), 0
	for i, m := range s.measures {
		blocks[i] = block{m, from, from + m.count(a)}
		from = blocks[i].to
	}
	return blocks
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
	p := &passwordPopulation{
		settings: s, blocks: s.blocksOf(&background[0][0]), practice: learnPractice(typists), typists: typists, forecasts: map[int]*forecast{},
	}
	p.probes = sdk.NewEmbedder(keptProbes, p.embed)
	for _, rows := range typists {
		p.practice.remove(rows)
	}
	all := slices.Concat(typists...)
	weights, none := ones(len(all)), identity(len(all[0]))
	marginals := fitStudents(all, weights, columns.Each(all, columns.MeanDeviation))

	priorSpreads := ownSpreads(marginals)
	var spreads, deviations [][]float64
	for _, rows := range typists {
		own := fitStudents(rows, weights, priorSpreads)
		spreads, deviations = append(spreads, spreadsOf(own)), append(deviations, normalizeRows(rows, own)...)
	}
	p.spreads = columns.Each(spreads, columns.Median)
	p.correlations = correlate(deviations, weights, none, independentRows)
	p.centers = p.centersAfter(len(all))
	p.usual = columns.Each(p.centers, columns.Mean)

	var err error
	total := correlate(normalizeRows(all, marginals), weights, none, independentRows)
	if p.everyone, err = newDensity(marginals, total); err != nil {
		return nil, err
	}
	if p.changed, err = newChangedConditions(p.blocks, marginals, total); err != nil {
		return nil, err
	}
	if p.rivals, err = newRivals(p.everyone, all, p.centers, p.spreads, p.correlations); err != nil {
		return nil, err
	}
	p.traits = newTraitMeter(p.blocks, p.usual, all)
	p.others, err = newContrast(all, marginals, p.spreads, p.correlations)
	return p, err
}

// ownSpreads guesses one person's spreads from everyone's.
func ownSpreads(everyone []student) []float64 {
	spreads := spreadsOf(everyone)
	floats.Scale(ownShare, spreads)
	return spreads
}

// fitRecent fits one person's rows, oldest first, and also returns their weights.
func (p *passwordPopulation) fitRecent(rows [][]float64) ([]student, []float64) {
	weights := recency(len(rows), max(p.halfLife*float64(len(rows)), shortestHalfLife))
	return fitStudents(rows, weights, p.spreads), weights
}

// centersAfter enrolls each background typist on their first n attempts.
func (p *passwordPopulation) centersAfter(n int) (centers [][]float64) {
	for _, rows := range p.typists {
		marginals, _ := p.fitRecent(rows[:min(n, len(rows))])
		centers = append(centers, centersOf(marginals))
	}
	return centers
}

func (p *passwordPopulation) forecastAfter(n int) *forecast {
	// Nothing is known past the usual number of attempts. This also bounds how many forecasts are learned.
	if float64(n) >= p.practice.horizon {
		n = math.MaxInt
	}
	if p.forecasts[n] == nil {
		p.forecasts[n] = learnForecast(p.blocks, p.centersAfter(n), p.centers, p.spreads)
	}
	return p.forecasts[n]
}

func (p *passwordPopulation) enroll(attempts []sdk.Attempt) (sdk.Template, error) {
	rows := p.rows(attempts)
	p.practice.remove(rows)
	marginals, weights := p.fitRecent(rows)
	correlations := correlate(normalizeRows(rows, marginals), weights, p.correlations, borrowedRows)
	if p.typists != nil {
		return p.enrollAgainstBackground(rows, marginals, correlations)
	}
	subject, err := newDensity(marginals, correlations)
	if err != nil {
		return nil, sdk.ErrCannotEnroll
	}
	return sdk.ScoreEach(func(a *sdk.Attempt) float64 {
		row := p.row(a)
		return subject.logRatio(row, p.everyone.logAt(row))
	}), nil
}

func (p *passwordPopulation) enrollAgainstBackground(rows [][]float64, marginals []student, correlations *mat.SymDense) (sdk.Template, error) {
	forecast, early := p.forecastAfter(len(rows)), centersOf(marginals)
	centers, pattern := forecast.centers(early), patternOf(p.blocks, early, forecast.early, p.spreads)
	// What is scaled by this makes up for a short enrollment, and adds nothing to a whole one.
	missing := max(0, 1-float64(len(rows))/p.practice.horizon)
	floats.AddScaled(centers, missing*furtherPractice, p.practice.slopes)
	for j, m := range marginals {
		marginals[j] = student{centers[j], math.Sqrt(float64(m.spread*m.spread) + forecast.doubts[j])}
	}
	subject, densityErr := newDensity(marginals, correlations)
	resemblance, contrastErr := p.others.enroll(rows)
	own := p.traits.measure(rows...)
	changed, changedErr := p.changed.enroll(marginals, correlations, own, missing)
	if errors.Join(densityErr, contrastErr, changedErr) != nil {
		return nil, sdk.ErrCannotEnroll
	}
	offset := p.rivals.offset(subject)
	return p.probes.Template(func(probe *passwordProbe) float64 {
		contrast := float64(p.contrast * resemblance(probe.kernels))
		lasting := floats.Dot(pattern, probe.pattern) + float64(separationWeight*own[separation]*probe.traits[separation])
		ratio := subject.logRatio(probe.row, probe.logDensity)
		score := ratio + probe.rivals.standardize(ratio) + contrast + offset + float64(missing*lasting)
		return max(score, changed(probe, contrast))
	}), nil
}

// embed does the part of scoring that is the same for every subject.
func (p *passwordPopulation) embed(attempts []sdk.Attempt) ([]*passwordProbe, error) {
	probes := make([]*passwordProbe, len(attempts))
	for i, row := range p.rows(attempts) {
		logDensity := p.everyone.logAt(row)
		probes[i] = &passwordProbe{
			row: row, pattern: patternOf(p.blocks, row, p.usual, p.spreads), traits: p.traits.measure(row), kernels: p.others.locate(row),
			logDensity: logDensity, changedLogDensity: p.changed.everyone.logAt(row), rivals: p.rivals.at(row, logDensity),
		}
	}
	return probes, nil
}

// recency weighs n attempts, oldest first.
func recency(n int, halfLife float64) []float64 {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = math.Exp2(float64(i+1-n) / halfLife)
	}
	scaleToEffectiveCount(weights)
	return weights
}
