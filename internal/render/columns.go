package render

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// The columns that are not metrics.
const (
	intervalColumn = "eer_interval"
	verdictColumn  = "en50133"
)

// ColumnNames lists those that a user can choose.
func ColumnNames() []string {
	var names []string
	for _, m := range scorecards.Metrics {
		names = append(names, m.Name)
	}
	return append(names, intervalColumn, verdictColumn)
}

// MainColumns are a protocol's own, or else those of the brief scorecard with the error rates.
func MainColumns(protocol string) []string {
	p := protocols.Named(protocol)
	names := slices.Clone(p.Layout.Columns)
	for _, figure := range p.Figures {
		names = append(names, figure.Name)
	}
	if len(names) == 0 {
		names = slices.Insert(slices.Clone(briefColumns), 1, "far", "frr")
	}
	return withInterval(names)
}

// column is one figure of a result.
type column struct {
	title string
	cell  func(*scorecards.Result) string
	// loss, if set, is lowest for the best result.
	loss func(*scorecards.Result) float64
}

// tables adds tables of one scorecard's results to a document.
type tables struct {
	doc    *document.Document
	card   *scorecards.Scorecard
	labels map[string]string
	places map[string]scorecards.Place
	// seeds gives a result under each seed.
	seeds func(*scorecards.Result) []*scorecards.Result
}

func newTables(doc *document.Document, card *scorecards.Scorecard) *tables {
	t := &tables{doc, card, Labels(card), map[string]scorecards.Place{}, func(r *scorecards.Result) []*scorecards.Result { return []*scorecards.Result{r} }}
	for _, place := range card.Ranking.Methods {
		t.places[place.Method] = place
	}
	return t
}

// Spell writes a value of a metric.
func Spell(m scorecards.Metric, value scorecards.Figure) string {
	if m.Count {
		return strings.TrimSuffix(document.Number(value.Float(), 2), ".00")
	}
	return percent(value)
}

// Rank spells a place, which is 0 for the unranked.
func Rank(rank int) string {
	if rank == 0 {
		return "-"
	}
	return strconv.Itoa(rank)
}

func (t *tables) method() column {
	return column{title: "Method", cell: func(r *scorecards.Result) string { return t.labels[r.Method] }}
}

func (t *tables) rank() column {
	return column{title: "Rank", cell: func(r *scorecards.Result) string { return Rank(t.places[r.Method].Rank) }}
}

// cases has a column that tells the results' cases apart, if they have several.
func cases(results []*scorecards.Result) []column {
	found := scorecards.Distinct(results, func(r *scorecards.Result) scorecards.Case { return r.Case })
	if len(found) < 2 {
		return nil
	}
	title := "Keyboard"
	if found[0].Variant != "" {
		title = protocols.Named(found[0].Protocol).Layout.Variant
	}
	if found[0].Variant != "" && found[0].EnrollKeyboard != "" {
		title = "Keyboard, " + title
	}
	return []column{{title: title, cell: func(r *scorecards.Result) string { return Where(r.Case) }}}
}

// named has a column for each of the [ColumnNames] given.
func (t *tables) named(names ...string) (columns []column) {
	for _, name := range names {
		switch m, _ := scorecards.MetricNamed(name); name {
		case intervalColumn:
			columns = append(columns, column{title: "95% interval", cell: t.interval})
		case verdictColumn:
			columns = append(columns, column{title: "EN-50133", cell: t.verdicts})
		default:
			columns = append(columns, t.metric(m))
		}
	}
	return columns
}

// withInterval puts the EER's interval after it.
func withInterval(names []string) []string {
	if i := slices.Index(names, "eer"); i >= 0 {
		return slices.Insert(slices.Clone(names), i+1, intervalColumn)
	}
	return names
}

// interval is the result's own where it stands for several seeds, since no single run's covers them.
func (t *tables) interval(r *scorecards.Result) string {
	if seeds := t.seeds(r); len(seeds) == 1 {
		r = seeds[0]
	}
	return document.Interval(r.EERInterval)
}

func (t *tables) verdicts(r *scorecards.Result) string {
	return strings.Join(scorecards.Distinct(t.seeds(r), func(r *scorecards.Result) string {
		if r.EN50133 == nil {
			return document.Undefined
		}
		return string(r.EN50133.Verdict)
	}), " or ")
}

func (t *tables) metric(m scorecards.Metric) column {
	overSeeds := func(r *scorecards.Result) (mean, sd float64) {
		var values []float64
		for _, r := range t.seeds(r) {
			values = append(values, m.Of(r).Float())
		}
		return stat.MeanStdDev(values, nil)
	}
	cell := func(r *scorecards.Result) string {
		if r.Status == scorecards.Failed {
			return document.Failed
		}
		mean, sd := overSeeds(r)
		text := document.MeanAndSD(Spell(m, scorecards.Of(mean)), Spell(m, scorecards.Of(sd)))
		if !m.Resolved(t.seeds(r)[0]) {
			text += unresolvedSign
		}
		return text
	}
	loss := func(r *scorecards.Result) float64 {
		mean, _ := overSeeds(r)
		if m.HigherIsBetter {
			return -mean
		}
		return mean
	}
	return column{m.Title, cell, loss}
}

// add makes a table with a row for each result, and marks the best of the ranked methods in each case.
func (t *tables) add(results []*scorecards.Result, groups ...[]column) *document.Table {
	table, columns := t.doc.Table(), slices.Concat(groups...)
	for _, r := range results {
		var row []string
		for _, c := range columns {
			row = append(row, c.cell(r))
		}
		table.Add(row...)
	}
	for i, c := range columns {
		if table.Header = append(table.Header, c.title); c.loss == nil {
			continue
		}
		losses := map[scorecards.Case]map[int]float64{}
		for row, r := range results {
			if loss := c.loss(r); t.places[r.Method].Rank > 0 && !math.IsNaN(loss) {
				if losses[r.Case] == nil {
					losses[r.Case] = map[int]float64{}
				}
				losses[r.Case][row] = loss
			}
		}
		for _, rows := range losses {
			table.MarkLowest(i, rows)
		}
	}
	return table
}

// Chosen adds a table with the named columns for each protocol that has a figure for them. If the scorecard's results
// stand for several seeds, then seeds gives a result under each, and a metric is their mean and SD.
func Chosen(doc *document.Document, card *scorecards.Scorecard, names []string, seeds func(*scorecards.Result) []*scorecards.Result) {
	t := newTables(doc, card)
	if seeds != nil {
		t.seeds = seeds
	}
	columns := t.named(names...)
	for _, p := range card.Protocols {
		results := byRank(card, func(r *scorecards.Result) bool { return r.Protocol == p.Name && r.Status != scorecards.NotApplicable })
		keys := []column{t.method()}
		if p.Name == card.Ranking.Protocol {
			keys = []column{t.rank(), t.method()}
		} else if protocols.Named(p.Name).Layout.Logins || !slices.ContainsFunc(results, func(r *scorecards.Result) bool {
			return r.Status == scorecards.OK && slices.ContainsFunc(columns, func(c column) bool { return c.cell(r) != document.Undefined })
		}) {
			continue
		}
		doc.Heading("Results under %s", p.Name)
		t.add(results, keys, cases(results), columns)
	}
}
