package standings

import (
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards/compare"
)

// records has a row for each method on each dataset under each seed, and one where it has no run.
func (b Board) records() *document.Table {
	header := strings.Fields("method rank mean_rank protocol status reason eer eer_mean eer_sd eer_low eer_high seeds dataset_rank chosen run synthetic custom")
	table := &document.Table{Header: append(header, render.OriginColumns...)}
	for _, m := range b.Methods {
		for i, c := range m.Cells {
			d, runs := b.Datasets[i], c.Runs
			if runs == nil {
				runs = []compare.CellRun{{}}
			}
			for _, run := range runs {
				low, high := render.Bounds(c.Interval)
				row := []string{
					m.Method, rankCell(m.Rank), render.Cell(m.MeanRank), b.Protocol, string(c.Status), c.Reason,
					render.Cell(run.EER), render.Cell(c.EER), render.Cell(c.SD), low, high, strconv.Itoa(c.Seeds), render.Cell(c.Rank),
					strings.Join(run.Chosen, "; "), run.Run, strconv.FormatBool(d.Synthetic), strconv.FormatBool(d.Custom),
				}
				seed := []uint64{run.Seed}[:min(1, len(c.Runs))]
				table.Add(append(row, render.Origin(d.Name, d.Comparison.Dataset, seed, d.Comparison.Card().Method(m.Method).Plugin, c.Marks)...)...)
			}
		}
	}
	return table
}
