package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/scorecards/compare"
)

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "compare RUN...",
		Short:   "Rank the methods of finished runs, and say which ones the data can separate",
		Example: "  keybench compare runs/first\n  keybench compare runs/before runs/after --protocol cross-keyboard --format latex",
		Args:    cobra.MinimumNArgs(1),
	}
	protocol := cmd.Flags().String("protocol", "", "the `NAME` of the protocol to rank on (default: same-keyboard, or else the first that the runs share)")
	var output outputFlags
	output.add(cmd, metricColumns)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		runs, err := openFinishedRuns(dirs)
		if err = cmp.Or(err, output.checkMetrics()); err != nil {
			return err
		}
		comparison, err := compare.Compare(cmd.Context(), runs, compare.Options{Protocol: *protocol})
		if err != nil {
			return err
		}
		name, layout := dataName(runs[0].Evidence.(*runfolder.Folder)), standings.Comparison{Comparison: comparison}
		if output.columns == nil {
			return layout.Document(name).Write(a.stdout, *output.format)
		} else if runs, err = compare.Recomputed(cmd.Context(), runs); err != nil {
			return err
		}
		return layout.ChosenDocument(name, runs, output.columns).Write(a.stdout, *output.format)
	}
	return cmd
}

// openFinishedRuns names each run by its folder, as the user gave it.
func openFinishedRuns(dirs []string) ([]compare.Run, error) {
	var runs []compare.Run
	for _, dir := range dirs {
		folder, err := runfolder.Open(dir)
		if err != nil {
			return nil, err
		}
		card, err := folder.ReadScorecard()
		if err != nil {
			return nil, err
		}
		runs = append(runs, compare.Run{Name: filepath.Clean(dir), Card: card, Evidence: folder})
	}
	return runs, nil
}
