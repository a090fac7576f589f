//go:build slow

package main

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"math"
	"strings"
	"testing"

	"github.com/keybench/keybench/cmd/keybench/internal/reproduce"
	"github.com/keybench/keybench/cmd/keybench/internal/reproduce/dillon"
)

func reproduced[Report any](t *testing.T, args ...string) (report Report) {
	t.Helper()
	printed := newUser(t).exits(0, append([]string{"reproduce", "--format", "json"}, args...)...).stdout
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func TestReproduceCMUMatchesThePaper(t *testing.T) {
	t.Parallel()
	report := reproduced[reproduce.CMUReport](t, "cmu-2009", "--data", shared(t, "data/cmu/DSL-StrongPasswordData.csv"))
	if len(report.Detectors) != 7 {
		t.Fatalf("%d detectors, want 7", len(report.Detectors))
	}
	for _, d := range report.Detectors {
		allowed := 0.00005
		if d.Method == "oc-svm" {
			allowed = 0.001
		}
		if off := max(math.Abs(d.Measured.Mean.Float()-d.Published.Mean.Float()), math.Abs(d.Measured.SD.Float()-d.Published.SD.Float())); !(off <= allowed) {
			t.Errorf("%s is off by %.5f", d.Method, off)
		}
	}
}

func TestReproduceCMUOnOtherDataSaysThatNothingMatches(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	got := u.exits(0, "reproduce", "cmu-2009", "--source", "abm,subjects=4,keyboards=laptop,samples=100,text=password", "--out", "run")
	mustContain(t, got.stdout, "0 of 7 rows match", "4 synthetic subjects")
	mustContain(t, u.read("run/scorecard.json"), "nearest-neighbor")
}

func TestReproduceDillonGivesThePrintedInlierShares(t *testing.T) {
	t.Parallel()
	report := reproduced[dillon.Report](t, "dillon-2025", "--data", shared(t, "data/dillon-2025/sessions.csv"))
	// LIBSVM's counts at the tolerances 1e-3 and 1e-7.
	want := []struct{ low, high, windows int }{{161, 169, 206}, {238, 262, 325}, {214, 215, 289}, {247, 258, 304}}
	if len(report.Inliers) != len(want) {
		t.Fatalf("inlier shares: %+v", report.Inliers)
	}
	for i, got := range report.Inliers {
		if w := want[i]; got.Windows != w.windows || got.AsPublished < w.low-2 || got.AsPublished > w.high+2 {
			t.Errorf("got %+v, want %+v", got, w)
		}
	}
}

func TestReproduceDillonOnGeneratedData(t *testing.T) {
	t.Parallel()
	report := reproduced[dillon.Report](t, "dillon-2025")
	published, undistorted := report.AsPublished.Groups, report.Undistorted.Groups
	// The ranges are an independent implementation's, with scikit-learn.
	for what, c := range map[string]struct{ got, low, high float64 }{
		"accuracy on one agent":                 {published[0].Accuracy, .62, .66},
		"accuracy on two agents":                {published[1].Accuracy, .83, .86},
		"accuracy on one agent's two keyboards": {published[2].Accuracy, .98, .99},
		"accuracy on two agents and keyboards":  {published[3].Accuracy, .98, .99},
		"impostors' inliers":                    {published[1].Inliers, .65, .69},
		"undistorted accuracy on one agent":     {undistorted[0].Accuracy, .51, .51},
		"undistorted impostors' inliers":        {undistorted[1].Inliers, .50, .50},
	} {
		if !(c.low-.03 <= c.got && c.got <= c.high+.03) {
			t.Errorf("%s: %.3f, want %.2f to %.2f", what, c.got, c.low, c.high)
		}
	}
}

func TestReproduceDillonDrawsFiguresAndRepeats(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	args := []string{"reproduce", "dillon-2025", "--source", `abm,preset=paper,keystrokes=300,keyboards=laptop,agents=[{"name":"<b>&"},{"agility":2}]`}
	text := u.exits(0, append(args, "--out", "figures", "--jobs", "1")...).stdout
	mustContain(t, strings.Join(strings.Fields(text), " "), "on synthetic data", "This conclusion cannot be tested on this data.")
	for name, want := range map[string]string{"decision-regions": "inside", "importances": "flight SD", "pair-matrix": "&lt;b&gt;&amp;"} {
		figure := u.read("figures/" + name + ".svg")
		if err := xml.Unmarshal([]byte(figure), new(struct{})); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		mustContain(t, figure, want)
	}
	if u.exits(0, append(args, "--format", "json", "--jobs", "3")...).stdout != u.read("figures/report.json") {
		t.Error("the report changes with --jobs")
	}
	records, err := csv.NewReader(strings.NewReader(u.exits(0, append(args, "--format", "csv")...).stdout)).ReadAll()
	if want := 1 + 6*2; err != nil || len(records) != want {
		t.Errorf("%d CSV rows, want %d; error %v", len(records), want, err)
	}
	mustContain(t, u.exits(2, append(args, "--out", "figures")...).stderr, "is not empty")
}

func TestReproduceExplainsWhatItNeeds(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	u := newUser(t, "HOME="+home, "XDG_CACHE_HOME="+home, "LocalAppData="+home)
	u.write("keybench.yaml", "data: mine.csv\nsource: events\n") // meant for run
	for args, want := range map[string]string{
		"":                                    "name one paper",
		"cmu":                                 `did you mean "cmu-2009"`,
		"cmu-2009":                            "keybench data fetch cmu",
		"cmu-2009 --source abm,subjects=4":    "needs one keyboard",
		"dillon-2025 --datasets 0":            "from 1 to 100",
		"dillon-2025 --source abm":            "at most 100",
		"dillon-2025 --source abm,subjects=1": "needs two subjects",
		"dillon-2025 --source abm,subjects=2,keystrokes=9": "needs 20 to",
	} {
		mustContain(t, u.exits(2, strings.Fields("reproduce "+args)...).stderr, want)
	}
}

func TestWellSeparatedTypistsMeetEN50133(t *testing.T) {
	t.Parallel()
	card := newUser(t).scorecard(0, "run", "--method", "distance-vector", "--protocol", "same-keyboard", "--source",
		"abm,subjects=6000,keyboards=laptop,sessions=2,samples=10,variability=0.05,text=correct-horse-battery-staple")
	if got := resultOf(t, card, "distance-vector", "same-keyboard").EN50133; got.Verdict != "meets" {
		t.Errorf("%+v", got)
	}
}

func TestReproduceTypeNetGivesTheFiguresOfARun(t *testing.T) {
	t.Parallel()
	const source = "abm,subjects=9,sessions=1,samples=15,keystrokes=50,keyboards=laptop"
	report := reproduced[reproduce.TypeNetReport](t, "typenet", "--source", source)
	u := newUser(t)
	best := report.Measured[0]
	want := u.scorecard(0, "run", "--source", source, "--protocol", "typenet", "--method", best.Method).Results[2].More["subject_eer_nearest"]
	if len(report.Measured) != 7 || !want.Defined() || best.EER != want || best.Tested != 4 || best.Others != 5 {
		t.Errorf("got %+v, want first %v", report.Measured, want)
	}
	mustContain(t, u.exits(0, "reproduce", "typenet", "--source", source).stdout, "2.20%", "The people", "68,000")
}
