package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/attributes"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards/analysis"
)

type analyzeFlags struct {
	analysis.Options
	table   attributes.Request
	far, by string
	plots   plotFlags
}

func (a *app) analyzeCommand() *cobra.Command {
	var f analyzeFlags
	cmd := &cobra.Command{
		Use:   "analyze RUN [--far 1%] [--attributes FILE --by COLUMN[:25,40]]",
		Short: "Find the threshold for a target FAR, who fails at it, and how groups of subjects fare",
		Example: `  keybench analyze runs/first --far 0.1%
  keybench analyze runs/first --attributes people.csv --by age:25,40 --plots figures`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.far, "far", fmt.Sprint(100*analysis.DefaultFAR, "%"), "the target `RATE` of false acceptances, as in 0.1% or 0.001")
	flags.StringArrayVar(&f.Methods, "method", nil, "only the method with this `LABEL` (repeatable)")
	flags.StringVar(&f.Keyboard, "keyboard", "", "only the enrollment keyboard with this `NAME`")
	flags.StringVar(&f.Protocol, "protocol", "", "the protocol's `NAME` (default: the one that the run is ranked by)")
	flags.StringVar(&f.table.Path, "attributes", "", "a table or workbook `FILE` with a subject column; it is not stored")
	flags.StringVar(&f.by, "by", "", "the table's `COLUMN` to group subjects by; age:25,40 cuts numbers into bands")
	flags.StringVar(&f.table.SubjectColumn, "subject-column", "", "the table's `COLUMN` of ids (default: subject, user, participant or id)")
	f.plots.add(cmd, "save a plot of the groups for each result in this `DIR`")
	format := formatFlag(cmd, document.Formats...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.check(); err != nil {
			return err
		}
		result, err := f.analyze(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if f.plots.dir != "" {
			if err := result.SavePlots(f.plots.format, f.plots.save); err != nil {
				return err
			}
		}
		return result.Write(a.stdout, *format)
	}
	return cmd
}

func (f *analyzeFlags) check() (err error) {
	switch {
	case (f.table.Path == "") != (f.by == ""):
		return errors.New("--attributes FILE and --by COLUMN go together")
	case f.by == "" && f.plots.dir+f.table.SubjectColumn != "":
		return errors.New("--plots and --subject-column are for groups: add --attributes FILE --by COLUMN")
	case f.plots.dir != "" && withinRun(f.plots.dir):
		return fmt.Errorf("--plots %s is inside a run, which must not hold attributes: name another folder", f.plots.dir)
	}
	if f.table.By, err = attributes.ParseBy(f.by); err != nil {
		return fmt.Errorf("--by: %w", err)
	}
	f.FAR, err = parseFAR(f.far)
	return err
}

func withinRun(dir string) bool {
	dir, _ = filepath.Abs(dir) // without a working folder, nothing can be written either
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if runfolder.InRun(dir) {
			return true
		}
	}
	return false
}

// parseFAR divides exactly, so that 0.7% is the same float as 7 errors in 1,000 trials.
func parseFAR(text string) (float64, error) {
	const lowest = 1e-9
	if parts := regexp.MustCompile(`^([\d.]+(?:[eE]-?\d\d?)?) ?(%?)$`).FindStringSubmatch(text); parts != nil {
		if rate, ok := new(big.Rat).SetString(parts[1]); ok {
			if parts[2] != "" {
				rate.Quo(rate, big.NewRat(100, 1))
			}
			if far, _ := rate.Float64(); far >= lowest && far < 1 {
				return far, nil
			}
		}
	}
	return 0, fmt.Errorf("--far: %q is not a rate from %g to under 1: write it as in 1%% or 0.01", text, lowest)
}

func (f *analyzeFlags) analyze(ctx context.Context, dir string) (*analysis.Analysis, error) {
	if studyfolder.Is(dir) {
		study, err := studyfolder.Open(dir)
		if err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%s is a study: name one of its runs, such as %s; each method's are listed by: %s",
			dir, filepath.Join(dir, study.Datasets[0].Cells[0].Run), document.Command("keybench", "show", dir, "--format", "csv"))
	}
	runs, err := openFinishedRuns([]string{dir})
	if err != nil {
		return nil, err
	}
	if outline := runs[0].Evidence.Outline(); f.by != "" && outline.Dataset.Subjects == 0 {
		return nil, fmt.Errorf("%s has no subject ids, so it cannot be grouped by attributes", dir)
	} else if f.by != "" {
		if f.Grouping, err = attributes.Group(f.table, outline.Subjects); err != nil {
			return nil, err
		}
	}
	f.OnlyRanked = f.Protocol == ""
	return analysis.Analyze(ctx, runs[0].Evidence, runs[0].Card, f.Options)
}
