package standings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// Comparison lays out that of some runs, or of one dataset of a study.
type Comparison struct{ *compare.Comparison }

func (c Comparison) newDocument(dataset string) *document.Document {
	dataset = cmp.Or(dataset, c.Dataset.Source)
	doc := &document.Document{Data: c.Comparison, Records: c.records(dataset), Subject: dataset, Footnotes: render.Footnotes(c.Card())}
	if c.seeds() > 1 {
		doc.Footnotes = slices.Insert(doc.Footnotes, 0, overSeedsNote(c.seeds()))
	}
	return doc
}

// AllSeeds lists those of the runs, each once and in order.
func (c Comparison) AllSeeds() (seeds []uint64) {
	for _, s := range c.Methods {
		seeds = append(seeds, s.Seeds...)
	}
	return slices.Compact(slices.Sorted(slices.Values(seeds)))
}

// seeds is the most that any method has.
func (c Comparison) seeds() (most int) {
	for _, s := range c.Methods {
		most = max(most, len(s.Seeds))
	}
	return most
}

func overSeedsNote(most int) document.Footnote {
	return document.Footnote{Sign: "±", Text: fmt.Sprintf("A figure with ± is the mean and standard deviation over up to %d seeds.", most)}
}

// Document lays the comparison out, for every format. The dataset's name may be left out.
func (c Comparison) Document(dataset string) *document.Document {
	doc := c.newDocument(dataset)
	c.AddRanking(doc)
	doc.List(c.Findings)
	render.About(doc, c.Card(), c.AllSeeds()...)
	addDifferences(doc, "Differences in EER", c.BoardPairs(), render.Labels(c.Card()))
	render.AddNotes(doc, c.Notes)
	return doc
}

// ChosenDocument has one table, with some of [render.ColumnNames]. The runs are those that were compared.
func (c Comparison) ChosenDocument(dataset string, runs []compare.Run, columns []string) *document.Document {
	doc := c.newDocument(dataset)
	c.AddChosen(doc, runs, columns)
	render.About(doc, c.Card(), c.AllSeeds()...)
	render.AddNotes(doc, c.ChosenNotes(columns))
	return doc
}

// AddChosen adds a table with some of [render.ColumnNames], from the scorecards of the runs.
func (c Comparison) AddChosen(doc *document.Document, runs []compare.Run, columns []string) {
	standing := func(r *scorecards.Result) compare.Standing {
		return c.Methods[slices.IndexFunc(c.Methods, func(s compare.Standing) bool { return s.Method == r.Method })]
	}
	card := *c.Card()
	card.Results = slices.Clone(card.Results)
	for _, r := range card.Select(func(r *scorecards.Result) bool { return slices.Equal(c.Cases, []scorecards.Case{r.Case}) }) {
		r.EERInterval = standing(r).Interval
	}
	render.Chosen(doc, &card, columns, func(r *scorecards.Result) (results []*scorecards.Result) {
		s := standing(r)
		for _, name := range s.Runs {
			run, label := runs[slices.IndexFunc(runs, func(run compare.Run) bool { return run.Name == name })], s.Label
			if len(run.Card.Methods) == 1 {
				label = run.Card.Methods[0].Label // a study may call it otherwise
			}
			results = append(results, run.Result(label, r.Case))
		}
		return results
	})
}

// ChosenNotes go with the table of AddChosen.
func (c Comparison) ChosenNotes(columns []string) []string {
	return append(render.ChosenNotes(c.Card(), columns), c.SeedNotes...)
}

// AddRanking adds the table of places.
func (c Comparison) AddRanking(doc *document.Document) {
	var spreads []render.Spread
	for _, s := range c.Methods {
		spread := render.Spread{Interval: s.Interval}
		if len(s.Seeds) > 1 {
			spread.SD = s.SD
		}
		spreads = append(spreads, spread)
	}
	if render.Ranking(doc, c.Card(), spreads); c.seeds() > 1 {
		doc.Paragraph("%s", overSeedsNote(c.seeds()).Text)
	}
}

// AddPairs adds which methods differ, under these labels.
func (c Comparison) AddPairs(doc *document.Document, labels map[string]string) {
	var ranked []string
	for _, s := range c.Methods {
		if s.Rank > 0 {
			ranked = append(ranked, s.Method)
		}
	}
	addSeparations(doc, "Differences in EER", c.BoardPairs(), ranked, labels)
}

func rankCell(rank int) string { return strings.TrimPrefix(render.Rank(rank), "-") }

// records has a row for each method, then one for each pair.
func (c Comparison) records(dataset string) *document.Table {
	header := strings.Fields("kind protocol rank method run versus value low high separated note synthetic custom sd")
	table := &document.Table{Header: append(header, render.OriginColumns...)}
	origins := map[string][]string{}
	add := func(kind, rank, method, run, versus string, value scorecards.Figure, interval *[2]float64, separated, note, sd string) {
		low, high := render.Bounds(interval)
		table.Add(append([]string{kind, c.Protocol, rank, method, run, versus, render.Cell(value), low, high,
			separated, note, strconv.FormatBool(c.Dataset.Synthetic), strconv.FormatBool(c.Custom), sd}, origins[method]...)...)
	}
	for _, s := range c.Methods {
		origins[s.Method] = render.Origin(dataset, c.Dataset, s.Seeds, c.Card().Method(s.Method).Plugin, c.Card().Marks(s.Method))
		add("eer", rankCell(s.Rank), s.Method, s.Run, "", s.EER, s.Interval, "", s.Note, render.Cell(s.SD))
	}
	for _, p := range c.Pairs {
		separated := ""
		if p.Interval != nil {
			separated = strconv.FormatBool(p.Separated)
		}
		add("difference", "", p.A, "", p.B, p.Value, p.Interval, separated, c.NoIntervals, "")
	}
	return table
}
