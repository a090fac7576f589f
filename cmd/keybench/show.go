package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/studyfolder"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show RUN|STUDY",
		Short:   "Print a study's board or a run's scorecard again, or as much as an unfinished run has; needs no data and writes nothing",
		Example: "  keybench show runs/first\n  keybench show runs/first --format latex --columns eer,far,frr",
		Args:    cobra.ExactArgs(1),
	}
	var output outputFlags
	output.add(cmd, metricColumns+"; of a study, "+datasetColumns)
	protocol := cmd.Flags().String("protocol", "", "of a study with several, the protocol's `NAME` to rank on")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if studyfolder.Is(args[0]) {
			return a.showStudy(cmd.Context(), args[0], *protocol, output)
		} else if *protocol != "" {
			return errors.New("--protocol goes only with a study: a run shows all of its own")
		}
		return a.showRun(cmd.Context(), args[0], output)
	}
	return cmd
}

func (a *app) showRun(ctx context.Context, dir string, output outputFlags) error {
	folder, err := runfolder.Open(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, runfolder.ScorecardFile)
	if _, err := os.Lstat(path); err != nil {
		card, err := folder.ScorecardSoFar(ctx)
		if err != nil {
			return err
		}
		defer a.say("the run is unfinished; finish it with: %s", resumeCommand(folder))
		return a.printScorecard(folder, card, output, false)
	}
	card, err := folder.ReadScorecard()
	if err != nil {
		return err
	} else if *output.format != document.JSON {
		return a.printScorecard(folder, card, output, false)
	}
	// The stored text keeps the schema and fields of the release that wrote it.
	text, err := runfolder.ReadRegular(path)
	if err == nil {
		_, err = a.stdout.Write(text)
	}
	return err
}
