package control

import (
	"math"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

// priorKeystrokes is how many keystrokes of the background are mixed into a subject's counts,
// so that a key missing from a short enrollment is not taken for one that they never press.
const priorKeystrokes = 200

// KeysOnly is keys-only, which recognizes people by how often they press each key.
func KeysOnly() sdk.Method {
	return sdk.Method{
		Name: "keys-only", Version: "1", Deterministic: true, EnrollsOnOne: true, Control: true,
		Summary: "Control: only which keys were pressed",
		Needs:   sdk.Needs{Text: sdk.FreeText, Background: sdk.BackgroundOptional, BackgroundLimit: 5000},
		New: func(setup sdk.Setup) (sdk.Model, error) {
			m := &keysModel{counts: make([]float64, len(setup.KeyNames)), total: float64(len(setup.KeyNames))}
			for key := range m.counts {
				m.counts[key] = 1
			}
			return m, nil
		},
	}
}

// keysModel counts the background's keystrokes, starting from one for each key.
type keysModel struct {
	counts []float64
	total  float64
}

func (m *keysModel) Train(background []sdk.LabeledAttempt, _ *rand.Rand) error {
	for i := range background {
		m.total += tally(m.counts, background[i].Keys)
	}
	return nil
}

func (m *keysModel) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	counts, total := make([]float64, len(m.counts)), 0.0
	for i := range attempts {
		total += tally(counts, attempts[i].Keys)
	}
	logRatios := make([]float64, len(counts))
	for key, count := range counts {
		usual := m.counts[key] / m.total
		logRatios[key] = math.Log((count + float64(priorKeystrokes*usual)) / (total + priorKeystrokes) / usual)
	}
	return sdk.ScoreEach(func(a *sdk.Attempt) float64 {
		sum := 0.0
		for _, key := range a.Keys {
			sum += logRatios[key]
		}
		return sum / float64(len(a.Keys))
	}), nil
}

// tally adds the keys to the counts and returns their number.
func tally(counts []float64, keys []uint16) float64 {
	for _, key := range keys {
		counts[key]++
	}
	return float64(len(keys))
}
