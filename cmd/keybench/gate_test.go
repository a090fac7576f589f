package main

import (
	"encoding/json"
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
	u.exits(0, "gate", "--update", "baseline.json", "run")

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
	u.write("newer.json", `{"schema": 2}`)
	for target, want := range map[string]string{"run": "part of a run", "run/scorecard.json": "part of a run", "notes.txt": "not a scorecard", "newer.json": "upgrade keybench"} {
		mustContain(t, u.exits(2, "gate", "--update", target, "baseline.json").stderr, want)
	}
	if u.read("notes.txt") != "keep me" {
		t.Error("another file was overwritten")
	}
	mustContain(t, u.exits(2, "gate", "newer.json", "run").stderr, "schema 2")
	u.write("conflict.json", strings.Replace(card, "\n", "\n<<<<<<< HEAD\n", 1))
	mustContain(t, u.exits(2, "gate", "conflict.json", "run").stderr, "conflict.json: not a scorecard: line 2:")

	fromPowerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(card, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	u.exits(0, "gate", u.write("windows.json", fromPowerShell), "run")
}
