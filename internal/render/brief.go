package render

import (
	"fmt"
	"slices"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

var briefColumns = []string{"eer", "accuracy", "f1", "fer", "fta", verdictColumn}

// Brief fits a run of the default protocols on one screen, and ends with the command that shows the rest.
// A user who chose protocols or columns gets them in full.
func Brief(card *scorecards.Scorecard, options Options) *document.Document {
	defaults := slices.EqualFunc(card.Protocols, protocols.Defaults, func(p protocols.Identity, name string) bool { return p.Name == name })
	if !defaults || options.Columns != nil {
		return Scorecard(card, options)
	}
	doc := &document.Document{}
	t := newTables(doc, card)
	t.briefRanking()
	for _, p := range card.Protocols {
		switch results, layout := Measured(card, p.Name), protocols.Named(p.Name).Layout; {
		case len(results) == 0:
		case layout.Diagonal != "":
			t.keyboardMatrix(results, layout)
		case layout.Logins:
			t.briefLogins(results)
		}
	}
	doc.List(slices.Concat(Description(card), ChosenNotes(card, briefColumns), []string{"For every figure, with intervals, give this run's folder to: keybench show RUN"}))
	return doc
}

// briefRanking has a row for each method in each case that it is ranked on.
func (t *tables) briefRanking() {
	results := byRank(t.card, func(r *scorecards.Result) bool { return r.Protocol == t.card.Ranking.Protocol })
	keys, names := []column{t.rank(), t.method()}, withInterval(briefColumns)
	if len(t.card.RankedCases(t.card.Ranking.Protocol)) > 1 {
		mean := column{title: "Mean EER", cell: func(r *scorecards.Result) string { return percent(t.places[r.Method].EER) }}
		keys, names = append(keys, mean), briefColumns
	}
	t.doc.Heading("%s", rankingTitle(t.card))
	table := t.add(results, keys, cases(results), t.named(names...))
	for i, r := range results {
		if i > 0 && r.Method == results[i-1].Method {
			clear(table.Rows[i][:len(keys)])
			table.Rows[i][1] = t.labels[r.Method]
		}
	}
}

func (t *tables) briefLogins(results []*scorecards.Result) {
	var far, frr []column
	for i, login := range results[0].Attempts {
		rate := func(name string, of func(scorecards.Login) scorecards.Figure) column {
			title := fmt.Sprintf("%s %d", name, login.K)
			return column{title: title, cell: func(r *scorecards.Result) string { return document.Points(of(r.Attempts[i]).Float()) }}
		}
		far = append(far, rate("FAR", func(l scorecards.Login) scorecards.Figure { return l.FAR }))
		frr = append(frr, rate("FRR", func(l scorecards.Login) scorecards.Figure { return l.FRR }))
	}
	t.doc.Heading("%s: FAR and FRR of logins in %%, by the number of attempts allowed", results[0].Protocol)
	t.add(results, []column{t.method()}, cases(results), far, frr)
}
