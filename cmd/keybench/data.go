package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/inspect"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/suggest"
)

func (a *app) dataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "data",
		Short:   "Inspect, export or fetch a dataset, or write its digests",
		Example: "  keybench data inspect --data typing.csv",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var known []string
			for _, sub := range cmd.Commands() {
				known = append(known, sub.Name())
			}
			return suggest.Unknown("data command", args[0], known)
		},
	}
	cmd.AddCommand(
		a.dataInspectCommand(),
		a.dataExportCommand(),
		a.dataDigestsCommand(),
		a.dataFetchCommand(),
	)
	return cmd
}

func (p *pluginFlags) load(cmd *cobra.Command) (*harness.Data, harness.Settings, error) {
	settings, catalog, err := p.resolve()
	if err == nil {
		err = settings.Attempts.Check()
	}
	if err != nil {
		return nil, settings, err
	}
	data, err := harness.Load(cmd.Context(), catalog, settings)
	return data, settings, err
}

func (a *app) dataInspectCommand() *cobra.Command {
	var f pluginFlags
	cmd := &cobra.Command{
		Use:     "inspect",
		Short:   "Show what a dataset holds, what was dropped, and which protocols apply",
		Example: "  keybench data inspect --data typing.csv",
		Args:    cobra.NoArgs,
	}
	f.add(cmd, harness.ReadsData)
	format := formatFlag(cmd, document.Text, document.JSON, document.Markdown)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		data, settings, err := f.load(cmd)
		if err != nil {
			return err
		}
		doc, err := inspect.Data(data, settings)
		if err != nil {
			return err
		}
		return doc.Write(a.stdout, *format)
	}
	return cmd
}

func (a *app) dataExportCommand() *cobra.Command {
	var f pluginFlags
	var out, trials string
	var split bool
	cmd := &cobra.Command{
		Use:     "export --out FILE",
		Short:   "Write a dataset as a CSV with a row a keystroke, readable by you alone",
		Example: "  keybench data export --source abm,subjects=10 --out typing.csv\n  keybench data export --data cmu.csv --out attempts.csv --trials trials.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "" {
				return errors.New("name the file to write with --out; typed text is never printed")
			}
			if err := errors.Join(checkNewFile(out), checkNewFile(trials)); err != nil {
				return err
			} else if filepath.Clean(trials) == filepath.Clean(out) {
				return errors.New("--out and --trials name the same file")
			}
			data, settings, err := f.load(cmd)
			if err != nil {
				return err
			}
			if a.warnOfDrops(data); split || trials != "" {
				return exportSplit(data, settings, out, trials)
			}
			return runfolder.WriteStream(out, 0o600, data.Export)
		},
	}
	f.add(cmd, harness.ReadsData)
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` to write")
	cmd.Flags().BoolVar(&split, "split", false, "write the attempts of same-keyboard, each with its fold, role and number")
	cmd.Flags().StringVar(&trials, "trials", "", "also list its trials in this `FILE`, to be scored for a study; implies --split")
	for _, name := range []string{"text", "cut", "dither"} {
		cmd.Flags().Lookup(name).Usage += "; only with --split"
	}
	cmd.Flags().Lookup("features").Hidden = true // an export holds keystrokes
	return cmd
}

func checkNewFile(path string) error {
	if _, err := os.Lstat(path); path != "" && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists, and an export overwrites nothing", path)
	}
	return nil
}
