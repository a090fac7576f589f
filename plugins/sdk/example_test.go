package sdk_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

// firstHold tells subjects apart by how long they hold the first key.
type firstHold struct{}

func (firstHold) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	var mean float64
	for _, attempt := range attempts {
		mean += attempt.Hold(0) / float64(len(attempts))
	}
	return sdk.ScoreEach(func(attempt *sdk.Attempt) float64 { return -math.Abs(attempt.Hold(0) - mean) }), nil
}

// This is all of a plugin's main. It returns when keybench is done with the process.
func ExampleServe() {
	sdk.Serve(sdk.Method{Name: "first-hold", New: func(sdk.Setup) (sdk.Model, error) { return firstHold{}, nil }})
}

// A model can be tried without keybench. Presses and releases are in microseconds, and holds in milliseconds.
func ExampleModel() {
	held := func(micros int64) sdk.Attempt {
		return sdk.Attempt{Press: []int64{0, 200_000}, Release: []int64{micros, 280_000}}
	}
	template, err := firstHold{}.Enroll([]sdk.Attempt{held(80_000), held(100_000)}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(template.Score([]sdk.Attempt{held(95_000), held(150_000)}))
	// Output: [-5 -60] <nil>
}
