package render

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// widestMatrix is the most keyboards that fit side by side.
const widestMatrix = 7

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

// byRank selects results, by method in the order of the ranking.
func byRank(card *scorecards.Scorecard, keep func(*scorecards.Result) bool) []*scorecards.Result {
	results := card.Select(keep)
	slices.SortStableFunc(results, card.Ranking.Compare)
	return results
}

// Measured returns a protocol's results that have figures, by method in the order of the ranking.
func Measured(card *scorecards.Scorecard, protocol string) []*scorecards.Result {
	return byRank(card, func(r *scorecards.Result) bool { return r.Protocol == protocol && r.Status == scorecards.OK })
}

// Protocol adds the tables of one protocol, if it has any figures.
func Protocol(doc *document.Document, card *scorecards.Scorecard, protocol string) {
	t, results := newTables(doc, card), Measured(card, protocol)
	if layout := protocols.Named(protocol).Layout; layout.Diagonal != "" && len(results) > 0 {
		if len(card.Dataset.Keyboards) <= widestMatrix {
			t.keyboardMatrix(results, layout)
		}
		t.keyboardPairs(results, layout)
		return
	}
	for len(results) > 0 {
		keyboard := results[0].EnrollKeyboard
		elsewhere := func(r *scorecards.Result) bool { return r.EnrollKeyboard != keyboard }
		t.onKeyboard(join(", ", protocol, keyboard), slices.DeleteFunc(slices.Clone(results), elsewhere))
		results = slices.DeleteFunc(results, func(r *scorecards.Result) bool { return !elsewhere(r) })
	}
}

func (t *tables) onKeyboard(name string, results []*scorecards.Result) {
	protocol := protocols.Named(results[0].Protocol)
	layout, keys := protocol.Layout, []column{t.method()}
	if counts := results[0].Trials; layout.Full() {
		t.doc.Heading("%s: %s genuine and %s impostor trials", name, document.Count(counts.Genuine), document.Count(counts.Impostor))
		t.add(results, keys, t.named(withInterval(firstMetrics)...), t.named(verdictColumn))
		t.add(results, keys, t.named(otherMetrics(results)...))
		return
	}
	t.doc.Heading("%s: %s", name, layout.Caption)
	if layout.Logins {
		t.logins(results)
		return
	}
	if layout.Variant != "" {
		keys = append(keys, column{title: layout.Variant, cell: func(r *scorecards.Result) string { return r.Variant }})
	}
	columns := t.named(withInterval(layout.Columns)...)
	for _, figure := range protocol.Figures {
		columns = append(columns, t.named(figure.Name)...)
	}
	t.add(results, keys, columns)
}

func (t *tables) logins(results []*scorecards.Result) {
	table := t.doc.Table("Method", "k", "FAR", "FAR if independent", "FRR", "FRR if independent")
	for _, r := range results {
		for _, login := range r.Attempts {
			table.Add(t.labels[r.Method], strconv.Itoa(login.K), percent(login.FAR), percent(login.FARFormula), percent(login.FRR), percent(login.FRRFormula))
		}
	}
}

// keyboardMatrix has the layout's other protocol on its diagonal, if that was run.
func (t *tables) keyboardMatrix(results []*scorecards.Result, layout protocols.Layout) {
	keyboards := t.card.Dataset.Keyboards
	t.doc.Heading("%s: EER, with %s on the diagonal", results[0].Protocol, layout.Diagonal)
	table := t.doc.Table("Method", "Enrolled on")
	for _, keyboard := range keyboards {
		table.Header = append(table.Header, fmt.Sprintf("Probed on %s", keyboardName(keyboard)))
	}
	for _, first := range slices.CompactFunc(slices.Clone(results), func(a, b *scorecards.Result) bool { return a.Method == b.Method }) {
		for _, enrolled := range keyboards {
			row := []string{t.labels[first.Method], keyboardName(enrolled)}
			for _, probed := range keyboards {
				row = append(row, percent(MatrixEER(t.card, first, enrolled, probed)))
			}
			table.Add(row...)
		}
	}
}

func (t *tables) keyboardPairs(results []*scorecards.Result, layout protocols.Layout) {
	t.doc.Heading("%s: %s", results[0].Protocol, layout.Caption)
	pair := column{title: "Keyboards", cell: func(r *scorecards.Result) string { return Where(r.Case) }}
	t.add(results, []column{t.method(), pair}, t.named(withInterval(layout.Columns)...))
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
