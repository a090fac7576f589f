package main

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
)

// csvRows gives each row's cells by the names of their columns.
func csvRows(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestChosenColumnsOverSeeds(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "data", "export", "--source", smallData, "--out", "typing.csv")
	run := []string{"run", "--data", "typing.csv", "--method", "random-forest,trees=3", "--method", "manhattan", "--method", "clock-only", "--out"}
	f1 := func(dir, seed string) float64 {
		return resultOf(t, u.scorecard(0, append(run, dir, "--seed", seed)...), "random-forest", "same-keyboard").F1.Float()
	}
	mean := (f1("one", "1") + f1("two", "2")) / 2
	table := u.exits(0, "compare", "one", "two", "--columns", "f1,eer", "--format", "latex").stdout
	mustContain(t, table, `Rank & Method & F1 & EER \\`, document.Points(mean)+` $\pm$ `, `\caption{Results under same-keyboard (typing)}`, `clock-only$^\dagger$: unranked: control.`)
	if strings.Count(table, `\begin{table}`) != 1 || strings.Count(table, `\textbf`) != 2 {
		t.Errorf("want one table with a best in each column:\n%s", table)
	}
	mustContain(t, u.exits(exitBadInput, append(run, "three", "--columns", "eer,accurcy")...).stderr, `did you mean "accuracy"`)

	for command, seed := range map[string]string{"show two": "2", "compare one two": "1 2"} {
		for _, row := range csvRows(t, u.exits(0, append(strings.Fields(command), "--format", "csv")...).stdout) {
			forest := row["method"] == "random-forest"
			if row["dataset"] != "typing" || forest && (row["seed"] != seed || !strings.Contains(row["parameters"], "trees=3")) || (row["marks"] == "control") != (row["method"] == "clock-only") {
				t.Errorf("%s: %v", command, row)
			}
		}
	}
}

func TestAMarkedLabelHasASignInEveryTable(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	brief := u.exits(0, "run", "--source", twoKeyboards, "--method", "manhattan", "--method", "clock-only", "--out", "run").stdout
	for _, text := range []string{brief, u.exits(0, "show", "run").stdout, u.exits(0, "compare", "run", "--format", "markdown").stdout} {
		mustContain(t, text, "unranked: control")
		for line := range strings.Lines(text) {
			if strings.Contains(line, "clock-only") && strings.Contains(line, "%") && !strings.Contains(line, "clock-only †") {
				t.Errorf("no sign in %s", line)
			}
		}
	}
}
