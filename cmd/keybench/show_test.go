package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/internal/runfolder"
)

func (u *user) remove(patterns ...string) {
	u.t.Helper()
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(u.path(pattern))
		if len(matches) == 0 || os.Remove(matches[0]) != nil {
			u.t.Fatalf("cannot remove %s", pattern)
		}
	}
}

func TestShowPrintsWhatRunPrintedWithoutTheData(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "data", "export", "--source", "abm,subjects=4", "--out", "typing.csv")
	u.exits(0, "run", "--data", "typing.csv", "--method", "manhattan", "--out", "run")
	printed := map[string]string{}
	for _, format := range document.Formats[1:] {
		printed[format] = u.exits(0, "run", "--resume", "--out", "run", "--format", format).stdout
	}
	u.remove("typing.csv")
	for format, want := range printed {
		if got := u.exits(0, "show", "run", "--format", format); got.stdout != want || got.stderr != "" {
			t.Errorf("%s differs:\n%s%s", format, got.stderr, got.stdout)
		}
	}
	mustContain(t, u.exits(0, "show", "run").stdout, "Precision", "FRR if independent")
	mustContain(t, u.exits(exitBadInput, "show", ".").stderr, "holds no run")
}

func TestShowPrintsAnEarlierSchemaAsItWasStored(t *testing.T) {
	t.Parallel()
	u, run := newUser(t), filepath.Join(repository, "cmd", "keybench", "testdata", "schema1", "run")
	mustContain(t, u.exits(0, "show", run).stdout, "random-forest")
	if stored, _ := os.ReadFile(filepath.Join(run, "scorecard.json")); u.exits(0, "show", run, "--format", "json").stdout != string(stored) {
		t.Error("the JSON is not the stored one")
	}
}

func TestShowRanksOnlyTheFinishedMethodsOfAnUnfinishedRun(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	u := newUser(t)
	external := filepath.Join(repository, "examples", "python-method", "mean_distance.py") + ",as=unaudited"
	whole := u.scorecard(0, append(strings.Fields(tinyRun+"--out run --method manhattan --method euclidean --method"), external)...)
	u.remove("run/scorecard.json", "run/index.bin", "run/scores/2-*/*.bin", "run/scores/3-*/*.audit")
	before, _ := filepath.Glob(u.path("run/*"))

	card := u.scorecard(0, "show", "run")
	if got := resultOf(t, card, "manhattan", "same-keyboard"); got.EER != resultOf(t, whole, "manhattan", "same-keyboard").EER || card.Ranking.Methods[0].Rank != 1 {
		t.Errorf("the finished method: %+v", got)
	}
	for _, place := range card.Ranking.Methods[1:] {
		if got := resultOf(t, card, place.Method, "same-keyboard"); got.Status != runfolder.Unfinished || got.EER.Defined() || place.Rank != 0 {
			t.Errorf("%+v: %+v", place, got)
		}
	}
	shown := u.exits(0, "show", "run")
	mustContain(t, shown.stderr, "keybench run --resume --out run")
	if !strings.Contains(shown.stdout, "unfinished") || strings.Contains(shown.stdout, "FAILED") {
		t.Errorf("it printed:\n%s", shown.stdout)
	}
	if after, _ := filepath.Glob(u.path("run/*")); !slices.Equal(before, after) {
		t.Errorf("the folder now has %v", after)
	}
}
