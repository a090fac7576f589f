package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

func TestScoreSharedCases(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(shared(t, "cases/cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name, Folder string
		Command      []string
		EER          float64
	}
	if err := json.Unmarshal(text, &cases); err != nil {
		t.Fatal(err)
	}
	u, tried := &user{t: t, dir: shared(t, "cases/scores")}, 0
	for _, c := range cases {
		if c.Folder == "scores" {
			tried++
			mustEqualFigure(t, c.Name, u.scorecard(0, append(c.Command, "--out", t.TempDir())...).Results[0].EER, c.EER)
		}
	}
	if tried == 0 {
		t.Error("no case is of a score file")
	}
}

func TestScoreReadsLabelsFromAPipe(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/stdin"); err != nil {
		t.Skip("this system has no /dev/stdin")
	}
	for input, want := range map[string]string{"1 0.9\n0 0.1\n": "column 1 is read as the label", "1 0.9\n0 0.1\n0 0.2\n1 x\n": "/dev/stdin:4: column 2 is not a number"} {
		cmd := newUser(t).command("score", "/dev/stdin")
		cmd.Stdin = strings.NewReader(input)
		output, _ := cmd.CombinedOutput() // the output tells how it ended
		mustContain(t, string(output), want)
	}
}

func TestMarksOutlastExportsAndEdits(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "run", "--source", smallData, "--method", "keys-only", "--out", "run")
	exported := u.exits(0, "export", "run").stdout
	for name, content := range map[string]string{
		"whole":      exported,
		"semicolons": strings.ReplaceAll(exported, ",", ";"),
		"cut":        exported[:strings.IndexByte(exported, '\n')] + exported[len(exported)/2+strings.IndexByte(exported[len(exported)/2:], '\n'):],
		"labels":     "label,score,keybench_marks\n1,0.9,unranked: control\n0,0.1,\n",
	} {
		u.exits(0, "score", u.write(name+".csv", content), "--out", name)
		card := u.scorecard(0, "score", u.write(name+"-again.csv", u.exits(0, "export", name).stdout))
		marks := strings.Join(scorecards.MarkNames(card.Marks("scores")), "; ")
		if place := card.Ranking.Methods[0]; place.Rank != 0 || marks != "self-reported; control" {
			t.Errorf("%s: the place is %+v, with the marks %q", name, place, marks)
		}
	}
}
