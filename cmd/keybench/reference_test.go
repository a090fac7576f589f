//go:build slow

package main

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

// TestReferenceFigures holds keybench to what an independent NumPy and scikit-learn implementation gets.
func TestReferenceFigures(t *testing.T) {
	for _, name := range []string{"cmu", "cmu-2009", "two-keyboards", "mobikey", "monaco-keypad", "monaco-free-text"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(shared(t, "reference/"+name+".json"))
			if err != nil {
				t.Fatal(err)
			}
			var reference struct {
				Data    string
				Results []scorecards.Result
			}
			if err := json.Unmarshal(text, &reference); err != nil || len(reference.Results) == 0 {
				t.Fatal("no reference rows: ", err)
			}
			args := []string{"run", "--data", shared(t, reference.Data)}
			for _, want := range reference.Results {
				for _, flag := range []string{"--method=" + want.Method, "--protocol=" + want.Protocol} {
					if !slices.Contains(args, flag) {
						args = append(args, flag)
					}
				}
			}
			card := newUser(t).scorecard(0, args...)
			for _, want := range reference.Results {
				got := card.Select(func(r *scorecards.Result) bool { return r.Method == want.Method && r.Case == want.Case })
				if len(got) != 1 || got[0].Status != scorecards.OK {
					t.Fatalf("%s %v: got %+v", want.Method, want.Case, got)
				}
				agree(t, got[0], &want)
			}
		})
	}
}

func agree(t *testing.T, got, want *scorecards.Result) {
	t.Helper()
	if *got.Trials != *want.Trials || got.EN50133.Verdict != want.EN50133.Verdict || len(got.Attempts) != len(want.Attempts) {
		t.Fatalf("%s %v: got %+v, %s; want %+v, %s", want.Method, want.Case, got.Trials, got.EN50133.Verdict, want.Trials, want.EN50133.Verdict)
	}
	under, over := 0.0005, 0.0005
	if strings.Contains(want.Method, "svm") {
		under = max(0.002, 2/float64(want.Trials.Genuine))
		over = under
	}
	near := func(name string, got, want2 scorecards.Figure) {
		t.Helper()
		if difference := got.Float() - want2.Float(); math.IsNaN(difference) || difference > over || difference < -under {
			t.Errorf("%s %v: %s is %.6f, want %.6f", want.Method, want.Case, name, got.Float(), want2.Float())
		}
	}
	near("fer", got.FER, want.FER)
	near("fta", got.FTA, want.FTA)
	isForest := want.Method == "random-forest"
	if isForest {
		under, over = 0.02, 0.006
	}
	near("eer", got.EER, want.EER)
	near("subject_eer_mean", got.SubjectEERMean, want.SubjectEERMean)
	if isForest {
		return
	}
	near("subject_eer_sd", got.SubjectEERSD, want.SubjectEERSD)
	near("far", got.FAR, want.FAR)
	near("frr", got.FRR, want.FRR)
	near("accuracy", got.Accuracy, want.Accuracy)
	near("precision", got.Precision, want.Precision)
	near("recall", got.Recall, want.Recall)
	near("f1", got.F1, want.F1)
	near("frr_at_far_limit", got.EN50133.FRRAtFARLimit, want.EN50133.FRRAtFARLimit)
	for k, login := range want.Attempts {
		near("attempts far", got.Attempts[k].FAR, login.FAR)
		near("attempts frr", got.Attempts[k].FRR, login.FRR)
		near("attempts far_formula", got.Attempts[k].FARFormula, login.FARFormula)
		near("attempts frr_formula", got.Attempts[k].FRRFormula, login.FRRFormula)
	}
}
