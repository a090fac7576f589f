package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

// scoreByHolds is an entrant's own program: the distance between the mean holds of an attempt and of the enrollment.
func scoreByHolds(t *testing.T, attempts, trials string) string {
	holds := map[string][]float64{}
	for _, row := range csvRows(t, attempts) {
		press, _ := strconv.ParseFloat(row["press_ms"], 64)
		release, _ := strconv.ParseFloat(row["release_ms"], 64)
		key := map[string]string{"enroll": row["subject"] + "," + row["keyboard"], "probe": row["number"]}[row["role"]]
		holds[key] = append(holds[key], release-press)
	}
	mean := func(key string) (mean float64) {
		for _, hold := range holds[key] {
			mean += hold / float64(len(holds[key]))
		}
		return mean
	}
	var scores strings.Builder
	scores.WriteString("claimed,attempt,score\n")
	for _, row := range slices.Backward(csvRows(t, trials)) {
		fmt.Fprintf(&scores, "%s,%s,%v\n", row["claimed"], row["number"], math.Abs(mean(row["number"])-mean(row["claimed"]+","+row["keyboard"])))
	}
	return scores.String()
}

func TestAFileOfScoresJoinsTheBoard(t *testing.T) {
	t.Parallel()
	u, source := newUser(t), "abm,subjects=10,keystrokes=200"
	u.exits(0, "data", "export", "--source", source, "--out", "attempts.csv", "--trials", "trials.csv")
	scores := scoreByHolds(t, u.read("attempts.csv"), u.read("trials.csv"))
	u.write("holds.csv", scores)
	line := "--source " + source + " --method manhattan --seed 1 --seed 2 --out study --scores holds.csv,distances=true"
	cell := u.study(0, line).cell(t, "holds", 0)
	if !slices.Contains(scorecards.MarkNames(cell.Marks), "self-reported") || !cell.Rank.Defined() || !(cell.EER.Float() < 0.4) || cell.Interval == nil {
		t.Errorf("%+v", cell)
	}
	u.exits(0, "verify", "study")
	u.study(0, line).made(t, 0)

	rows := strings.SplitAfter(scores, "\n")
	for want, text := range map[string]string{
		"lacks 1 of the trials":                      strings.Join(slices.Delete(slices.Clone(rows), 5, 6), ""),
		"holds.csv:3: attempt":                       rows[0] + rows[1] + rows[1],
		`holds.csv:2: the data has no subject "who"`: rows[0] + "who,1,1\n",
		`holds.csv:2: attempt "0" is not tried`:      rows[0] + strings.Split(rows[1], ",")[0] + ",0,1\n",
		"there is no score":                          u.read("trials.csv"),
	} {
		u.write("holds.csv", text)
		mustContain(t, u.exits(exitBadInput, strings.Fields("study "+line)...).stderr, want)
	}
}

func TestARunsExportIsPairedWithItsMethod(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "run", "--source", studyText, "--method", "svm-rbf", "--protocol", "same-keyboard", "--out", "run")
	u.exits(0, "export", "run", "--out", "theirs.csv")
	s := u.study(0, "--source "+studyText+" --method svm-rbf --scores theirs.csv --out study")
	if own, theirs := s.cell(t, "svm-rbf", 0), s.cell(t, "theirs", 0); own.EER != theirs.EER || *own.Interval != *theirs.Interval {
		t.Errorf("%+v and %+v", own, theirs)
	}
	if pair := s.Pairs[0]; pair.Separated || pair.Interval[1]-pair.Interval[0] > 0.01 {
		t.Errorf("the same scores are not paired: %+v", pair.Interval)
	}
}
