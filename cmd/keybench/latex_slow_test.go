//go:build slow

package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

var latexFault = regexp.MustCompile(`(?m)^(!|Overfull|Missing character|LaTeX Warning: (Float too large|Label .* multiply)).*(\n.*)?`)

// latexFaults compiles a paper that loads no package.
func latexFaults(t *testing.T, mode, body string) []string {
	t.Helper()
	if _, err := exec.LookPath("pdflatex"); err != nil {
		missingTool(t, "pdflatex")
	}
	u := newUser(t)
	u.write("paper.tex", `\documentclass[`+mode+"]{IEEEtran}\n\\begin{document}\nText.\n"+body+"\\end{document}\n")
	cmd := exec.Command("pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "paper.tex")
	cmd.Dir = u.dir
	output, err := cmd.CombinedOutput()
	faults := latexFault.FindAllString(u.read("paper.log"), 5)
	if err != nil && faults == nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return faults
}

func mustFitIEEEtran(t *testing.T, body string) {
	t.Helper()
	for _, mode := range []string{"conference", "journal"} {
		if faults := latexFaults(t, mode, body); faults != nil {
			t.Errorf("%s:\n%s", mode, strings.Join(faults, "\n"))
		}
	}
}

func asLaTeX(t *testing.T, doc *document.Document) string {
	t.Helper()
	var out strings.Builder
	if err := doc.Write(&out, document.LaTeX); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestLaTeXFaultsAreSeen(t *testing.T) {
	t.Parallel()
	faults := latexFaults(t, "conference", `\begin{table}\centering\rule{260pt}{700pt}\end{table}\unknown`)
	mustContain(t, strings.Join(faults, "\n"), "Overfull", "Float too large", "Undefined control sequence")
}

func TestLaTeXOfRunsFitsIEEEtran(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	awkwardRun(u)
	u.exits(0, "run", "--source", twoKeyboards, "--out", "usual")
	for _, command := range []string{"show run", "compare run", "show usual", "compare usual", "show usual --columns eer,far,frr"} {
		mustFitIEEEtran(t, u.exits(0, append(strings.Fields(command), "--format", "latex")...).stdout)
	}
}

func TestLaTeXOfAnyNamesFitsIEEEtran(t *testing.T) {
	t.Parallel()
	pieces := append(strings.Split(`aW-_1 \{}%&#$~^<>|[]*'"@+=?éßñνΔ漢þ…`+"`", ""), "WWWWWWWW", "mmmmmmmm", "ZZZZZZZZ", "--", "\n", "100.00%", "-0.31")
	random := rand.New(rand.NewPCG(1, 1))
	names := func(n int) (names []string) {
		for range n {
			name := "x"
			for range random.IntN(1 + random.IntN(40)) {
				name += pieces[random.IntN(len(pieces))]
			}
			names = append(names, name)
		}
		return names
	}
	doc := &document.Document{Footnotes: []document.Footnote{{Text: strings.Join(names(3), "")}}}
	for range 60 {
		doc.Heading("%s", names(1)[0])
		doc.Paragraph("%s", names(1)[0])
		table := doc.Table(names(1 + random.IntN(9))...)
		for range 1 + random.IntN(8) {
			table.Add(names(len(table.Header))...)
		}
	}
	mustFitIEEEtran(t, asLaTeX(t, doc))
}

func TestLaTeXOfALargeBoardFitsIEEEtran(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	var datasets []compare.StudyDataset
	for name := range strings.FieldsSeq("cmu aalto aalto-1200 bb-mas dillon-2025 greyc-nislab meu-mobile mobikey monaco-free-text monaco-keypad monaco-mobile") {
		d := compare.StudyDataset{Name: name, Outline: &scorecards.Outline{}}
		for i := range 30 * 3 {
			method := scorecards.Method{Label: fmt.Sprint("method-", i/3, strings.Repeat("-longer", i/3%10/7*4)), SelfReported: i/3%7 == 0}
			result := scorecards.Result{Case: scorecards.Case{Protocol: protocols.Default}, Status: scorecards.OK}
			result.EER = scorecards.Of(random.Float64() / 2)
			d.Samples = append(d.Samples, &compare.Sample{Method: method, Results: []scorecards.Result{result}, EER: result.EER})
		}
		datasets = append(datasets, d)
	}
	board := compare.NewBoard(protocols.Identity{Name: protocols.Default}, datasets)
	for environment, columns := range map[string][]string{`\begin{table*}`: nil, `\begin{table}`: {"cmu", "monaco-keypad"}} {
		doc, err := standings.Board{Board: board}.Document(columns...)
		if err != nil {
			t.Fatal(err)
		}
		body := asLaTeX(t, doc)
		mustContain(t, body, environment, `\textbf{`, `$\pm$`, "self-reported")
		mustFitIEEEtran(t, body)
	}
}
