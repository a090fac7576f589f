package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/datasets"
)

// splitTyping writes all.csv with ten subjects of 16 sentences each. For each name it writes NAME.txt,
// which lists the subjects in a range, and NAME.csv with their typing.
func splitTyping(u *user, ranges map[string][2]int) {
	u.exits(0, "data", "export", "--source", "abm,subjects=10,sessions=2,samples=8,keystrokes=30,keyboards=laptop", "--out", "all.csv")
	rows := slices.Collect(strings.Lines(u.read("all.csv")))
	subjectOf := func(row string) string { return strings.Split(row, ",")[0] }
	var subjects []string
	for _, row := range rows[1:] {
		subjects = slices.Compact(append(subjects, subjectOf(row)))
	}
	for name, r := range ranges {
		listed := subjects[r[0]:r[1]]
		u.write(name+".txt", strings.Join(listed, "\n"))
		own := slices.DeleteFunc(slices.Clone(rows[1:]), func(row string) bool { return !slices.Contains(listed, subjectOf(row)) })
		u.write(name+".csv", rows[0]+strings.Join(own, ""))
	}
}

func commandLine(format string, args ...any) []string {
	return strings.Fields(fmt.Sprintf(format, args...))
}

func TestListedSubjectsAreAsAFileOfTheirOwn(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	splitTyping(u, map[string][2]int{"some": {3, 8}})
	own := u.scorecard(0, commandLine("run --data some.csv --method svm-rbf")...)
	listed := u.scorecard(0, commandLine("run --data all.csv --subjects some.txt --method svm-rbf")...)
	if want := []datasets.Note{{What: "subjects that --subjects does not list", Count: 5, Dropped: true}}; !slices.Equal(listed.Dataset.Notes, want) {
		t.Errorf("the notes are %v", listed.Dataset.Notes)
	}
	listed.Dataset.Notes = nil
	a, _ := own.JSON()
	if b, _ := listed.JSON(); string(a) != string(b) {
		t.Errorf("got %s\nwant %s", b, a)
	}
	u.write("wrong.txt", u.read("some.txt")+"\nnobody")
	mustContain(t, u.exits(exitBadInput, commandLine("run --data all.csv --subjects wrong.txt")...).stderr, `wrong.txt:6: the data has no subject "nobody"`)
}

func TestTrainingDataIsTheBackgroundLessTheTestedSubjects(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	splitTyping(u, map[string][2]int{"train": {0, 5}, "test": {5, 10}})
	const method = "--method svm-rbf --protocol typenet "
	// Of all ten, typenet tests the last five and trains on the others.
	standard := u.scorecard(0, commandLine("run --data all.csv "+method)...)
	apart := u.scorecard(0, commandLine("run --data test.csv --train-data train.csv --out apart "+method)...)
	for _, shard := range []string{"1/2", "2/2"} {
		u.exits(0, commandLine("run --data all.csv --subjects test.txt --train-data all.csv --out whole --shard %s %s --protocol same-keyboard", shard, method)...)
	}
	whole := u.scorecard(0, commandLine("run --resume --out whole")...)
	for i, want := range standard.Results {
		if a, b := apart.Results[i], whole.Results[i]; !reflect.DeepEqual(a.SubjectEERMean, want.SubjectEERMean) || a.EER != want.EER || b.EER != want.EER {
			t.Errorf("G = %s: the EERs are %v and %v, want %v", want.Variant, a.EER, b.EER, want.EER)
		}
	}
	if !apart.Custom || len(apart.CustomSettings.TrainData) != 64 || resultOf(t, whole, "svm-rbf", "same-keyboard").Models > 1 {
		t.Errorf("got %+v", apart.CustomSettings)
	}
	mustContain(t, u.exits(0, "show", "whole").stdout, "whose recordings are in the tested data: 5")
	mustContain(t, u.exits(3, "compare", "apart", "whole").stderr, "--train-data differs")
	mustContain(t, u.exits(exitBadInput, commandLine("run --resume --out whole --train-data train.csv")...).stderr, "training data")
	mustContain(t, u.exits(exitBadInput, commandLine("run --data all.csv --train-data train.csv")...).stderr, "all its subjects are in the tested data")
}

func TestTrainingDataOfTheTestedPeoplesOtherSessionsIsLeftOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const typing = "data export --source abm,subjects=20,sessions=2,samples=8,keystrokes=30,keyboards=laptop,seed=%d --out %s"
	u.exits(0, commandLine(typing, 1, "all.csv")...)
	u.exits(0, commandLine(typing, 2, "strangers.csv")...)
	rows := slices.Collect(strings.Lines(u.read("all.csv")))
	session, files := slices.Index(strings.Split(rows[0], ","), "session"), map[bool]string{true: rows[0], false: rows[0]}
	var subjects []string
	for _, row := range rows[1:] {
		cells := strings.Split(row, ",")
		files[cells[session] == strings.Split(rows[1], ",")[session]] += row
		subjects = slices.Compact(append(subjects, cells[0]))
	}
	u.write("first.csv", files[true])
	u.write("second.csv", files[false])
	u.write("tested.txt", strings.Join(subjects[:15], "\n"))
	const run = "run --method manhattan --data second.csv --train-data "
	mustContain(t, u.exits(exitBadInput, commandLine(run+"first.csv")...).stderr, "split by session")
	mustContain(t, u.exits(0, commandLine(run+"strangers.csv")...).stdout, "other people: 20")
	some := u.exits(0, commandLine(run+"first.csv --subjects tested.txt")...)
	if mustContain(t, some.stdout, "id and rhythm: 15", "subjects of --train-data: 5"); strings.Contains(some.stderr, "does not list") {
		t.Errorf("it warns of what was asked for:\n%s", some.stderr)
	}
}
