// A keybench method. "keybench check" tests it, and "keybench run --method" scores it.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

func main() {
	sdk.Serve(sdk.Method{
		Name: "PLUGIN_NAME", Version: "0.1",
		Summary: "Manhattan distance to the enrollment mean, each feature over its spread.",
		Params:  []sdk.Param{sdk.Float("clip", 5, "The most spreads that one feature can add to the distance.").Between(0.1, 1000)},
		// Take this away to get each attempt's Keys, Press, Release and Channels too.
		Needs: sdk.Needs{FeaturesOnly: true},
		New: func(setup sdk.Setup) (sdk.Model, error) {
			return model{clip: setup.Params.Float("clip")}, nil
		},
	})
}

type model struct{ clip float64 }

// Enroll makes one subject's template, from these attempts alone.
func (m model) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	n, width := float64(len(attempts)), len(attempts[0].Features)
	mean, spread := make([]float64, width), make([]float64, width)
	for i := range width {
		for _, attempt := range attempts {
			mean[i] += attempt.Features[i] / n
		}
		for _, attempt := range attempts {
			spread[i] += math.Abs(attempt.Features[i]-mean[i]) / n
		}
		if spread[i] < 1e-9 {
			spread[i] = 1
		}
	}
	// Higher means more like the subject, and NaN refuses the attempt.
	return sdk.ScoreEach(func(attempt *sdk.Attempt) (score float64) {
		for i, x := range attempt.Features {
			score -= min(math.Abs(x-mean[i])/spread[i], m.clip)
		}
		return score
	}), nil
}
