//go:build slow

package main

import (
	"math"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

func TestLikelihoodRatioLeadsOnGeneratedTyping(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, source, dither string
		rivals               []string
	}{
		{"free text", smallData, "", []string{"itad", "gunetti-picardi", "random-forest"}},
		{"dithered free text", smallData, "16ms", []string{"itad", "gunetti-picardi", "random-forest"}},
		{"password", "abm,subjects=20,keyboards=laptop,text=lanterns", "", []string{"scaled-manhattan", "random-forest"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			args := []string{"run", "--source", c.source, "--protocol", "same-keyboard", "--method", "likelihood-ratio"}
			if c.dither != "" {
				args = append(args, "--dither", c.dither)
			}
			for _, rival := range c.rivals {
				args = append(args, "--method", rival)
			}
			card := newUser(t).scorecard(0, args...)
			ours := resultOf(t, card, "likelihood-ratio", "same-keyboard").EER.Float()
			for _, rival := range c.rivals {
				if theirs := resultOf(t, card, rival, "same-keyboard").EER.Float(); !(ours < theirs && theirs < 0.4) {
					t.Errorf("likelihood-ratio has an EER of %.3f, and %s of %.3f", ours, rival, theirs)
				}
			}
		})
	}
}

// The figures are those of docs/likelihood-ratio.md, for the fold that the method was not tuned on.
func TestLikelihoodRatioIsWithinATenthOfItsDocumentedFigures(t *testing.T) {
	t.Parallel()
	const cmu, dither = "cmu/DSL-StrongPasswordData.csv", "--dither=16ms"
	for _, c := range []struct {
		data, protocol string
		flags          []string
		want           float64
	}{
		{cmu, "cmu-2009", nil, 0.0424},
		{cmu, "same-keyboard", []string{dither}, 0.0478},
		{cmu, "enrollment-size,sizes=5", nil, 0.1509},
		{"mobikey", "same-keyboard", nil, 0.0771},
		{"meu-mobile/MEU-Mobile.csv", "same-keyboard", nil, 0.0437},
		{"monaco/keypad.csv", "same-keyboard", nil, 0.0876},
		{"monaco/mobile.csv", "same-keyboard", nil, 0.0447},
		{"monaco/free_text.csv", "same-keyboard", []string{dither}, 0.0388},
		{"aalto", "same-keyboard", []string{dither}, 0.0198},
		{"aalto-1200/keystrokes.csv.gz", "same-keyboard", []string{dither}, 0.0217},
		{"bb-mas/desktop.csv.gz", "same-keyboard", nil, 0.1312},
	} {
		t.Run(c.data+" "+c.protocol, func(t *testing.T) {
			args := []string{"run", "--data", shared(t, "data/"+c.data), "--protocol", c.protocol, "--method", "likelihood-ratio"}
			fold := newUser(t).scorecard(0, append(args, c.flags...)...).Results[0].Folds[1]
			eer := fold.EER
			if c.protocol == "cmu-2009" {
				eer = fold.SubjectEERMean
			}
			withinATenth(t, eer.Float(), c.want)
		})
	}
	t.Run("typenet, as in docs/reproductions.md", func(t *testing.T) {
		card := newUser(t).scorecard(0, "run", "--data", shared(t, "data/aalto-1200/keystrokes.csv.gz"), "--protocol", "typenet", "--method", "likelihood-ratio")
		five := card.Select(func(r *scorecards.Result) bool { return r.Variant == "5" })[0]
		withinATenth(t, five.More["subject_eer_nearest"].Float(), 0.0101)
	})
	t.Run("one hand against two", func(t *testing.T) {
		book, sum := shared(t, "data/greyc-nislab/GREYC-NISLABKeystrokeBenchmarkDatasetSyed.xlsx"), 0.0
		for _, phrase := range "12345" {
			card := newUser(t).scorecard(0, "run", "--data", book, "--source", "nislab,phrase="+string(phrase),
				"--protocol", "cross-keyboard", "--method", "likelihood-ratio")
			sum += card.Results[0].Folds[1].EER.Float() + card.Results[1].Folds[1].EER.Float()
		}
		withinATenth(t, sum/10, 0.2875)
	})
}

func withinATenth(t *testing.T, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= want/10) {
		t.Errorf("the EER is %.4f, and the docs say %v", got, want)
	}
}

func TestITADAndTheClockOnRealFreeText(t *testing.T) {
	t.Parallel()
	// The figures come from a separate NumPy implementation, whose dither has other random numbers.
	for _, c := range []struct {
		data, method    string
		flags           []string
		want, tolerance float64
	}{
		{"aalto", "itad", nil, 0.127, 0.001},
		{"monaco/free_text.csv", "itad", nil, 0.154, 0.001},
		{"aalto", "clock-only", nil, 0.205, 0.001},
		{"aalto", "clock-only", []string{"--dither", "16ms"}, 0.494, 0.02},
	} {
		t.Run(c.data+" "+c.method, func(t *testing.T) {
			args := []string{"run", "--data", shared(t, "data/"+c.data), "--protocol", "same-keyboard", "--method", c.method}
			card := newUser(t).scorecard(0, append(args, c.flags...)...)
			if eer := resultOf(t, card, c.method, "same-keyboard").EER.Float(); !(math.Abs(eer-c.want) <= c.tolerance) {
				t.Errorf("EER %.4f, want %v", eer, c.want)
			}
		})
	}
}
