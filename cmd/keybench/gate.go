package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/gate"
)

func (a *app) gateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate BASELINE NEW",
		Short: "Fail if a run or study is worse than its baseline",
		Long: `Fail if a run or study is worse than its baseline. Each is a run's or study's folder, a scorecard.json or a baseline file.
Tolerances, limits and a required EN-50133 verdict go in the config file's gate section.`,
		Example:     "  keybench gate --update baseline.json runs/first\n  keybench gate baseline.json runs/second --format junit",
		Args:        cobra.ExactArgs(2),
		Annotations: map[string]string{config.OwnKeys: "yes"},
	}
	update := cmd.Flags().Bool("update", false, "write NEW to the file BASELINE, if it passes")
	force := cmd.Flags().Bool("force", false, "with --update, also take other data, a lost method or a regression")
	format := formatFlag(cmd, gate.Formats...)
	cmd.RunE = func(_ *cobra.Command, paths []string) (err error) {
		if *force && !*update {
			return errors.New("--force goes only with --update")
		}
		g := &gating{app: a, baselinePath: paths[0], newPath: paths[1], format: *format}
		if err := a.config.Section("gate", &g.rules); err != nil {
			return err
		}
		if g.study, g.text, err = loadGated(g.newPath); err != nil {
			return err
		} else if *update {
			return g.update(*force)
		}
		return g.check()
	}
	return cmd
}

// gating is one call of the gate.
type gating struct {
	*app
	baselinePath, newPath, format string
	rules                         gate.Config
	// study is NEW, and text is its baseline file.
	study *gate.Study
	text  []byte
}

// loadGated reads either side. A file's text is kept as it is, with the fields that this release does not know.
func loadGated(path string) (*gate.Study, []byte, error) {
	if studyfolder.Is(path) {
		return loadGatedStudy(path)
	}
	text, err := runfolder.ReadBaseline(path)
	if err != nil {
		return nil, nil, err
	}
	study, err := gate.Parse(text)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", runfolder.ScorecardPath(path), err)
	}
	return study, text, nil
}

func loadGatedStudy(dir string) (*gate.Study, []byte, error) {
	folder, err := studyfolder.Open(dir)
	if err != nil {
		return nil, nil, err
	} else if folder.Outdated {
		return nil, nil, fmt.Errorf("an update of the study in %s has not finished, so its figures are old: give its command again", dir)
	}
	study := &gate.Study{Format: gate.StudyFormat}
	for _, d := range folder.Datasets {
		dataset := &gate.Dataset{Name: d.Name}
		for _, cell := range d.Cells {
			run, err := folder.Run(cell)
			if err == nil {
				err = dataset.Add(cell.Method, run.Card)
			}
			if err != nil {
				// Not wrapped: a cell that is gone must not pass for a baseline that does not exist yet.
				return nil, nil, fmt.Errorf("%s: %s: %s", dir, cell.Run, err.Error())
			}
		}
		study.Datasets = append(study.Datasets, dataset)
	}
	text, err := scorecards.IndentedJSON(study)
	return study, text, err
}

func (g *gating) judge(baseline *gate.Study) (*gate.Report, error) {
	report, err := gate.Judge(baseline, g.study, g.rules)
	if _, ok := errors.AsType[*compare.NotComparableError](err); ok {
		return nil, fmt.Errorf("%s and %s are %w", g.baselinePath, g.newPath, err)
	} else if _, ok := errors.AsType[gate.ConfigError](err); ok {
		return nil, fmt.Errorf("%s: gate: %w", g.config.Path, err)
	}
	return report, err
}

func (g *gating) baselineFile() (string, error) {
	if studyfolder.Is(g.baselinePath) {
		return "", fmt.Errorf("%s is a study, which is never overwritten: name a file, such as baseline.json", g.baselinePath)
	}
	return runfolder.BaselineFile(g.baselinePath)
}

func (g *gating) check() error {
	update := ""
	if _, err := g.baselineFile(); err == nil && g.study.FitAsBaseline() == nil {
		update = document.Command("keybench", "gate", "--update", g.baselinePath, g.newPath)
	}
	baseline, _, err := loadGated(g.baselinePath)
	if errors.Is(err, fs.ErrNotExist) && update != "" {
		return fmt.Errorf("%w\nto make the new run the baseline: %s", err, update)
	} else if err != nil {
		return err
	}
	report, err := g.judge(baseline)
	if err != nil {
		return err
	}
	if report.Passed && report.Outdated() {
		report.UpdateCommand = update
	}
	if err := report.Write(g.stdout, g.format); err != nil || report.Passed {
		return err
	}
	return exitWith(exitCheckFailed, "the gate failed: %s", report.Summary())
}

func (g *gating) update(force bool) error {
	if err := g.study.FitAsBaseline(); err != nil {
		return exitWith(exitCheckFailed, "%s cannot be a baseline: %s", g.newPath, document.OneLine(err.Error()))
	}
	file, err := g.baselineFile()
	if err != nil {
		return err
	}
	report, err := g.review(file, force)
	if err != nil {
		return err
	}
	if report.Updated = report.Passed || force; !report.Updated {
		return errors.Join(report.Write(g.stdout, g.format), g.refuse("the gate failed: "+report.Summary()))
	}
	if err := runfolder.WriteFile(file, 0o666, g.text); err != nil {
		return err
	}
	g.say("%s now holds the figures of %s", g.baselinePath, g.newPath)
	return report.Write(g.stdout, g.format)
}

// review says what an update of the file would accept.
func (g *gating) review(file string, force bool) (*gate.Report, error) {
	report, err := gate.Describe(g.study)
	if err != nil {
		return nil, err
	}
	baseline, _, err := loadGated(file)
	if errors.Is(err, fs.ErrNotExist) {
		return report, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w; to replace it all the same, delete it first", err)
	}
	judged, err := g.judge(baseline)
	if _, otherData := errors.AsType[*compare.NotComparableError](err); otherData && !force {
		return nil, g.refuse(err.Error())
	} else if err != nil && force {
		report.Passed, report.Problems = false, []string{err.Error() + "."}
		return report, nil
	}
	return judged, err
}

func (g *gating) refuse(why string) error {
	return exitWith(exitCheckFailed, "%s\n%s is unchanged; if this is meant, add --force", why, g.baselinePath)
}
