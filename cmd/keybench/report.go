package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/ownfile"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/report"
)

type reportFlags struct {
	out, detRates string
	plots         plotFlags
	options       report.Options
}

func (a *app) reportCommand() *cobra.Command {
	f := reportFlags{detRates: "far"}
	cmd := &cobra.Command{
		Use:   "report RUN...|STUDY [--out FILE] [--plots DIR]",
		Short: "Write one self-contained HTML page on finished runs or a study, or their plots as files",
		Example: `  keybench report runs/first --out report.html
  keybench report study --out board.html --title "Our competition"
  keybench report runs/before runs/after --plots plots --plot-format pdf --det-far 0.1:40 --det-frr 0.1:40`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error { return f.write(cmd.Context(), dirs) },
	}
	cmd.Flags().StringVar(&f.out, "out", "", "the page's `FILE`, such as report.html")
	f.plots.add(cmd, "also save each plot as a file in this `DIR`")
	flags, det := cmd.Flags(), &f.options.DET
	flags.StringVar(&f.options.Title, "title", "", "the page's `TITLE`")
	flags.Var((*rateRange)(&det.FAR), "det-far", "the `LOW:HIGH` ends of a DET plot's FAR axis, in percent")
	flags.Var((*rateRange)(&det.FRR), "det-frr", "the `LOW:HIGH` ends of a DET plot's FRR axis, in percent")
	flags.StringArrayVar(&f.options.Curves, "det-curve", nil, "in DET plots, draw only the method with this `LABEL`; repeatable")
	flags.Var(choice{&f.detRates, []string{"far", "fmr"}}, "det-rates", "the `RATES` in DET plots: far for FAR and FRR, or fmr for FMR and FNMR, which leave out failed trials")
	flags.BoolVar(&det.NoLimits, "no-en50133", false, "in DET plots, leave out the box of EN-50133's limits")
	return cmd
}

// rateRange is a flag such as 0.1:40 or 0.1%:40%.
type rateRange [2]float64

func (*rateRange) String() string { return "" }
func (*rateRange) Type() string   { return "range" }

func (r *rateRange) Set(text string) error {
	low, high, _ := strings.Cut(text, ":")
	for i, end := range []string{low, high} {
		r[i], _ = strconv.ParseFloat(strings.Trim(end, "% ")+"e-2", 64) // what is no number gives 0
	}
	if !(plots.LeastRate <= r[0] && r[0] < r[1] && r[1] <= plots.MostRate) {
		return fmt.Errorf("%q is not LOW:HIGH in percent, such as 0.1:40, from %.4f to %.1f", text, 100*plots.LeastRate, 100*plots.MostRate)
	}
	return nil
}

func (f *reportFlags) write(ctx context.Context, dirs []string) error {
	if f.out == "" && f.plots.dir == "" {
		return errors.New("name the page with --out FILE, or a folder for the plots with --plots DIR")
	}
	if err := ownfile.CheckReplaceable(f.out); err != nil {
		return err
	}
	f.options.DET.Matching = f.detRates == "fmr"
	open := reportOnRuns
	if slices.ContainsFunc(dirs, studyfolder.Is) {
		open = reportOnStudy
	}
	content, err := open(ctx, dirs, f.options)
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
	if f.plots.dir == "" {
		return nil
	}
	return content.SavePlots(ctx, f.plots.format, f.plots.save)
}

func reportOnStudy(ctx context.Context, dirs []string, options report.Options) (*report.Page, error) {
	if len(dirs) > 1 {
		return nil, errors.New("a study has a page of its own: name one study, or else only runs")
	}
	folder, err := studyfolder.Open(dirs[0])
	if err != nil {
		return nil, err
	}
	board, err := folder.Board(ctx)
	if err != nil {
		return nil, err
	}
	open := func(run string) (compare.Run, error) { return folder.Run(studyfolder.Cell{Run: run}) }
	return report.OfStudy(ctx, report.Study{Board: board, Command: folder.Command, Outdated: folder.Outdated, Open: open}, options)
}

func reportOnRuns(ctx context.Context, dirs []string, options report.Options) (*report.Page, error) {
	finished, err := openFinishedRuns(dirs)
	if err != nil {
		return nil, err
	}
	var runs []report.Run
	for _, run := range finished {
		folder := run.Evidence.(*runfolder.Folder)
		costs, err := folder.AssessmentCosts(run.Card)
		if err != nil {
			return nil, err
		}
		runs = append(runs, report.Run{Run: run, Command: folder.Manifest.Command, Version: folder.Manifest.Keybench, Costs: costs})
	}
	return report.OfRuns(ctx, runs, options)
}
