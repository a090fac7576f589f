package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

func TestReferenceFigures(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(repository, "cmd", "keybench", "testdata", "reference")
	mustAgreeWith(t, filepath.Join(folder, "figures.json"), folder)
}

// mustAgreeWith holds keybench to what a separate NumPy and scikit-learn implementation gets.
func mustAgreeWith(t *testing.T, file, dataFolder string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var reference struct {
		Data, Source string
		Results      []scorecards.Result
	}
	if err := json.Unmarshal(text, &reference); err != nil || len(reference.Results) == 0 {
		t.Fatal("no reference rows: ", err)
	}
	args := []string{"run", "--data", filepath.Join(dataFolder, reference.Data)}
	if reference.Source != "" {
		args = append(args, "--source", reference.Source)
	}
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
}

// agree compares all that the reference has.
func agree(t *testing.T, got, want *scorecards.Result) {
	t.Helper()
	if want.Trials != nil && *got.Trials != *want.Trials || want.EN50133 != nil && got.EN50133.Verdict != want.EN50133.Verdict || len(got.Attempts) != len(want.Attempts) {
		t.Fatalf("%s %v: got %+v, %+v; want %+v, %+v", want.Method, want.Case, got.Trials, got.EN50133, want.Trials, want.EN50133)
	}
	under, over := 0.0005, 0.0005
	isForest := want.Method == "random-forest"
	if isForest {
		under, over = 0.02, 0.006
	} else if strings.Contains(want.Method, "svm") {
		under = max(0.002, 2/float64(got.Trials.Genuine))
		over = under
	}
	compared := 0
	near := func(name string, value, wanted scorecards.Figure) {
		t.Helper()
		if !wanted.Defined() || isForest && !slices.Contains([]string{"eer", "subject_eer_mean", "fer", "fta"}, name) {
			return
		}
		compared++
		if difference := value.Float() - wanted.Float(); math.IsNaN(difference) || difference > over || difference < -under {
			t.Errorf("%s %v: %s is %.6f, want %.6f", want.Method, want.Case, name, value.Float(), wanted.Float())
		}
	}
	for _, m := range scorecards.Metrics {
		near(m.Name, m.Of(got), m.Of(want))
	}
	for k, login := range want.Attempts {
		near("attempts far", got.Attempts[k].FAR, login.FAR)
		near("attempts frr", got.Attempts[k].FRR, login.FRR)
		near("attempts far_formula", got.Attempts[k].FARFormula, login.FARFormula)
		near("attempts frr_formula", got.Attempts[k].FRRFormula, login.FRRFormula)
	}
	if compared == 0 {
		t.Errorf("%s %v: the reference has no figure", want.Method, want.Case)
	}
}
