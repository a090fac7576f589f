//go:build slow

package main

import (
	"math"
	"testing"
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

func TestLikelihoodRatioMeetsItsTargetsOnTheFoldThatItWasNotTunedOn(t *testing.T) {
	t.Parallel()
	const cmu = "cmu/DSL-StrongPasswordData.csv"
	for _, c := range []struct {
		data, protocol string
		target         float64
	}{
		{cmu, "cmu-2009", 0.05}, {cmu, "same-keyboard", 0.07},
		{"aalto", "same-keyboard", 0.085}, {"monaco/free_text.csv", "same-keyboard", 0.125},
	} {
		t.Run(c.data+" "+c.protocol, func(t *testing.T) {
			card := newUser(t).scorecard(0, "run", "--data", shared(t, "data/"+c.data),
				"--protocol", c.protocol, "--method", "likelihood-ratio", "--dither", "16ms")
			fold := resultOf(t, card, "likelihood-ratio", c.protocol).Folds[1]
			eer := fold.EER
			if c.protocol == "cmu-2009" {
				eer = fold.SubjectEERMean
			}
			if !(eer.Float() <= c.target) {
				t.Errorf("fold %s has an EER of %.4f, over the target of %v", fold.Fold, eer.Float(), c.target)
			}
		})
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
