package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

// Traits describe a whole attempt at a password, whatever its rhythm. They outlast a change of hands or much practice.
const (
	// firmness is the level of the holds, allowing for the tempo.
	firmness = iota
	// roughness is how much a hold differs from the next.
	roughness
	// hesitation is the length of the three longest gaps, against the rest.
	hesitation
	// unevenness is how much the gaps differ.
	unevenness
	// separation is the length of the shortest third of the flights. It is low where keys overlap.
	separation
	traitCount
)

const (
	// holdsPerGap is how far warped holds fall as gaps rise: who types quicker lets keys overlap, and holds them longer.
	holdsPerGap = 0.4
	// leastRoughness keeps the logarithm of even holds finite.
	leastRoughness = 0.02
	// standardDeviations turns a mean deviation into about a standard one.
	standardDeviations = 1.25
)

// traitMeter measures traits against the background's.
type traitMeter struct {
	holds, gaps, flights block
	// usual is the row of everyone's centers.
	usual  []float64
	scales [traitCount]student
}

// traits are normalized, so that 0 is usual.
type traits [traitCount]float64

func newTraitMeter(blocks []block, usual []float64, background [][]float64) *traitMeter {
	t := &traitMeter{holds: blockOf(blocks, hold), gaps: blockOf(blocks, pressToPress), flights: blockOf(blocks, flight), usual: usual}
	raw := t.raw(background)
	spreads := columns.Each(raw, columns.MeanDeviation)
	for i, center := range meanRow(raw) {
		t.scales[i] = student{center, standardDeviations * spreads[i]}
	}
	return t
}

// raw gives 0 for the traits of a measure that was left out.
func (t *traitMeter) raw(rows [][]float64) [][]float64 {
	raw := make([][]float64, len(rows))
	for i, row := range rows {
		raw[i] = make([]float64, traitCount)
		if gaps := slices.Sorted(slices.Values(t.gaps.of(row))); len(gaps) > 0 {
			tempo := columns.Mean(gaps)
			raw[i][firmness], raw[i][unevenness] = float64(holdsPerGap*tempo), columns.MeanDeviation(gaps)
			raw[i][hesitation] = columns.Mean(gaps[max(0, len(gaps)-3):]) - tempo/2
		}
		if len(t.holds.of(row)) > 0 {
			level, pattern := t.holds.split(row, t.usual)
			raw[i][firmness] += level
			raw[i][roughness] = math.Log(floats.Distance(pattern[1:], pattern[:len(pattern)-1], 1)/float64(len(pattern)) + leastRoughness)
		}
		if flights := slices.Sorted(slices.Values(t.flights.of(row))); len(flights) > 0 {
			raw[i][separation] = columns.Mean(flights[:(len(flights)+2)/3])
		}
	}
	return raw
}

// measure gives the rows' mean traits.
func (t *traitMeter) measure(rows ...[]float64) (measured traits) {
	for i, x := range meanRow(t.raw(rows)) {
		measured[i] = asinh(t.scales[i].standardize(x))
	}
	return measured
}
