package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/gate"
)

func (a *app) gateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate BASELINE NEW",
		Short: "Fail if a run is worse than its baseline",
		Long: `Fail if a run is worse than its baseline. Each is a run folder or a scorecard.json.
Tolerances, limits and a required EN-50133 verdict go in the config file's gate section.`,
		Example:     "  keybench gate --update baseline.json runs/first\n  keybench gate baseline.json runs/second --format junit",
		Args:        cobra.ExactArgs(2),
		Annotations: map[string]string{config.OwnKeys: "yes"},
	}
	update := cmd.Flags().Bool("update", false, "write NEW's scorecard to the file BASELINE instead of judging it")
	format := formatFlag(cmd, gate.Formats...)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		var rules gate.Config
		if err := a.config.Section("gate", &rules); err != nil {
			return err
		}
		card, err := runfolder.LoadScorecard(paths[1])
		if err != nil {
			return err
		} else if *update {
			return a.updateBaseline(paths, card)
		}
		return a.gate(paths, card, rules, *format)
	}
	return cmd
}

func (a *app) gate(paths []string, card *runfolder.Saved, rules gate.Config, format string) error {
	update := ""
	if !runfolder.InRun(paths[0]) && gate.FitAsBaseline(card.Scorecard) == nil {
		update = document.Command("keybench", "gate", "--update", paths[0], paths[1])
	}
	hint := func(err error) error {
		if update == "" {
			return err
		}
		return fmt.Errorf("%w\nto make the new run the baseline: %s", err, update)
	}
	baseline, err := runfolder.LoadScorecard(paths[0])
	if errors.Is(err, fs.ErrNotExist) {
		return hint(err)
	} else if err != nil {
		return err
	}
	report, err := gate.Judge(baseline.Scorecard, card.Scorecard, rules)
	if _, ok := errors.AsType[*compare.NotComparableError](err); ok {
		return hint(fmt.Errorf("%s and %s are %w", paths[0], paths[1], err))
	} else if _, ok := errors.AsType[gate.ConfigError](err); ok {
		return fmt.Errorf("%s: gate: %w", a.config.Path, err)
	} else if err != nil {
		return err
	}
	if report.Outdated() {
		report.UpdateCommand = update
	}
	if err := report.Write(a.stdout, format); err != nil || report.Passed {
		return err
	}
	return exitWith(exitCheckFailed, "the gate failed: %s", report.Summary())
}

func (a *app) updateBaseline(paths []string, card *runfolder.Saved) error {
	if err := gate.FitAsBaseline(card.Scorecard); err != nil {
		return exitWith(exitCheckFailed, "%s cannot be a baseline: %s", paths[1], document.OneLine(err.Error()))
	}
	if err := card.SaveBaseline(paths[0]); err != nil {
		return err
	}
	a.say("%s now holds the scorecard of %s", paths[0], paths[1])
	return nil
}
