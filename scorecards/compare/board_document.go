package compare

import (
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// Document lays the board out, for every format.
func (b *Board) Document() *document.Document {
	doc := &document.Document{Data: b, Records: b.records()}
	doc.Heading("Ranking by mean rank over %d datasets, with each one's %s EER", len(b.Datasets), b.Protocol)
	table := doc.Table("Method", "Rank", "Mean rank")
	for _, d := range b.Datasets {
		table.Header = append(table.Header, d.Name)
	}
	table.Header = append(table.Header, "Note")
	for _, m := range b.Methods {
		row := []string{m.Method, "-", document.Number(m.MeanRank.Float(), 2)}
		if m.Rank > 0 {
			row[1] = strconv.Itoa(m.Rank)
		}
		for _, cell := range m.Cells {
			row = append(row, cell.spell())
		}
		table.Add(append(row, m.Note)...)
	}
	doc.List(b.Findings)
	return doc
}

func (c Cell) spell() string {
	switch {
	case c.Status == scorecards.Failed:
		return "failed"
	case c.Seeds > 1:
		return strings.TrimSuffix(document.Percent(c.EER.Float()), "%") + " ± " + document.Percent(c.SD.Float())
	}
	return document.Percent(c.EER.Float())
}

// records has a row for each method on each dataset.
func (b *Board) records() *document.Table {
	table := &document.Table{Header: strings.Fields("method rank mean_rank dataset status eer eer_sd seeds")}
	for _, m := range b.Methods {
		for _, c := range m.Cells {
			table.Add(m.Method, strconv.Itoa(m.Rank), render.Cell(m.MeanRank), c.Dataset, string(c.Status), render.Cell(c.EER), render.Cell(c.SD), strconv.Itoa(c.Seeds))
		}
	}
	return table
}
