package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/reproduce"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
)

func (a *app) reproduceCommand() *cobra.Command {
	var f pluginFlags
	options := harness.Options{Version: version()}
	cmd := &cobra.Command{
		Use:   "reproduce " + strings.Join(reproduce.Papers, "|"),
		Short: "Repeat a paper's experiment, and print published beside measured",
		Example: `  keybench reproduce cmu-2009 --data DSL-StrongPasswordData.csv
  keybench reproduce dillon-2025 --out figures
  keybench reproduce typenet --data Keystrokes/files`,
		ValidArgs: reproduce.Papers,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one paper: %s", strings.Join(reproduce.Papers, ", "))
			}
			return nil
		},
	}
	f.add(cmd, harness.StartsPlugins, "data", "source", "seed")
	flags := cmd.Flags()
	flags.Lookup("data").Usage = "the `PATH` of the typing (default: for cmu-2009 the fetched file, for dillon-2025 its generated agents)"
	flags.Lookup("seed").Usage = "seeds the random splits and the forests"
	flags.StringVar(&options.Out, "out", "", "a new `DIR` for the run, or the report and figures (dillon-2025)")
	flags.IntVar(&options.Jobs, "jobs", 0, "how many plugin processes work at once (default: one for each core)")
	datasets := flags.Int("datasets", 5, "how many datasets dillon-2025 generates where there is no --data")
	format := formatFlag(cmd, document.Formats...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, catalog, err := f.resolve()
		if err = cmp.Or(err, checkJobs(options.Jobs)); err != nil {
			return err
		}
		options.Catalog, settings.Source = catalog, f.settings.Source // each paper has its own default
		progress := newProgress(a.stderr)
		options.Progress = progress.show
		doc, err := reproduce.Run(cmd.Context(), args[0], settings, options, *datasets)
		progress.clear()
		if err != nil {
			return err
		}
		return doc.Write(a.stdout, *format)
	}
	return cmd
}
