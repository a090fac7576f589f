// Package control holds methods that ignore how people type. What they achieve on a dataset shows
// how much of any method's result may come from something else.
package control

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// ticks are those of common keyboard scans, system timers and screen refreshes: so many in a whole number of microseconds.
var ticks = [...]struct{ count, microseconds int }{
	{1, 2000}, {1, 4000}, {1, 5000}, {1, 8000}, {1, 10_000}, {1, 15_625}, {1, 16_000}, {3, 50_000},
}

// ClockOnly is clock-only, which recognizes the computer by the granularity of its timestamps.
func ClockOnly() sdk.Method {
	return sdk.Method{
		Name: "clock-only", Version: "1", Deterministic: true, EnrollsOnOne: true, Control: true,
		Summary: "Control: only the granularity of the timestamps",
		New:     func(sdk.Setup) (sdk.Model, error) { return newClockModel(), nil },
	}
}

type clockModel struct {
	// cosines has each tick's at every microsecond, up to where it repeats.
	cosines    [len(ticks)][]float64
	alignments *sdk.Embedder[[]float64]
}

func newClockModel() *clockModel {
	var m clockModel
	for j, tick := range ticks {
		for at := range tick.microseconds {
			m.cosines[j] = append(m.cosines[j], math.Cos(2*math.Pi*float64(at*tick.count)/float64(tick.microseconds)))
		}
	}
	m.alignments = sdk.NewEmbedder(100_000, func(attempts []sdk.Attempt) ([][]float64, error) { return m.alignEach(attempts), nil })
	return &m
}

func (m *clockModel) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	center := columns.Each(m.alignEach(attempts), columns.Median)
	return m.alignments.Template(func(alignment []float64) float64 { return -floats.Distance(alignment, center, 1) }), nil
}

func (m *clockModel) alignEach(attempts []sdk.Attempt) [][]float64 {
	rows := make([][]float64, len(attempts))
	for i := range attempts {
		rows[i] = m.alignment(&attempts[i])
	}
	return rows
}

// alignment has a value for each tick: 1 if all holds are whole multiples of it, and near 0 if they ignore it.
func (m *clockModel) alignment(a *sdk.Attempt) []float64 {
	means := make([]float64, len(ticks))
	for i := range a.Keys {
		hold := max(a.Release[i]-a.Press[i], a.Press[i]-a.Release[i])
		for j, cosines := range &m.cosines {
			means[j] += cosines[hold%int64(len(cosines))]
		}
	}
	floats.Scale(1/float64(len(a.Keys)), means)
	return means
}
