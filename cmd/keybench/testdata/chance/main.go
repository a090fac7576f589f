// A method that scores at random, differently for each value of its parameter.
package main

import (
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/sdk"
)

type model uint64

func (m model) Enroll([]sdk.Attempt, *rand.Rand) (sdk.Template, error) {
	return sdk.ScoreEach(func(attempt *sdk.Attempt) float64 {
		return rand.New(rand.NewPCG(attempt.Rand().Uint64(), uint64(m))).Float64()
	}), nil
}

func main() {
	sdk.Serve(sdk.Method{
		Name: "chance", Params: []params.Param{params.Int("salt", 0, "changes every score")},
		New: func(setup sdk.Setup) (sdk.Model, error) { return model(setup.Params.Int("salt")), nil },
	})
}
