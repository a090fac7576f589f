package main

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
)

const twoKeyboards = "abm,subjects=12,sessions=4,keystrokes=300"

var requirements = []string{
	"Universality", "Uniqueness", "Circumvention", "Permanence", "Measurability", "Security",
	"User-friendliness", "Economic feasibility", "Acceptability", "Device independence",
}

func mustMatch(t testing.TB, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no match for %s in:\n%.6000s", pattern, text)
		}
	}
}

func TestEvaluationFilesEachFigureUnderItsRequirement(t *testing.T) {
	t.Parallel()
	card := newUser(t).scorecard(0, "run", "--source", twoKeyboards, "--protocol", "all", "--method", "manhattan", "--method", "itad")
	if len(card.Assessments) != 4 {
		t.Fatalf("got %d assessments, want one for each method and keyboard", len(card.Assessments))
	}
	for _, a := range card.Assessments {
		result := func(protocol, variant string) *scorecards.Result {
			return card.Select(func(r *scorecards.Result) bool {
				return r.Method == a.Method && r.EnrollKeyboard == a.Keyboard && r.Protocol == protocol && r.Variant == variant
			})[0]
		}
		same, cross := result("same-keyboard", ""), result("cross-keyboard", "")
		for name, pair := range map[string][2]scorecards.Figure{
			"FER": {a.Universality.FER, same.FER}, "FTA": {a.Measurability.FTA, same.FTA}, "EER": {a.Uniqueness.EER, same.EER},
			"FAR": {a.Security.FAR, same.FAR}, "FRR": {a.UserFriendliness.FRR, same.FRR},
			"low":       {a.Circumvention.Low, same.FAR},
			"medium":    {a.Circumvention.Medium, result("imitation", "medium").FAR},
			"high":      {a.Circumvention.High, result("imitation", "high").FAR},
			"first EER": {a.Permanence.First.EER, result("aging", "1").EER},
			"last FRR":  {a.Permanence.Last.FRR, result("aging", "2").FRR},
			"login":     {a.Security.LoginFAR, result("attempt-count", "").Attempts[4].FAR},
			"device":    {a.DeviceIndependence.EER, cross.EER},
		} {
			if pair[0] != pair[1] || !pair[0].Defined() {
				t.Errorf("%s on %s: %s is %v, want %v", a.Method, a.Keyboard, name, pair[0].Float(), pair[1].Float())
			}
		}
		// Two sessions of 300 keystrokes enroll, and an attempt has 50.
		if k := *a.UserFriendliness.Keystrokes; k.Enroll != 600 || k.Probe != 50 || a.DeviceIndependence.Keyboard == a.Keyboard {
			t.Errorf("%s on %s: %+v, %+v", a.Method, a.Keyboard, k, a.DeviceIndependence)
		}
	}
}

func TestEvaluationInEveryFormat(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run := []string{"run", "--source", smallData, "--protocol", "all", "--method", "manhattan,as=a|b 50%_&"}
	for _, method := range []string{"median-vector", "distance-vector", "scaled-manhattan", "nearest-neighbor", "outlier-count"} {
		run = append(run, "--method", method)
	}
	table := u.exits(0, append(run, "--out", "first")...).stdout
	mustContain(t, table, requirements...)
	mustMatch(t, table, `time to enroll +[\d.]+ [mun]?s`, `Acceptability +not measured`, `Device independence +not measured`)
	for line := range strings.Lines(table) {
		if len(line) > document.Width+1 {
			t.Errorf("too wide: %s", line)
		}
	}
	for format, label := range map[string]string{"markdown": `a\|b 50%\_&amp;`, "latex": `a\textbar{}b 50\%\_\&`} {
		_, scheme, _ := strings.Cut(u.exits(0, "run", "--resume", "--out", "first", "--format", format).stdout, "evaluation scheme")
		mustContain(t, scheme, append([]string{label, "time to score"}, requirements...)...)
	}
	u.exits(0, "report", "first", "--out", "page.html")
	mustMatch(t, u.read("page.html"), append([]string{`time to enroll</td><td>[\d.]+ [mun]?s`}, requirements...)...)

	u.exits(0, append(run, "--out", "second", "--jobs", "1")...)
	stored := u.read("first/scorecard.json")
	if stored != u.read("second/scorecard.json") {
		t.Error("the scorecard changes from run to run, as it would if it held timings")
	}
	u.exits(0, "verify", "first")
	u.write("first/scorecard.json", regexp.MustCompile(`"far_high": [\d.]+`).ReplaceAllString(stored, `"far_high": 0.001`))
	got := u.exits(1, "verify", "first")
	mustContain(t, got.stdout+got.stderr, "far_high")
}

func TestEvaluationNeedsEveryProtocol(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	table := u.exits(0, "run", "--source", smallData, "--method", "manhattan", "--out", "run").stdout
	if strings.Contains(table+u.read("run/scorecard.json"), "scheme") {
		t.Error("the default protocols give a scheme")
	}
}

func TestEvaluationOnRealData(t *testing.T) {
	t.Parallel()
	card := newUser(t).scorecard(0, "run", "--data", shared(t, "data/cmu/DSL-StrongPasswordData.csv"),
		"--protocol", "all", "--method", "median-vector", "--method", "itad")
	a := card.Assessments[slices.IndexFunc(card.Assessments, func(a scorecards.Assessment) bool { return a.Method == "median-vector" })]
	// The EER is an independent implementation's; the password has 11 keys, and 200 attempts enroll.
	if math.Abs(a.Uniqueness.EER.Float()-0.1661) > 0.0005 || *a.UserFriendliness.Keystrokes != (scorecards.Keystrokes{Enroll: 2200, Probe: 11}) {
		t.Errorf("got %+v and %+v", a.Uniqueness, a.UserFriendliness.Keystrokes)
	}
	if c := a.Circumvention; !(c.Low.Float() < c.Medium.Float() && c.Medium.Float() < c.High.Float()) {
		t.Errorf("more effort should get in more often: %+v", c)
	}
	if a.Permanence.Last.Session != "4" || a.Security.EN50133 != "fails" || a.DeviceIndependence != nil {
		t.Errorf("got %+v, %+v, %+v", a.Permanence, a.Security, a.DeviceIndependence)
	}
}
