package main

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keybench/keybench/cmd/keybench/internal/scorefile"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/scorecards"
)

type scoreFlags struct {
	settings           scorefile.Settings
	genuine, impostors string
	threshold          float64
	output             outputFlags
}

func (a *app) scoreCommand() *cobra.Command {
	var f scoreFlags
	cmd := &cobra.Command{
		Use:   "score FILE | --genuine FILE --impostor FILE",
		Short: "Make a scorecard from another tool's scores, with ids, with labels or as two lists",
		Example: `  keybench score scores-dev.csv --label mine --out runs/mine
  keybench score --genuine genuine.txt --impostor impostor.txt --distances --threshold 2.5`,
		Args: cobra.MaximumNArgs(1),
	}
	flags, s := cmd.Flags(), &f.settings
	flags.StringVar(&f.genuine, "genuine", "", "a `FILE` with a genuine trial a line, the score last")
	flags.StringVar(&f.impostors, "impostor", "", "a `FILE` with an impostor trial a line, the score last")
	flags.BoolVar(&s.Distances, "distances", false, "the scores are distances: lower means more alike")
	flags.Float64Var(&f.threshold, "threshold", 0, "give FAR and FRR at this `SCORE` or distance (default: each fold's is chosen on the other)")
	flags.StringVar(&s.Label, "label", scorefile.Name, "the method's `NAME` in the scorecard")
	flags.Uint64Var(&s.Seed, "seed", 0, "seeds the intervals")
	flags.StringVar(&s.Out, "out", "", "the run's `DIR` (default: a new one under "+runfolder.DefaultParent+"/)")
	f.output.add(cmd, metricColumns)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		s.Version, s.Command = version(), append([]string{"score"}, files...)
		flags.Visit(func(flag *pflag.Flag) {
			if !slices.Contains([]string{"out", "format", "columns", "config"}, flag.Name) {
				s.Command = append(s.Command, "--"+flag.Name+"="+flag.Value.String())
			}
		})
		if flags.Changed("threshold") {
			s.Threshold = &f.threshold
		}
		return a.score(cmd.Context(), &f, files)
	}
	return cmd
}

func (f *scoreFlags) read(files []string) (*scorefile.Trials, error) {
	switch {
	case math.IsNaN(f.threshold) || math.IsInf(f.threshold, 0):
		return nil, errors.New("--threshold must be a finite number")
	case strings.TrimSpace(f.settings.Label) == "":
		return nil, errors.New("--label cannot be empty")
	case f.settings.Out != "" && runfolder.CheckUnused(f.settings.Out) != nil:
		return nil, errors.New(f.settings.Out + " is in use: name a new or empty folder with --out")
	case len(files) == 1 && f.genuine == "" && f.impostors == "":
		return scorefile.Read(files[0])
	case len(files) == 0 && f.genuine != "" && f.impostors != "":
		return scorefile.ReadPair(f.genuine, f.impostors)
	}
	return nil, errors.New("name either one file of scores, or both --genuine and --impostor")
}

func (a *app) score(ctx context.Context, f *scoreFlags, files []string) error {
	if err := f.output.checkMetrics(); err != nil {
		return err
	}
	trials, err := f.read(files)
	if err != nil {
		return err
	}
	folder, card, err := scorefile.Store(ctx, trials, f.settings)
	if err != nil {
		return err
	}
	if err := a.printScorecard(folder, card, f.output, false); err != nil {
		return err
	}
	if backwards := slices.Contains(card.Results[0].Warnings, scorecards.BackwardsWarning); backwards && f.settings.Distances {
		a.say("warning: impostors have the smaller distances; if higher means more alike in this file, leave out --distances")
	} else if backwards {
		a.say("warning: the scores look like distances; if lower means more alike, add --distances")
	}
	if f.settings.Out == "" {
		a.say("the run is in %s", folder.Dir)
	}
	return nil
}
