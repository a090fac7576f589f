package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// widestMatrix is the most keyboards that fit side by side.
const widestMatrix = 7

// column is one figure of a result.
type column struct {
	title string
	cell  func(*scorecards.Result) string
}

// Spell writes a value of a metric.
func Spell(m scorecards.Metric, value scorecards.Figure) string {
	if m.Count {
		return strings.TrimSuffix(document.Number(value.Float(), 2), ".00")
	}
	return percent(value)
}

// columnsOf has one for each of the named metrics, and the EER's interval after it.
func columnsOf(names ...string) (columns []column) {
	for _, name := range names {
		m, _ := scorecards.MetricNamed(name)
		columns = append(columns, column{m.Title, func(r *scorecards.Result) string {
			if !m.Resolved(r) {
				return Spell(m, m.Of(r)) + unresolvedSign
			}
			return Spell(m, m.Of(r))
		}})
		if name == "eer" {
			columns = append(columns, column{"95% interval", func(r *scorecards.Result) string { return document.Interval(r.EERInterval) }})
		}
	}
	return columns
}

var verdictColumn = column{"EN-50133", func(r *scorecards.Result) string {
	if r.EN50133 == nil {
		return document.Undefined
	}
	return string(r.EN50133.Verdict)
}}

// firstMetrics lead a protocol that is shown in full. A second table has all others.
var firstMetrics = []string{"eer", "far", "frr", "fer", "fta", "subject_eer_mean"}

func otherMetrics(results []*scorecards.Result) (names []string) {
	for _, m := range scorecards.Metrics {
		adds := func(r *scorecards.Result) bool { _, kept := r.More[m.Name]; return m.Of(r) != r.EER && kept }
		if !m.Minor && m.Protocol == "" && !slices.Contains(firstMetrics, m.Name) && (m.Name != "eer_scored" || slices.ContainsFunc(results, adds)) {
			names = append(names, m.Name)
		}
	}
	return names
}

// Measured returns a protocol's results that have figures, by method in the order of the ranking.
func Measured(card *scorecards.Scorecard, protocol string) []*scorecards.Result {
	results := card.Select(func(r *scorecards.Result) bool { return r.Protocol == protocol && r.Status == scorecards.OK })
	slices.SortStableFunc(results, card.Ranking.Compare)
	return results
}

// Protocol adds the tables of one protocol, if it has any figures.
func Protocol(doc *document.Document, card *scorecards.Scorecard, protocol string) {
	results := Measured(card, protocol)
	if layout := protocols.Named(protocol).Layout; layout.Diagonal != "" && len(results) > 0 {
		keyboardMatrix(doc, card, results, layout)
		return
	}
	for len(results) > 0 {
		keyboard := results[0].EnrollKeyboard
		elsewhere := func(r *scorecards.Result) bool { return r.EnrollKeyboard != keyboard }
		onKeyboard(doc, join(", ", protocol, keyboard), slices.DeleteFunc(slices.Clone(results), elsewhere))
		results = slices.DeleteFunc(results, func(r *scorecards.Result) bool { return !elsewhere(r) })
	}
}

func onKeyboard(doc *document.Document, name string, results []*scorecards.Result) {
	protocol := protocols.Named(results[0].Protocol)
	layout := protocol.Layout
	if counts := results[0].Trials; layout.Full() {
		doc.Heading("%s: %s genuine and %s impostor trials", name, document.Count(counts.Genuine), document.Count(counts.Impostor))
		tabulate(doc, results, append(columnsOf(firstMetrics...), verdictColumn))
		tabulate(doc, results, columnsOf(otherMetrics(results)...))
		return
	}
	doc.Heading("%s: %s", name, layout.Caption)
	if layout.Logins {
		logins(doc, results)
		return
	}
	var columns []column
	if layout.Variant != "" {
		columns = append(columns, column{layout.Variant, func(r *scorecards.Result) string { return r.Variant }})
	}
	columns = append(columns, columnsOf(layout.Columns...)...)
	for _, figure := range protocol.Figures {
		columns = append(columns, columnsOf(figure.Name)...)
	}
	tabulate(doc, results, columns)
}

func tabulate(doc *document.Document, results []*scorecards.Result, columns []column) {
	table := doc.Table("Method")
	for _, c := range columns {
		table.Header = append(table.Header, c.title)
	}
	for _, r := range results {
		row := []string{Label(r)}
		for _, c := range columns {
			row = append(row, c.cell(r))
		}
		table.Add(row...)
	}
}

func logins(doc *document.Document, results []*scorecards.Result) {
	table := doc.Table("Method", "k", "FAR", "1-(1-FAR)^k", "FRR", "FRR^k")
	for _, r := range results {
		for _, login := range r.Attempts {
			table.Add(Label(r), strconv.Itoa(login.K), percent(login.FAR), percent(login.FARFormula), percent(login.FRR), percent(login.FRRFormula))
		}
	}
}

// keyboardMatrix has the layout's other protocol on its diagonal, if that was run.
func keyboardMatrix(doc *document.Document, card *scorecards.Scorecard, results []*scorecards.Result, layout protocols.Layout) {
	protocol, keyboards := results[0].Protocol, card.Dataset.Keyboards
	if len(keyboards) <= widestMatrix {
		doc.Heading("%s: EER, with %s on the diagonal", protocol, layout.Diagonal)
		table := doc.Table("Method", "Enrolled on")
		for _, keyboard := range keyboards {
			table.Header = append(table.Header, fmt.Sprintf("Probed on %s", keyboardName(keyboard)))
		}
		for _, first := range slices.CompactFunc(slices.Clone(results), func(a, b *scorecards.Result) bool { return a.Method == b.Method }) {
			for _, enrolled := range keyboards {
				row := []string{Label(first), keyboardName(enrolled)}
				for _, probed := range keyboards {
					row = append(row, percent(MatrixEER(card, first, enrolled, probed)))
				}
				table.Add(row...)
			}
		}
	}
	doc.Heading("%s: %s", protocol, layout.Caption)
	keyboardPair := column{"Keyboards", func(r *scorecards.Result) string { return Where(r.Case) }}
	tabulate(doc, results, append([]column{keyboardPair}, columnsOf(layout.Columns...)...))
}

// MatrixEER is one cell of the keyboard matrix that a result belongs to.
func MatrixEER(card *scorecards.Scorecard, of *scorecards.Result, enrolled, probed string) scorecards.Figure {
	want := scorecards.Case{Protocol: of.Protocol, EnrollKeyboard: enrolled, ProbeKeyboard: probed}
	if enrolled == probed {
		want.Protocol = protocols.Named(of.Protocol).Layout.Diagonal
	}
	if found := card.Select(func(r *scorecards.Result) bool { return r.Method == of.Method && r.Case == want }); len(found) > 0 {
		return found[0].EER
	}
	return scorecards.Figure{}
}
