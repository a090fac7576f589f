package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/keybench/keybench/scorecards/gate"
)

func TestEveryProtocolIsUnderTheGate(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.runSmall("good", "--method", "likelihood-ratio,as=mine", "--protocol", "all")
	u.runSmall("bad", "--method", "euclidean,as=mine", "--protocol", "all")
	u.exits(0, "gate", "good", "good/scorecard.json")
	var report gate.Report
	if err := json.Unmarshal([]byte(u.exits(1, "gate", "good", "bad", "--format", "json").stdout), &report); err != nil {
		t.Fatal(err)
	}
	for _, protocol := range []string{"same-keyboard", "attempt-count", "enrollment-size", "aging", "relearning", "imitation", "continuous"} {
		if !slices.ContainsFunc(report.Results, func(e gate.Entry) bool { return e.Protocol == protocol && e.Outcome == gate.Failed }) {
			t.Errorf("no result of %s failed", protocol)
		}
	}
	if report.UpdateCommand != "" {
		t.Errorf("a run folder cannot be updated, but the gate says: %s", report.UpdateCommand)
	}
}

func TestGateReadsTheConfig(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.runSmall("good", "--method", "likelihood-ratio,as=Mine.v2")
	u.runSmall("bad", "--method", "euclidean,as=Mine.v2")
	u.exits(1, "gate", "good", "bad")
	u.exits(0, "gate", "--update", "baseline.json", "good")
	u.write("keybench.yaml", "gate: {update: true}")
	u.exits(1, "gate", "baseline.json", "bad")
	u.write("keybench.yaml", "gate:\n  format: junit\n  methods:\n    Mine.v2:\n      tolerance: {eer: 100%}\n      protocols: {same-keyboard: {limit: {fta: 0}}}\n")
	mustContain(t, u.exits(0, "gate", "good", "bad").stdout, "<testsuites>")
	for config, want := range map[string]string{
		"gate:\n  tolerances: {eer: 1%}":             `keybench.yaml:2: unknown key "tolerances": did you mean "tolerance"?`,
		"gate:\n  methods:\n    Mine.v2: {limt: {}}": `keybench.yaml:3: unknown key "limt": did you mean "limit"?`,
		"gate:\n  limit:\n    eerr: 1%":              `keybench.yaml: line 3: unknown metric "eerr": did you mean "eer"?`,
		"gate:\n  methods:\n    mine.v2: {}":         `keybench.yaml: gate: unknown method "mine.v2": did you mean "Mine.v2"?`,
	} {
		u.write("keybench.yaml", config)
		mustContain(t, u.exits(2, "gate", "good", "good").stderr, want)
	}
}

func TestUpdatingTheBaseline(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.runSmall("run", "--method", "manhattan")
	card := u.read("run/scorecard.json")
	mustContain(t, u.exits(2, "gate", "my baseline.json", "run").stderr, "keybench gate --update 'my baseline.json' run")
	mustContain(t, u.exits(0, "gate", "--update", "baseline.json", "run").stdout, "The baseline was updated", "manhattan")

	for want, edit := range map[string][2]string{
		"the plugin failed": {`"status": "ok"`, `"status": "failed"`},
		"failed the audit":  {`"audit": "not-run"`, `"audit": "failed"`},
		"not audited":       {`"external": false`, `"external": true`},
	} {
		u.write("unfit.json", strings.Replace(card, edit[0], edit[1], 1))
		mustContain(t, u.exits(1, "gate", "--update", "baseline.json", "unfit.json").stderr, want)
		mustContain(t, u.exits(1, "gate", "baseline.json", "unfit.json").stdout, want)
	}
	if u.read("baseline.json") != card {
		t.Error("the baseline is not the run's scorecard")
	}

	u.write("notes.txt", "keep me")
	u.write("newer.json", `{"schema": 99}`)
	for target, want := range map[string]string{"run": "part of a run", "run/scorecard.json": "part of a run", "notes.txt": "not a scorecard", "newer.json": "upgrade keybench"} {
		mustContain(t, u.exits(2, "gate", "--update", target, "baseline.json").stderr, want)
	}
	if u.read("notes.txt") != "keep me" {
		t.Error("another file was overwritten")
	}
	mustContain(t, u.exits(2, "gate", "newer.json", "run").stderr, "schema 99")
	u.write("conflict.json", strings.Replace(card, "\n", "\n<<<<<<< HEAD\n", 1))
	mustContain(t, u.exits(2, "gate", "conflict.json", "run").stderr, "conflict.json: not a scorecard: line 2:")

	u.exits(2, "gate", "--update", "--force", "notes.txt", "run")
	mustContain(t, u.exits(2, "gate", "--force", "baseline.json", "run").stderr, "only with --update")

	fromPowerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(card, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	u.exits(0, "gate", u.write("windows.json", fromPowerShell), "run")
}

func TestAnUpdateTakesALossOnlyByForce(t *testing.T) {
	t.Parallel()
	u := newUser(t, "KEYBENCH_FORCE=true")
	u.runSmall("good", "--method", "distance-vector,as=mine", "--method", "manhattan")
	u.runSmall("worse", "--method", "euclidean,as=mine", "--method", "manhattan")
	u.runSmall("lost", "--method", "manhattan")
	u.exits(0, "run", "--source", "abm,subjects=6,keystrokes=200", "--method", "manhattan", "--out", "other")
	for run, want := range map[string]string{"worse": "EER went from", "lost": "missing from the new run", "other": "fingerprint differs"} {
		u.write("baseline.json", u.read("good/scorecard.json"))
		if judged := u.try("gate", "baseline.json", run); judged.code == 0 || strings.Contains(judged.stdout+judged.stderr, "--update") {
			t.Errorf("%s passes, or the gate advises an update: %+v", run, judged)
		}
		refused := u.exits(1, "gate", "--update", "baseline.json", run)
		if mustContain(t, refused.stdout+refused.stderr, want, "--force"); u.read("baseline.json") != u.read("good/scorecard.json") {
			t.Errorf("%s replaced the baseline", run)
		}
		mustContain(t, strings.Join(strings.Fields(u.exits(0, "gate", "--update", "--force", "baseline.json", run).stdout), " "), want, "accepts")
		u.exits(0, "gate", "baseline.json", run)
	}
}

// storedRun is the command behind the stored baselines, less its forest.
var storedRun = []string{"run", "--source", "abm,subjects=10,keystrokes=100,keyboards=laptop", "--method", "median-vector"}

func TestABaselineOfSchema1GatesANewRun(t *testing.T) {
	t.Parallel()
	u := withSchema1(t)
	u.exits(0, append(storedRun, "--method", "random-forest,trees=5", "--out", "new")...)
	mustContain(t, u.exits(0, "gate", "baseline.json", "new").stdout, "4 compared", "Not comparable", "thresholds", "gate --update")
	u.exits(0, "gate", "new", "run")
	u.write("keybench.yaml", "gate: {tolerance: {eer: 0, far: 0, frr: 0, auc: 0, threshold: 0}}")
	var report gate.Report
	if err := json.Unmarshal([]byte(u.exits(0, "gate", "run", "new", "--format", "json").stdout), &report); err != nil {
		t.Fatal(err)
	}
	for _, e := range report.Results {
		if slices.Contains(e.NotComparable, "far") != (e.Method == "random-forest") || e.Checks[0].Baseline != e.Checks[0].New {
			t.Errorf("%+v", e)
		}
	}
	u.exits(0, append(storedRun, "--method", "random-forest,trees=1", "--out", "worse")...)
	mustContain(t, u.exits(1, "gate", "baseline.json", "worse").stdout, "EER went from")
}

func TestAStudyIsGatedAsAWhole(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "data", "export", "--source", smallData, "--out", "small.csv")
	u.exits(0, "data", "export", "--source", "abm,subjects=6,keystrokes=200,keyboards=laptop", "--out", "other.csv")
	study := func(out, forest, more string) {
		u.exits(0, strings.Fields("study --data small.csv --method median-vector --method "+forest+",as=forest --out "+out+" "+more)...)
	}
	study("good", "random-forest,trees=20", "--data other.csv --seed 1 --seed 2 --seed 3")
	study("reseeded", "random-forest,trees=20", "--data other.csv --seed 4 --seed 5")
	study("bad", "euclidean", "")
	u.exits(0, "gate", "--update", "baseline.json", "good")
	mustContain(t, u.exits(0, "gate", "baseline.json", "reseeded").stdout, "8 compared", "Dataset other", "means over the study's seeds", "keys-only on other, same-keyboard, laptop: control")
	mustContain(t, u.exits(1, "gate", "baseline.json", "bad").stdout,
		"forest on small, same-keyboard, laptop: EER went from", "median-vector on other, same-keyboard, laptop: missing from the new run")
	mustContain(t, u.exits(2, "gate", "--update", "good", "good").stderr, "is a study")
	u.write("reseeded/unfinished", "")
	mustContain(t, u.exits(2, "gate", "baseline.json", "reseeded").stderr, "has not finished")

	u.write("newer.json", strings.Replace(u.read("baseline.json"), `"study_baseline": 1`, `"study_baseline": 99`, 1))
	mustContain(t, u.exits(2, "gate", "newer.json", "good").stderr, "upgrade keybench")
	head, seeds, _ := strings.Cut(u.read("baseline.json"), `"other_seeds"`)
	u.write("failed.json", head+`"other_seeds"`+strings.Replace(seeds, `"status": "ok"`, `"status": "failed"`, 1))
	mustContain(t, u.exits(1, "gate", "good", "failed.json").stdout, "the plugin failed")
}

func TestStoredBaselinesStillGate(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, append(storedRun, "--method", "random-forest,trees=5", "--out", "run")...)
	for file, compared := range map[string]string{"run.json": "4 compared", "study.json": "2 compared"} {
		baseline := filepath.Join(repository, "cmd", "keybench", "testdata", "baselines", file)
		mustContain(t, u.exits(0, "gate", baseline, "run").stdout, compared)
	}
}
