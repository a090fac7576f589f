// A method for tests: a scaled Manhattan distance, with the leak that a parameter names.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/sdk"
)

func main() {
	sdk.Serve(sdk.Method{
		Name: "leaky",
		Params: []sdk.Param{
			sdk.String("leak", "none", ""), sdk.String("folder", "", "Where its files are, if not beside it."),
			sdk.String("settings", "settings", "An optional file, from that folder."),
		},
		Needs: sdk.Needs{Background: sdk.BackgroundRequired, FeaturesOnly: true},
		New: func(setup sdk.Setup) (sdk.Model, error) {
			if setup.Params.String("leak") == "declines" {
				return nil, fmt.Errorf("wrapped: %w", sdk.Decline("it needs more than %d features", len(setup.FeatureNames)))
			}
			self, err := os.Executable()
			m := &model{leak: setup.Params.String("leak"), folder: setup.Params.String("folder"), settings: setup.Params.String("settings"), seen: map[string]float64{}}
			if m.folder == "" {
				m.folder = filepath.Dir(self)
			}
			return m, err
		},
	})
}

type model struct {
	leak, folder, settings string
	scale                  []float64
	cohort                 [][]float64
	seen                   map[string]float64
}

func (m *model) Train(background []sdk.LabeledAttempt, _ *rand.Rand) error {
	m.scale = make([]float64, len(background[0].Features))
	for i := 1; i < len(background); i++ {
		for j, x := range background[i].Features {
			m.scale[j] += math.Abs(x-background[i-1].Features[j]) / float64(len(background))
		}
	}
	switch m.leak {
	case "choice": // of a setting, which comes out the same on both folds
		m.scale = slices.Repeat([]float64{float64(1 + background[len(background)-1].Typist)}, len(m.scale))
	case "checkpoint":
		return m.checkpoint(m.scale)
	case "part":
		return m.checkpoint(m.scale[:2])
	case "settings-and-log":
		if _, err := os.Stat(filepath.Join(m.folder, m.settings)); err == nil {
			m.scale[0] *= 10
		}
		return os.WriteFile(filepath.Join(m.folder, "log"), []byte("trained"), 0o600)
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
