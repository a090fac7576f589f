package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

func TestNoCommandAdoptsAFolderWithTheUsersFiles(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"models/weights.pt", "logs/today.log", "scores/mine.csv", "trials/list.txt", "notes.partial", "scorecard.json", "run.json"} {
		u := newUser(t)
		u.write("exp/"+name, "mine")
		for _, how := range []string{"--seed=1", "--resume", "--shard=1/2"} {
			u.exits(exitBadInput, "run", "--source", "abm,subjects=4", "--method", "manhattan", "--out", "exp", how)
		}
		u.exits(exitBadInput, "reproduce", "dillon-2025", "--out", "exp")
		if entries, _ := os.ReadDir(u.path("exp")); len(entries) != 1 || u.read("exp/"+name) != "mine" {
			t.Errorf("with %s, the folder now has %v", name, entries)
		}
	}
}

func TestARunThatWasKilledBeforeItsManifestStartsAnew(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("run/.ABCDEFGHIJKL.partial", "{")
	if err := os.Mkdir(u.path("run/scores"), 0o777); err != nil {
		t.Fatal(err)
	}
	u.exits(0, "run", "--source", smallData, "--method", "manhattan", "--out", "run", "--resume")
}

func TestTrainedModelsAreKeptPrivately(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	pythontest.Interpreter(t)
	u.write("saver.py", `import keybench
class Saver(keybench.Method):
    def train(self, background): pass
    def save(self, folder): (folder / "weights").touch()
    def load(self, folder): pass
    def enroll(self, attempts): return 0
    def score(self, template, attempts): return attempts.features[:, 0]
keybench.serve(Saver)
`)
	u.exits(0, "run", "--source", smallData, "--method", "./saver.py", "--protocol", "same-keyboard", "--no-audit", "--out", "run")
	if weights, _ := filepath.Glob(u.path("run/models/*/*/weights")); len(weights) != 2 {
		t.Errorf("want a model for each fold, got %v", weights)
	}
	if info, err := os.Stat(u.path("run/models")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the models' folder: %v, %v", info, err)
	}
}

func TestReportReplacesOnlyWhatItWrote(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "run", "--source", smallData, "--method", "manhattan", "--protocol", "same-keyboard", "--out", "run")
	for _, format := range []string{"svg", "pdf"} {
		report := []string{"report", "run", "--out", format + ".html", "--plots", format, "--plot-format", format}
		u.exits(0, report...)
		u.exits(0, report...)
		plots, _ := os.ReadDir(u.path(format))
		for _, name := range []string{format + "/" + plots[0].Name(), format + ".html"} {
			edited := u.read(name) + "\n"
			u.write(name, edited)
			mustContain(t, u.exits(exitBadInput, report...).stderr, filepath.FromSlash(name)+" exists")
			if u.read(name) != edited {
				t.Errorf("%s was replaced", name)
			}
		}
	}
}
