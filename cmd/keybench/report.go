package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/ownfile"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/scorecards/report"
)

type reportFlags struct{ out, plots, plotFormat string }

func (a *app) reportCommand() *cobra.Command {
	f := reportFlags{plotFormat: plots.SVG}
	cmd := &cobra.Command{
		Use:     "report RUN... [--out FILE] [--plots DIR]",
		Short:   "Write one self-contained HTML page on finished runs, or their plots as files",
		Example: "  keybench report runs/first --out report.html\n  keybench report runs/before runs/after --plots figures --plot-format pdf",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, dirs []string) error { return f.write(cmd.Context(), dirs) },
	}
	formats := []string{plots.SVG, plots.PDF}
	cmd.Flags().StringVar(&f.out, "out", "", "the page's `FILE`, such as report.html")
	cmd.Flags().StringVar(&f.plots, "plots", "", "also save each plot as a file in this `DIR`")
	cmd.Flags().Var(choice{&f.plotFormat, formats}, "plot-format", "the `FORMAT` of the files in --plots: "+strings.Join(formats, ", "))
	complete(cmd, "plot-format", formats)
	return cmd
}

func (f *reportFlags) write(ctx context.Context, dirs []string) error {
	if f.out == "" && f.plots == "" {
		return errors.New("name the page with --out FILE, or a folder for the plots with --plots DIR")
	}
	if err := ownfile.CheckReplaceable(f.out); err != nil {
		return err
	}
	runs, err := openReportRuns(dirs)
	if err != nil {
		return err
	}
	content, err := report.New(ctx, runs)
	if err != nil {
		return err
	}
	if f.out != "" {
		page, err := content.HTML(ctx)
		if err != nil {
			return err
		}
		if err := ownfile.Write(f.out, page); err != nil {
			return err
		}
	}
	if f.plots == "" {
		return nil
	}
	return content.SavePlots(ctx, f.plotFormat, func(name string, file []byte) error {
		return ownfile.Write(filepath.Join(f.plots, name), file)
	})
}

func openReportRuns(dirs []string) ([]report.Run, error) {
	finished, err := openFinishedRuns(dirs)
	if err != nil {
		return nil, err
	}
	var runs []report.Run
	for _, run := range finished {
		folder := run.Evidence.(*runfolder.Folder)
		costs, err := folder.SchemeCosts(run.Card)
		if err != nil {
			return nil, err
		}
		runs = append(runs, report.Run{Run: run, Command: folder.Manifest.Command, Version: folder.Manifest.Keybench, Costs: costs})
	}
	return runs, nil
}
