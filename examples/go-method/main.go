// A whole method in Go: the negated Manhattan distance to the enrollment mean.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

type model struct{}

func (model) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	mean := make([]float64, len(attempts[0].Features))
	for _, attempt := range attempts {
		for i, x := range attempt.Features {
			mean[i] += x / float64(len(attempts))
		}
	}
	return sdk.ScoreEach(func(attempt *sdk.Attempt) (score float64) {
		for i, x := range attempt.Features {
			score -= math.Abs(x - mean[i])
		}
		return score
	}), nil
}

func main() {
	sdk.Serve(sdk.Method{Name: "go-method", New: func(sdk.Setup) (sdk.Model, error) { return model{}, nil }})
}
