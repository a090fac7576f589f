package likelihood

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

const (
	// addedSquares is added to the sum of squares of other people's scores, so that a single one has a spread.
	addedSquares = 0.05
	// softness is how far below their best, in spreads, a typist still counts toward its soft maximum.
	softness = 0.5
)

// toBeat gives a soft maximum of other people's scores, which it overwrites, and the unit of a lead over it:
// their spread, over the weight.
func toBeat(scores []float64, weight float64) student {
	mean, squares, n := columns.Mean(scores), addedSquares, float64(len(scores))
	for _, score := range scores {
		squares += float64((score - mean) * (score - mean))
	}
	spread := math.Sqrt(squares / n)
	floats.Scale(1/(softness*spread), scores)
	return student{softness * spread * (floats.LogSumExp(scores) - math.Log(n)), spread / weight}
}
