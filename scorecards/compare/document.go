package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// Card has the methods of all runs, with their EERs under the comparison's protocol.
func (c *Comparison) Card() *scorecards.Scorecard { return c.merged }

func (c *Comparison) newDocument(dataset string) *document.Document {
	dataset = cmp.Or(dataset, c.Dataset.Source)
	doc := &document.Document{Data: c, Records: c.records(dataset), Subject: dataset, Footnotes: render.Footnotes(c.merged)}
	if c.seeds() > 1 {
		doc.Footnotes = slices.Insert(doc.Footnotes, 0, overSeedsNote(c.seeds()))
	}
	return doc
}

// AllSeeds lists those of the runs, each once and in order.
func (c *Comparison) AllSeeds() (seeds []uint64) {
	for _, s := range c.Methods {
		seeds = append(seeds, s.Seeds...)
	}
	return slices.Compact(slices.Sorted(slices.Values(seeds)))
}

// seeds is the most that any method has.
func (c *Comparison) seeds() (most int) {
	for _, s := range c.Methods {
		most = max(most, len(s.Seeds))
	}
	return most
}

func overSeedsNote(most int) document.Footnote {
	return document.Footnote{Sign: "±", Text: fmt.Sprintf("A figure with ± is the mean and standard deviation over up to %d seeds.", most)}
}

// Document lays the comparison out, for every format. The dataset's name may be left out.
func (c *Comparison) Document(dataset string) *document.Document {
	doc := c.newDocument(dataset)
	c.AddRanking(doc)
	doc.List(c.Findings)
	render.About(doc, c.merged, c.AllSeeds()...)
	addDifferences(doc, "Differences in EER", c.BoardPairs(), render.Labels(c.merged))
	render.AddNotes(doc, c.Notes)
	return doc
}

// ChosenDocument has one table, with some of [render.ColumnNames]. It computes them from the scores of the runs that were compared.
func (c *Comparison) ChosenDocument(ctx context.Context, dataset string, runs []Run, columns []string) (*document.Document, error) {
	runs, err := InOneSchema(ctx, runs)
	if err != nil {
		return nil, err
	}
	computed := map[string]Run{}
	for _, run := range runs {
		if run.Card, err = scorecards.Compute(ctx, run.Evidence); err != nil {
			return nil, err
		}
		computed[run.Name] = run
	}
	doc := c.newDocument(dataset)
	c.AddChosen(doc, computed, columns)
	render.About(doc, c.merged, c.AllSeeds()...)
	render.AddNotes(doc, c.ChosenNotes(columns))
	return doc, nil
}

// AddChosen adds a table with some of [render.ColumnNames], from the scorecards of the runs by name.
func (c *Comparison) AddChosen(doc *document.Document, runs map[string]Run, columns []string) {
	standing := func(r *scorecards.Result) Standing {
		return c.Methods[slices.IndexFunc(c.Methods, func(s Standing) bool { return s.Method == r.Method })]
	}
	card := *c.merged
	card.Results = slices.Clone(card.Results)
	for _, r := range card.Select(func(r *scorecards.Result) bool { return slices.Equal(c.Cases, []scorecards.Case{r.Case}) }) {
		r.EERInterval = standing(r).Interval
	}
	render.Chosen(doc, &card, columns, func(r *scorecards.Result) (results []*scorecards.Result) {
		s := standing(r)
		for _, name := range s.Runs {
			run, label := runs[name], s.Label
			if len(run.Card.Methods) == 1 {
				label = run.Card.Methods[0].Label // a study may call it otherwise
			}
			results = append(results, run.claimed(label, r.Case))
		}
		return results
	})
}

// ChosenNotes go with the table of AddChosen.
func (c *Comparison) ChosenNotes(columns []string) []string {
	return append(render.ChosenNotes(c.merged, columns), c.SeedNotes...)
}

// AddRanking adds the table of places.
func (c *Comparison) AddRanking(doc *document.Document) {
	var spreads []render.Spread
	for _, s := range c.Methods {
		spread := render.Spread{Interval: s.Interval}
		if len(s.Seeds) > 1 {
			spread.SD = s.SD
		}
		spreads = append(spreads, spread)
	}
	if render.Ranking(doc, c.merged, spreads); c.seeds() > 1 {
		doc.Paragraph("%s", overSeedsNote(c.seeds()).Text)
	}
}

// BoardPairs are the Pairs as a board has them.
func (c *Comparison) BoardPairs() []BoardPair {
	pairs := []BoardPair{}
	for _, p := range c.Pairs {
		pairs = append(pairs, BoardPair{p.A, p.B, p.Difference})
	}
	return pairs
}

func rankCell(rank int) string { return strings.TrimPrefix(render.Rank(rank), "-") }

// records has a row for each method, then one for each pair.
func (c *Comparison) records(dataset string) *document.Table {
	header := strings.Fields("kind protocol rank method run versus value low high separated note synthetic custom sd")
	table := &document.Table{Header: append(header, render.OriginColumns...)}
	origins := map[string][]string{}
	add := func(kind, rank, method, run, versus string, value scorecards.Figure, interval *[2]float64, separated, note, sd string) {
		low, high := render.Bounds(interval)
		table.Add(append([]string{kind, c.Protocol, rank, method, run, versus, render.Cell(value), low, high,
			separated, note, strconv.FormatBool(c.Dataset.Synthetic), strconv.FormatBool(c.Custom), sd}, origins[method]...)...)
	}
	for _, s := range c.Methods {
		origins[s.Method] = render.Origin(dataset, c.Dataset, s.Seeds, c.merged.Method(s.Method).Plugin, c.merged.Marks(s.Method))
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
