package likelihood

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

// practice is how people's typing of a password changes with the logarithm of the number of times
// they have typed it. Its zero value is no change.
type practice struct {
	slopes []float64
	// horizon is the background's usual number of attempts. Nothing is known of later ones.
	horizon float64
}

// learnPractice fits one slope for each column, and a level for each typist, by least squares.
func learnPractice(typists [][][]float64) practice {
	counts := make([]float64, len(typists))
	for i, rows := range typists {
		counts[i] = float64(len(rows))
	}
	p := practice{slopes: make([]float64, len(typists[0][0])), horizon: columns.Median(counts)}
	squares := 1.0 // a little ridge: no slope where each typist has one attempt
	for _, rows := range typists {
		ahead := make([]float64, len(rows))
		for i := range rows {
			ahead[i] = p.ahead(i)
		}
		floats.AddConst(-columns.Mean(ahead), ahead)
		squares += floats.Dot(ahead, ahead)
		for i, row := range rows {
			for j, x := range row {
				// Measuring from the first row leaves a constant column exactly constant.
				p.slopes[j] -= float64(ahead[i] * (x - rows[0][j]))
			}
		}
	}
	floats.Scale(1/squares, p.slopes)
	return p
}

// ahead is how much practice lies between attempt i, counted from 0, and the horizon.
func (p practice) ahead(i int) float64 { return max(0, math.Log((p.horizon+1)/float64(i+2))) }

// remove moves one typist's attempts, oldest first, to where they would be at the horizon.
func (p practice) remove(rows [][]float64) {
	if p.slopes == nil {
		return
	}
	for i, row := range rows {
		floats.AddScaled(row, p.ahead(i), p.slopes)
	}
}
