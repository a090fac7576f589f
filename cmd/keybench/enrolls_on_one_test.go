package main

import (
	"testing"

	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/scorecards"
)

// sentences is generated typing with enough attempts for the protocol typenet.
const sentences = "abm,subjects=16,sessions=3,keystrokes=400,keyboards=laptop"

func TestBuiltinsThatEnrollOnOneAttemptScoreEveryTrial(t *testing.T) {
	t.Parallel()
	args, declared := []string{"run", "--source", sentences, "--protocol", "typenet"}, map[string]bool{}
	for _, method := range plugins.Methods() {
		if declared[method.Name] = method.EnrollsOnOne; method.EnrollsOnOne || method.Name == "mahalanobis" {
			args = append(args, "--method", method.Name)
		}
	}
	ones := newUser(t).scorecard(0, args...).Select(func(r *scorecards.Result) bool { return r.Variant == "1" })
	if len(ones) < 9 {
		t.Fatalf("%d results at G = 1", len(ones))
	}
	for _, r := range ones {
		if !declared[r.Method] {
			mustContain(t, r.Reason, "does not declare that it can enroll on one attempt")
		} else if r.Status != scorecards.OK || r.FER.Float() > 0 || r.FTA.Float() > 0 {
			t.Errorf("%s: %s %s, FER %v, FTA %v", r.Method, r.Status, r.Reason, r.FER, r.FTA)
		} else if r.Method != "clock-only" && r.Method != "keys-only" && !(r.EER.Float() < 0.4) {
			t.Errorf("%s: an EER of %v is little better than chance", r.Method, r.EER)
		}
	}
}
