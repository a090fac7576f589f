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

// ticks are the periods, in milliseconds, of common keyboard scans, system timers and screen refreshes.
var ticks = [...]float64{2, 4, 5, 8, 10, 15.625, 16, 1000.0 / 60}

// ClockOnly is clock-only, which recognizes the computer by the granularity of its timestamps.
func ClockOnly() sdk.Method {
	return sdk.Method{
		Name: "clock-only", Version: "1", Control: true,
		Summary: "Control: only the granularity of the timestamps",
		New:     func(sdk.Setup) (sdk.Model, error) { return clockModel{}, nil },
	}
}

type clockModel struct{}

func (clockModel) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	rows := make([][]float64, len(attempts))
	for i := range attempts {
		rows[i] = alignment(&attempts[i])
	}
	center := columns.Each(rows, columns.Median)
	return sdk.ScoreEach(func(a *sdk.Attempt) float64 { return -floats.Distance(alignment(a), center, 1) }), nil
}

// alignment has a value for each tick: 1 if all holds are whole multiples of it, and near 0 if they ignore it.
func alignment(a *sdk.Attempt) []float64 {
	means := make([]float64, len(ticks))
	for i := range a.Keys {
		for j, tick := range ticks {
			means[j] += math.Cos(2 * math.Pi / tick * a.Hold(i))
		}
	}
	floats.Scale(1/float64(len(a.Keys)), means)
	return means
}
