package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

const bobHeader = "bio_ref_subject_id,probe_subject_id,probe_key,score\n"

func mustEqualFigure(t *testing.T, name string, got scorecards.Figure, want float64) {
	t.Helper()
	if got.Defined() == math.IsNaN(want) || math.Abs(got.Float()-want) > 1e-12 {
		t.Errorf("%s is %v, want %v", name, got.Float(), want)
	}
}

// scoreLists gives two lists of scores to keybench in PyEER's layout.
func (u *user) scoreLists(genuine, impostor string, flags ...string) *scorecards.Scorecard {
	u.t.Helper()
	u.write("genuine.txt", strings.Join(strings.Fields(genuine), "\n"))
	u.write("impostor.txt", strings.Join(strings.Fields(impostor), "\n"))
	return u.scorecard(0, append([]string{"score", "--genuine", "genuine.txt", "--impostor", "impostor.txt"}, flags...)...)
}

func TestScoreSmallCasesInEveryLayout(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		genuine, impostor string
		eer               float64
	}{
		{".8 .9", ".1 .2", 0},
		{".1 .2", ".8 .9", 1},
		{"1 2 3 7", "4 5 6 0", 3. / 4},
		{".5 .5 .5", ".5 .5 .5", 1. / 2},
		{"1 1 1 1", "0 0 0 1", 1. / 5},
		{"1 1 1 0", "1 1 0 0", 2. / 5},
		{"3 5 6", "1 2 4 4.5", 1. / 3},
		{"3 4 5 6 9", "1 2 2.5 7 8", 2. / 5},
		{"5 4 4 4 3 3 3 3 2 1", "4 3 3 2 2 2 1 1 0 0", 4. / 15},
		{".9 .8 - -", ".1 .2 .3 .4", 1. / 2},
		{"- NaN .9 .8", ".1 .2 .3 .4", 1. / 2},
		{"inf .9 .8 -Infinity", ".1 .2 .3 .4", 1. / 2},
		{".9", "", math.NaN()},
	} {
		u := newUser(t)
		cards := []*scorecards.Scorecard{u.scoreLists(c.genuine, c.impostor)}
		for header, row := range map[string]string{bobHeader: "a,%s,p%d,%s\n", "": "a %s p%d %s\n", "\n": "a model %s p%d %s\n"} {
			file := header
			for typist, scores := range map[string]string{"a": c.genuine, "b": c.impostor} {
				for i, score := range strings.Fields(scores) {
					file += fmt.Sprintf(row, typist, i, score)
				}
			}
			cards = append(cards, u.scorecard(0, "score", u.write("scores", file)))
		}
		for _, card := range cards {
			r := card.Results[0]
			mustEqualFigure(t, "the EER of "+c.genuine+" against "+c.impostor, r.EER, c.eer)
			mustEqualFigure(t, "FAR without folds", r.FAR, math.NaN())
			mustContain(t, strings.Join(r.Warnings, "\n"), "FAR, FRR and what follows from them are left out")
			if hinted := slices.Contains(r.Warnings, scorecards.BackwardsWarning); hinted != (c.eer == 1) {
				t.Errorf("%s against %s: hint at distances: %v", c.genuine, c.impostor, hinted)
			}
		}
	}
}

func TestScoreAtAGivenThreshold(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	r := u.scoreLists("1 1 1 0", "1 1 "+strings.Repeat("0 ", 98), "--threshold", "1").Results[0]
	mustEqualFigure(t, "FRR", r.FRR, 1./4)
	mustEqualFigure(t, "FAR", r.FAR, 1./50)
	mustEqualFigure(t, "accuracy", r.Accuracy, 0.865)
	mustEqualFigure(t, "unweighted accuracy", r.Unweighted.Accuracy, 101./104)
	mustEqualFigure(t, "unweighted F1", r.Unweighted.F1, 2./3)

	two := u.scoreLists("0 "+strings.Repeat("1 ", 49), "1 "+strings.Repeat("0 ", 99), "--threshold", "0.5").Results[1].Attempts[1]
	mustEqualFigure(t, "FAR by formula", two.FARFormula, 0.0199)
	mustEqualFigure(t, "FRR by formula", two.FRRFormula, 0.0004)
	mustEqualFigure(t, "FAR measured without ids", two.FAR, math.NaN())
}

func TestScoreDistances(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	r := u.scoreLists("1 2 3 inf", "2 4 5 6 -inf", "--distances", "--threshold", "2").Results[0]
	if want := (metrics.Counts{TrueAccepts: 2, FalseRejects: 2, FalseAccepts: 1, TrueRejects: 4}); *r.Counts != want {
		t.Errorf("counts %+v, want %+v", *r.Counts, want)
	}
	mustContain(t, strings.Join(r.Warnings, "\n"), "accepts distances of at most 2", "stored negated")
	lists := []string{"score", "--genuine", u.write("g", strings.Repeat("1\n", 299)), "--impostor", u.write("i", strings.Repeat("4\n", 299_572))}
	mustContain(t, u.exits(0, lists...).stderr, "add --distances")
	mustContain(t, u.exits(0, append(lists, "--distances")...).stdout, "threshold -2.5, which accepts distances of at most 2.5")
}

func TestScoreHintsAtDistancesOnlyIfEnoughSubjectsAgree(t *testing.T) {
	t.Parallel()
	for backwards, want := range map[int]bool{8: false, 12: true} {
		file := bobHeader
		for trial := range 12 * 50 {
			subject, score := trial%12, 1
			if subject < backwards {
				score = -1
			}
			file += fmt.Sprintf("%d,%d,%d,%d\n%[1]d,%[5]d,%[3]d,0\n", subject, subject, trial, score, (subject+2)%12)
		}
		u := newUser(t)
		r := u.scorecard(0, "score", u.write("scores.csv", file)).Results[0]
		if r.EER.Float() < 0.65 || slices.Contains(r.Warnings, scorecards.BackwardsWarning) != want {
			t.Errorf("%d of 12 subjects backwards: EER %v in %v, warnings %q", backwards, r.EER, r.EERInterval, r.Warnings)
		}
	}
}

func TestScoreProvesEN50133OnlyWithEnoughPeople(t *testing.T) {
	t.Parallel()
	flawless := func(subjects, pairs, repeats int) string {
		var file strings.Builder
		for probe := range repeats {
			for s := range subjects {
				fmt.Fprintf(&file, "%d %d p%d 1\n", s, s, probe)
			}
			for pair := range pairs {
				fmt.Fprintf(&file, "%d %d p%d 0\n", pair%subjects, (pair%subjects+1+pair/subjects)%max(subjects, 2+pairs/subjects+subjects), probe)
			}
		}
		return file.String()
	}
	for _, c := range []struct {
		subjects, pairs, repeats int
		want                     metrics.Verdict
	}{{299, 299_572, 1, metrics.Meets}, {298, 299_572, 1, metrics.Unproven}, {299, 299_571, 1, metrics.Unproven}, {60, 3540, 112, metrics.Unproven}} {
		u := newUser(t)
		en := u.scorecard(0, "score", u.write("scores", flawless(c.subjects, c.pairs, c.repeats))).Results[0].EN50133
		if en.Verdict != c.want || en.Pairs != c.pairs || en.Subjects != c.subjects {
			t.Errorf("%+v: got %+v", c, en)
		}
		if c.repeats == 1 {
			if en := u.scoreLists(strings.Repeat("1 ", c.subjects), strings.Repeat("0 ", c.pairs)).Results[0].EN50133; en.Verdict != c.want {
				t.Errorf("%+v without ids: got %+v", c, en)
			}
		}
	}
}

type scoreRow struct {
	claimed, typist, probe int
	score                  float64
}

func randomScores(seed uint64) (rows []scoreRow) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range 12 * 12 * 11 {
		row := scoreRow{i / 132, i / 11 % 12, i % 11, math.Round(10*rng.NormFloat64()) / 10}
		if row.claimed == row.typist {
			row.score += 2
		}
		rows = append(rows, row)
	}
	return rows
}

func bobCSV(rows []scoreRow) string {
	var file strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&file, "s%d,s%d,p%d,%v\n", row.claimed, row.typist, row.probe, row.score)
	}
	return bobHeader + file.String()
}

func TestScoreThresholdsGiveThePrintedCounts(t *testing.T) {
	t.Parallel()
	u, rows := newUser(t), randomScores(1)
	r := u.scorecard(0, "score", u.write("scores.csv", bobCSV(rows))).Results[0]
	accepted := map[bool]int{}
	for _, row := range rows {
		// In natural order, s10 comes after s9, so a subject's number gives its fold.
		if row.score >= r.Folds[row.claimed%2].Threshold.Float() {
			accepted[row.claimed == row.typist]++
		}
	}
	if accepted[true] != r.Counts.TrueAccepts || accepted[false] != r.Counts.FalseAccepts || r.EERInterval == nil {
		t.Errorf("accepted %v, but the scorecard has %+v and the interval %v", accepted, r.Counts, r.EERInterval)
	}
}

func TestScoreFingerprintIsOfTheTrialsAlone(t *testing.T) {
	t.Parallel()
	u, rows := newUser(t), randomScores(1)
	of := func(rows []scoreRow) *scorecards.Scorecard {
		return u.scorecard(0, "score", u.write("scores.csv", bobCSV(rows)))
	}
	first := of(rows)
	rand.New(rand.NewPCG(2, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	if mustJSON(t, of(rows)) != mustJSON(t, first) {
		t.Error("the order of the rows changed the scorecard")
	}
	if of(randomScores(3)).Dataset.Fingerprint != first.Dataset.Fingerprint {
		t.Error("other scores changed the fingerprint")
	}
	otherProbe := slices.Clone(rows)
	otherProbe[0].probe = 99
	if slices.Contains([]string{of(rows[1:]).Dataset.Fingerprint, of(otherProbe).Dataset.Fingerprint}, first.Dataset.Fingerprint) {
		t.Error("other trials have the same fingerprint")
	}
}

func mustJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := scorecards.IndentedJSON(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestScoreNamesFileLineAndCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ content, want string }{
		{bobHeader + "a,a,p,1\na,b,p,high\n", `bad:3: column "score" is not a number`},
		{bobHeader + "a,,p,1\n", `bad:2: column "probe_subject_id" is empty`},
		{bobHeader + "a,\xff,p,1\n", `bad:2: column "probe_subject_id" is not UTF-8`},
		{bobHeader, "no trials"},
		{bobHeader + "a,a,p,\na,b,p,\n", "the column of scores is empty"},
		{"bio_ref_subject_id,probe,score\na,a,1\n", "bad:1: the header lacks probe_subject_id"},
		{"score," + bobHeader + "1,a,a,p,2\n", `bad:1: there are two columns named "score"`},
		{"a a p 1\na m b p 2\n", "bad:2: the row has 5 cells"},
		{"0.5\n0.7\n", "--genuine and --impostor"},
		{"", "bad: the file is empty"},
	} {
		u := newUser(t)
		u.write("bad", c.content)
		mustContain(t, u.exits(exitBadInput, "score", "bad", "--out", "run").stderr, c.want)
		if _, err := os.Stat(u.path("run")); err == nil {
			t.Errorf("%q left a run folder", c.content)
		}
	}
	u := newUser(t)
	u.write("good", "a b 0.5\n")
	for content, want := range map[string]string{"0,5\n0,75\n1\n": "bad:1: the commas may mark decimals", "1\n2\nx\n": "bad:3: column 1 is not a number"} {
		u.write("bad", content)
		mustContain(t, u.exits(exitBadInput, "score", "--genuine", "good", "--impostor", "bad").stderr, want)
	}
	mustContain(t, u.exits(exitBadInput, "score", "--genuine", "good").stderr, "both --genuine and --impostor")
	mustContain(t, u.exits(exitBadInput, "score", "--genuine", "good", "--impostor", "good", "--out", ".").stderr, "is in use")
}

func TestScoredRunsWorkWithTheOtherCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "score", u.write("first.csv", bobCSV(randomScores(1))), "--out", "first")
	u.exits(0, "score", u.write("second.csv", bobCSV(randomScores(2))), "--label", "second", "--out", "second")
	u.scoreLists("1 2 3 -", "2 4 5", "--distances", "--out", "lists")
	u.scoreLists(".9", "", "--out", "undefined")
	mustContain(t, u.exits(0, "compare", "first", "second").stdout, "Paired interval")
	u.exits(exitNotComparable, "compare", "first", "lists")
	u.exits(0, "gate", "first", "first")
	u.exits(0, "gate", "lists", "lists")
	for _, run := range []string{"first", "lists", "undefined"} {
		u.exits(0, "verify", run)
		u.exits(0, "compare", run)
		u.exits(0, "report", run, "--out", run+".html")
	}
}
