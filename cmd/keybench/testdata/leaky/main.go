// A method for tests: a scaled Manhattan distance, with the leak that a parameter names.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/sdk"
)

func main() {
	sdk.Serve(sdk.Method{
		Name:   "leaky",
		Params: []sdk.Param{sdk.String("leak", "none", "")},
		Needs:  sdk.Needs{Background: sdk.BackgroundRequired, FeaturesOnly: true},
		New: func(setup sdk.Setup) (sdk.Model, error) {
			if setup.Params.String("leak") == "declines" {
				return nil, fmt.Errorf("wrapped: %w", sdk.Decline("it needs more than %d features", len(setup.FeatureNames)))
			}
			self, err := os.Executable()
			return &model{leak: setup.Params.String("leak"), folder: filepath.Dir(self), seen: map[string]float64{}}, err
		},
	})
}

type model struct {
	leak, folder string
	scale        []float64
	cohort       [][]float64
	seen         map[string]float64
}

func (m *model) Train(background []sdk.LabeledAttempt, _ *rand.Rand) error {
	m.scale = make([]float64, len(background[0].Features))
	for i := 1; i < len(background); i++ {
		for j, x := range background[i].Features {
			m.scale[j] += math.Abs(x-background[i-1].Features[j]) / float64(len(background))
		}
	}
	switch m.leak {
	case "checkpoint":
		return m.checkpoint(m.scale)
	case "error":
		return fmt.Errorf("cannot train on %v", background[0].Features)
	case "panic":
		panic(fmt.Errorf("cannot train on %v", background[0].Features))
	}
	return nil
}

func (m *model) checkpoint(values []float64) error {
	path := filepath.Join(m.folder, "model.json")
	if text, err := os.ReadFile(path); err == nil {
		return json.Unmarshal(text, &values)
	}
	text, _ := json.Marshal(values)
	return os.WriteFile(path, text, 0o600)
}

func (m *model) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	mean := make([]float64, len(m.scale))
	for _, attempt := range attempts {
		floats.AddScaled(mean, 1/float64(len(attempts)), attempt.Features)
	}
	m.cohort = append(m.cohort, mean)
	return template{m, mean}, nil
}

func (m *model) distance(a, b []float64) (sum float64) {
	for i, scale := range m.scale {
		sum += math.Abs(a[i]-b[i]) / scale
	}
	return sum
}

type template struct {
	*model
	mean []float64
}

func (t template) Score(attempts []sdk.Attempt) ([]float64, error) {
	scores := make([]float64, len(attempts))
	for i, attempt := range attempts {
		scores[i] = -t.distance(attempt.Features, t.mean)
		switch t.leak {
		case "probes":
			floats.Scale(0.99, t.mean)
			floats.AddScaled(t.mean, 0.01, attempt.Features)
		case "edits":
			floats.Sub(attempt.Features, t.mean)
		case "enrollments":
			scores[i] += t.distance(attempt.Features, t.cohort[0])
		case "sightings":
			t.seen[fmt.Sprint(attempt.Features)]++
			scores[i] -= t.seen[fmt.Sprint(attempt.Features)]
		}
	}
	if t.leak == "batch" && len(scores) > 0 {
		floats.AddConst(-floats.Max(scores), scores)
	}
	return scores, nil
}
