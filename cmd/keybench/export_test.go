package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// mustScoreBack exports each result of a run, and wants the same figures from the export.
func mustScoreBack(t *testing.T, u *user, run string, card *scorecards.Scorecard) {
	t.Helper()
	for _, want := range card.Select(func(r *scorecards.Result) bool { return r.Status == scorecards.OK }) {
		exported := u.exits(0, "export", run, "--method", want.Method, "--protocol", want.Protocol,
			"--keyboard", want.EnrollKeyboard, "--probe-keyboard", want.ProbeKeyboard, "--variant", want.Variant).stdout
		records, err := csv.NewReader(strings.NewReader(exported)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			if strings.ContainsAny(record[0][:1]+record[1][:1], "=+-@") {
				t.Fatalf("a spreadsheet would run %q", record)
			}
		}
		back := u.scorecard(0, "score", u.write("export.csv", exported), "--seed", fmt.Sprint(card.Seed))
		got, figures := back.Results[0].Figures, want.Figures
		if want.Protocol == protocols.AttemptCount {
			got = back.Results[1].Figures
		}
		if want.Protocol == protocols.Identification && want.Variant == "5" {
			mustEqualFigure(t, "the EER of mean scores", got.EER, want.EER.Float())
			continue // it has no thresholds, and the export gets its own
		}
		got.BySubject, figures.BySubject = back.SubjectsOf(&back.Results[0]), card.SubjectsOf(want)
		figures.Keystrokes, figures.Importances = nil, nil // scores alone do not tell these
		if diff := cmp.Diff(mustJSON(t, figures), mustJSON(t, got)); diff != "" {
			t.Errorf("%+v (-run +export):\n%s", want.Case, diff)
		}
	}
}

func TestExportScoresBackWithOddNamesAndGaps(t *testing.T) {
	t.Parallel()
	u, rng := newUser(t), rand.New(rand.NewPCG(1, 0))
	var typing strings.Builder
	rows := csv.NewWriter(&typing)
	_ = rows.Write([]string{"subject", "keyboard", "session", "sample", "key", "press_ms", "release_ms"})
	names := []string{"<script>", "=1+1", "a|b", "50%_&", `say "hi", ok`, "-2", "@x", "''=y", "007", "7", "two\nlines", "é;ü", "score", "nan"}
	for s, name := range names {
		for k, keyboard := range []string{"=desk", "lap top"} {
			// One subject never uses the second keyboard, and another has too few attempts to enroll.
			for sample := 0; sample < 8 && (s != 4 || k == 0) && (s != 2 || sample%4 == 0); sample++ {
				for i, key := range "secret" {
					if press := 200*i + rng.IntN(50); i < 5 || s != 1 || sample != 6 {
						_ = rows.Write([]string{name, keyboard, fmt.Sprint(sample / 4), fmt.Sprint(sample), string(key), fmt.Sprint(press), fmt.Sprint(press + 50 + 3*s + rng.IntN(30))})
					}
				}
			}
		}
	}
	rows.Flush()
	card := u.scorecard(0, "run", "--data", u.write("typing.csv", typing.String()), "--method", "distance-vector,as==a|b", "--out", "run")
	if r := card.Results[0]; !(r.FER.Float() > 0 && r.FTA.Float() > 0) || r.EERInterval == nil {
		t.Fatalf("the data lacks failures or an interval: %s", mustJSON(t, r))
	}
	mustScoreBack(t, u, "run", card)
	u.exits(0, "verify", "run")
}

func TestExportOfScoresFromElsewhere(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	mustScoreBack(t, u, "lists", u.scoreLists("1 2 3 -", "2 4 5", "--distances", "--threshold", "2", "--out", "lists"))
	mustScoreBack(t, u, "bob", u.scorecard(0, "score", u.write("bob.csv", bobCSV(randomScores(1)[3:])), "--out", "bob"))
	u.exits(0, "verify", "lists")
	u.exits(0, "verify", "bob")
}

func TestExportChoosesOrListsTheOptions(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("keybench.yaml", "method: [median-vector, distance-vector]\n")
	card := u.scorecard(0, "run", "--source", "abm,subjects=6,keystrokes=200", "--out", "run")
	leader := card.Ranking.Methods[0].Method
	bare := u.exits(0, "export", "run")
	mustContain(t, bare.stderr, "exporting the leading method, --method "+leader, "--keyboard mechanical")
	u.exits(0, "export", "run", "--method", leader, "--keyboard", "laptop", "--out", "scores.csv")
	if u.read("scores.csv") != bare.stdout || !strings.HasPrefix(bare.stdout, "bio_ref_subject_id,probe_subject_id,probe_key,probe_template_id,score") {
		t.Errorf("the default is not the leader's first result:\n%.200s", bare.stdout)
	}
	mustContain(t, u.exits(exitBadInput, "export", "run", "--out", "scores.csv").stderr, "overwrites nothing")
	mustContain(t, u.exits(exitBadInput, "export", "run", "--method", leader).stderr, "2 results fit", "--keyboard laptop", "--keyboard mechanical")
	mustContain(t, u.exits(exitBadInput, "export", "run", "--method", "median-vectr").stderr, "median-vector")
}

func TestExportKeepsTwoModelsApart(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	card := u.scorecard(0, "run", "--source", "abm,subjects=12,keystrokes=200", "--method", "svm-rbf", "--out", "run")
	mustScoreBack(t, u, "run", card)
	mustContain(t, u.exits(0, "export", "run").stdout, "keybench_models")
}

func TestAFailedAuditOutlastsExportAndScore(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(exitCheckFailed, "run", "--source", smallData, "--protocol", "same-keyboard", "--method", auditedScript(u, pythonLeaks["batch"]), "--out", "run")
	u.exits(0, "export", "run", "--out", "scores.csv")
	card := u.scorecard(0, "score", "scores.csv", "--out", "scored")
	if place := card.Ranking.Methods[0]; place.Rank != 0 {
		t.Errorf("it is ranked: %+v", place)
	}
	mustContain(t, u.exits(0, "show", "scored").stdout, "failed the audit", "self-reported")
}
