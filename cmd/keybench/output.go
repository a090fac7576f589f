package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/scorecards"
)

// outputFlags say how figures are printed.
type outputFlags struct {
	format  *string
	columns []string
}

// add takes what the command's columns are.
func (f *outputFlags) add(cmd *cobra.Command, columns string) {
	f.format = formatFlag(cmd, document.Formats...)
	cmd.Flags().StringSliceVar(&f.columns, "columns", nil, "in a table, Markdown or LaTeX, show only these `NAMES`: "+columns+"; repeatable")
	complete(cmd, "columns", render.ColumnNames())
}

const metricColumns = "metrics, such as eer,eer_interval,far,frr,f1,en50133"

func (f *outputFlags) checkMetrics() error {
	for _, name := range f.columns {
		if !slices.Contains(render.ColumnNames(), name) {
			return suggest.Unknown("column", name, render.ColumnNames())
		}
	}
	return nil
}

// printScorecard prints a run's. In a terminal's format, a brief one leaves the rest to `keybench show`.
func (a *app) printScorecard(folder *runfolder.Folder, card *scorecards.Scorecard, f outputFlags, brief bool) error {
	costs, err := folder.AssessmentCosts(card)
	if err = cmp.Or(err, f.checkMetrics()); err != nil {
		return err
	}
	options := render.Options{Dataset: dataName(folder), Columns: f.columns, Costs: costs}
	if brief && *f.format == document.Text {
		return render.Brief(card, options).Write(a.stdout, document.Text)
	}
	return render.Scorecard(card, options).Write(a.stdout, *f.format)
}

// dataName is that of a run's file of data, if it has one.
func dataName(folder *runfolder.Folder) string {
	words := folder.Manifest.Command
	if i := slices.Index(words, "--data"); i >= 0 && i+1 < len(words) {
		return harness.DataName(words[i+1])
	}
	return ""
}
