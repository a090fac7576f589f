package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

func TestBareRunPrintsFourMethodsOnThreeProtocols(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	got := u.exits(0, "run")
	mustContain(t, got.stdout, "synthetic", "same-keyboard", "cross-keyboard", "attempt-count", "Accuracy", "F1", "FER", "FTA", "EN-50133", "FAR 5", "FRR 5", "keybench show")
	if lines := strings.Count(got.stdout, "\n"); lines > 40 {
		t.Errorf("%d lines are more than a screen:\n%s", lines, got.stdout)
	}
	mustContain(t, got.stdout, defaultMethods...)
	if !strings.HasPrefix(got.stdout, "Ranking") || strings.Contains(got.stdout+got.stderr, "\x1b") {
		t.Errorf("want the ranking first, and no escape codes:\n%s", got.stdout)
	}
	for line := range strings.Lines(got.stdout) {
		if len(line) > 101 {
			t.Errorf("over 100 columns: %s", line)
		}
	}
	if runs, err := os.ReadDir(u.path("keybench-runs")); err != nil || len(runs) != 1 {
		t.Errorf("want one run folder, got %v, %v", runs, err)
	}
}

func TestBadUsageNamesTheCauseAndWritesNothing(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--method oc-smv":                            `did you mean "oc-svm"`,
		"--method oc-svm,mu=0.1":                     `did you mean "nu"`,
		"--method oc-svm,nu=lots":                    "must be a number",
		"--method oc-svm --method oc-svm,nu=0.1":     "as=LABEL",
		"--method oc-svm,median-vector":              "repeat --method",
		"--method ./absent.py":                       "absent.py",
		"--method random-forest,trees=1000000000":    "at most",
		"--method random-forest --protocol cmu-2009": "nothing that was asked for applies",
		"--protocol same-keybord":                    `did you mean "same-keyboard"`,
		"--source abm,subjects=3":                    "at least 4 subjects",
		"--source abm,subjects=1000000000":           "at most",
		"--data absent.csv":                          "absent.csv",
		"--features hodl":                            `did you mean "hold"`,
		"--features pressure":                        "not every keystroke",
		"--cut 1":                                    "--cut 1",
		"--metod oc-svm":                             "did you mean --method",
		"--format xml":                               "xml",
		"typing.csv":                                 "keybench run --data typing.csv",
		"--resume":                                   "need --out",
		"--shard 4/3 --out x":                        "I/N",
	} {
		u := newUser(t)
		got := u.exits(exitBadInput, append([]string{"run"}, strings.Fields(args)...)...)
		mustContain(t, got.stderr, want)
		if left, _ := os.ReadDir(u.dir); len(left) > 0 || got.stdout != "" {
			t.Errorf("%s: left %v and printed %q", args, left, got.stdout)
		}
	}
}

func TestARunNeverOverwritesAnother(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	args := []string{"run", "--source", smallData, "--method", "manhattan", "--out", "run", "--format", "json"}
	first := u.exits(0, args...).stdout
	mustContain(t, u.exits(exitBadInput, args...).stderr, "not empty")
	mustContain(t, u.exits(exitBadInput, append(args, "--resume", "--seed", "1")...).stderr, "the seed")
	if u.read("run/scorecard.json") != first {
		t.Error("scorecard.json is not what --format json printed")
	}
}

func TestFlagsComeBeforeTheEnvironmentAndThatBeforeTheFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("keybench.yaml", `seed: 1
source: {name: abm, subjects: 6, keystrokes: 200, keyboards: laptop}
protocol: same-keyboard
method:
  - manhattan
  - {name: svm-rbf, C: 2, as: soft}
`)
	card := u.scorecard(0, "run")
	if card.Seed != 1 || card.Dataset.Subjects != 6 || card.Method("soft").Parameters["C"] != 2.0 || len(card.Results) != 2 {
		t.Errorf("the file was not followed: %+v", card)
	}
	u.env = []string{"KEYBENCH_SEED=2", "KEYBENCH_METHOD=euclidean oc-svm,nu=0.1"}
	if card = u.scorecard(0, "run"); card.Seed != 2 || card.Method("oc-svm").Parameters["nu"] != 0.1 || len(card.Methods) != 2 {
		t.Errorf("the environment was not followed: %+v", card.Methods)
	}
	if card = u.scorecard(0, "run", "--seed", "3", "--method", "manhattan"); card.Seed != 3 || len(card.Methods) != 1 {
		t.Errorf("the flags were not followed: %+v", card.Methods)
	}
}

func TestConfigAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	u := newUser(t, "HOME="+home, "USERPROFILE="+home)
	u.write("keybench.yml", "---\nsource: "+smallData+"\nmethod: manhattan\nresume: yes\nout: ~/run\n---\n")
	u.exits(0, "run")
	u.exits(0, "verify", filepath.Join(home, "run"))
	for text, want := range map[string]string{"seed: 1\n---\nseed: 2": `keybench.yaml:2: the settings after this "---"`, "method: [oc-svm,nu=0.1]": "unless it is quoted"} {
		u.write("keybench.yaml", text)
		mustContain(t, u.exits(2, "run").stderr, want)
	}
}

func TestMisspeltConfigNamesTheNearestKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("keybench.yaml", "jobs: 1\nmethods: [manhattan]\n")
	mustContain(t, u.exits(exitBadInput, "run").stderr, "keybench.yaml:2", `did you mean "method"`)
	mustContain(t, newUser(t, "KEYBENCH_SEDE=1").exits(exitBadInput, "run").stderr, "KEYBENCH_SEED")
}

func TestCustomSettingsAreMarkedUnlessTheyChangeNothing(t *testing.T) {
	t.Parallel()
	run := func(more ...string) *scorecards.Scorecard {
		return newUser(t).scorecard(0, append([]string{"run", "--source", smallData, "--method", "manhattan"}, more...)...)
	}
	if run("--text", "free", "--cut", "50", "--features", "standard", "--protocol", "same-keyboard,impostors=50").Custom {
		t.Error("the standard settings are marked custom")
	}
	for _, flag := range []string{"--cut=5s/1s", "--features=hold", "--dither=16ms", "--protocol=same-keyboard,impostors=2"} {
		if !run(flag).Custom {
			t.Errorf("%s is not marked custom", flag)
		}
	}
}

func TestPluginsListsWhatIsInstalled(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	mustContain(t, u.exits(0, "plugins").stdout, "likelihood-ratio", "events", "cmu-2009")
	mustContain(t, u.exits(0, "plugins", "random-forest").stdout, "trees", "500", "background")
	mustContain(t, u.exits(exitBadInput, "plugins", "evnts").stderr, `did you mean "events"`)
}

func TestEveryCommandHasAnExampleAndCompletion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, command := range commands {
		mustContain(t, u.exits(0, append(strings.Fields(command), "--help")...).stdout, "Examples:\n  keybench "+command)
	}
	mustContain(t, u.exits(0, "--version").stdout, "keybench version")
	mustContain(t, u.exits(0, "completion", "bash").stdout, "complete")
	mustContain(t, u.exits(0, "__complete", "run", "--method", "oc").stdout, "oc-svm")
}
