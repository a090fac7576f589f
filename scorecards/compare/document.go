package compare

import (
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// points spells a difference of two fractions in percentage points, with its sign.
func points(difference float64) string {
	text := strings.TrimSuffix(document.Percent(difference), "%")
	if difference > 0 {
		return "+" + text
	}
	return text
}

// Document lays the comparison out, for every format.
func (c *Comparison) Document() *document.Document {
	doc := &document.Document{Data: c, Records: c.records()}
	c.AddRanking(doc)
	render.About(doc, c.merged)
	c.AddPairs(doc)
	if len(c.Notes) > 0 {
		doc.Heading("Notes")
		doc.List(c.Notes)
	}
	return doc
}

// AddRanking adds the table of places, and the findings.
func (c *Comparison) AddRanking(doc *document.Document) {
	var intervals []*[2]float64
	for _, s := range c.Methods {
		intervals = append(intervals, s.Interval)
	}
	render.Ranking(doc, c.merged, intervals)
	doc.List(c.Findings)
}

// AddPairs adds the table of differences, if there are any.
func (c *Comparison) AddPairs(doc *document.Document) {
	if len(c.Pairs) == 0 {
		return
	}
	doc.Heading("Differences in EER, in percentage points")
	table := doc.Table("Ahead", "Behind", "Difference", "Paired interval", "Separated")
	for _, p := range c.Pairs {
		interval, separated := document.Undefined, "unknown"
		if p.Interval != nil {
			interval, separated = points(p.Interval[0])+" to "+points(p.Interval[1]), "no"
		}
		if p.Separated {
			separated = "yes"
		}
		table.Add(p.A, p.B, points(p.Value.Float()), interval, separated)
	}
	if c.NoIntervals == "" && len(c.Pairs) > 1 {
		doc.Paragraph("The intervals are widened for %d comparisons, so that all hold together with 95%% confidence.", len(c.Pairs))
	}
}

// records has a row for each method, then one for each pair.
func (c *Comparison) records() *document.Table {
	table := &document.Table{Header: strings.Fields("kind protocol rank method run versus value low high separated note synthetic custom")}
	add := func(kind, rank, method, run, versus string, value scorecards.Figure, interval *[2]float64, separated, note string) {
		var low, high scorecards.Figure
		if interval != nil {
			low, high = scorecards.Of(interval[0]), scorecards.Of(interval[1])
		}
		table.Add(kind, c.Protocol, rank, method, run, versus, render.Cell(value), render.Cell(low), render.Cell(high),
			separated, note, strconv.FormatBool(c.Dataset.Synthetic), strconv.FormatBool(c.Custom))
	}
	for _, s := range c.Methods {
		rank := ""
		if s.Rank > 0 {
			rank = strconv.Itoa(s.Rank)
		}
		add("eer", rank, s.Method, s.Run, "", s.EER, s.Interval, "", s.Note)
	}
	for _, p := range c.Pairs {
		separated := ""
		if p.Interval != nil {
			separated = strconv.FormatBool(p.Separated)
		}
		add("difference", "", p.A, "", p.B, p.Value, p.Interval, separated, c.NoIntervals)
	}
	return table
}
