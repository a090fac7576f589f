package tryout

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/sdk"
)

const alphabet = 26

// Typed makes an attempt from the letters a to z, and their holds and press-to-press times in milliseconds.
func Typed(letters string, holds, gaps []float64) sdk.Attempt {
	var a sdk.Attempt
	var press int64
	for i, letter := range []byte(letters) {
		if i > 0 {
			press += int64(math.Round(1000 * gaps[i-1]))
		}
		a.Keys, a.Press = append(a.Keys, uint16(letter-'a')), append(a.Press, press)
		a.Release = append(a.Release, press+int64(math.Round(1000*holds[i])))
	}
	return a
}

// Typing makes attempts by one typist, whose habits for each key depend on their number alone.
// Fixed text is the first letters of the alphabet, and free text is random letters.
func Typing(typist int, seed uint64, text sdk.Text, count, length int) []sdk.Attempt {
	person, rng := rand.New(rand.NewPCG(uint64(typist), 1)), rand.New(rand.NewPCG(uint64(typist), 2+seed))
	var habits [alphabet][2]float64
	for key := range habits {
		habits[key] = [2]float64{90 * math.Exp(0.3*person.NormFloat64()), 200 * math.Exp(0.4*person.NormFloat64())}
	}
	made := make([]sdk.Attempt, count)
	for i := range made {
		letters, holds, gaps := make([]byte, length), make([]float64, length), make([]float64, length)
		for j := range letters {
			key := j % alphabet
			if text == sdk.FreeText {
				key = rng.IntN(alphabet)
			}
			letters[j] = byte('a' + key)
			holds[j], gaps[j] = habits[key][0]*math.Exp(0.15*rng.NormFloat64()), habits[key][1]*math.Exp(0.25*rng.NormFloat64())
		}
		made[i] = Typed(string(letters), holds, gaps)
	}
	return made
}

// Trained configures a method, with its defaults, for keystrokes. It trains on the typists, if there are any.
func Trained(tb testing.TB, method sdk.Method, setup sdk.Setup, typists ...[]sdk.Attempt) sdk.Model {
	tb.Helper()
	var err error
	if setup.Params, err = params.Resolve(method.Params, nil); err != nil {
		tb.Fatal(err)
	}
	setup.KeyNames = strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	model, err := method.New(setup)
	if err != nil {
		tb.Fatal(err)
	}
	var background []sdk.LabeledAttempt
	for typist, attempts := range typists {
		for _, a := range attempts {
			background = append(background, sdk.LabeledAttempt{Attempt: a, Typist: typist})
		}
	}
	if len(background) > 0 {
		if err := model.(sdk.Trainer).Train(background, nil); err != nil {
			tb.Fatal(err)
		}
	}
	return model
}

// Judge enrolls a subject and scores the probes in one call.
func Judge(tb testing.TB, model sdk.Model, own []sdk.Attempt, probes ...sdk.Attempt) []float64 {
	tb.Helper()
	template, err := model.Enroll(slices.Clone(own), nil)
	if err != nil {
		tb.Fatal(err)
	}
	scores, err := template.Score(probes)
	if err != nil || len(scores) != len(probes) {
		tb.Fatalf("%d scores for %d probes, error %v", len(scores), len(probes), err)
	}
	return scores
}
