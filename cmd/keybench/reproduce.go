package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/reproduce"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
)

func (a *app) reproduceCommand() *cobra.Command {
	var settings harness.Settings
	options := harness.Options{Version: version()}
	cmd := &cobra.Command{
		Use:   "reproduce " + strings.Join(reproduce.Papers, "|"),
		Short: "Repeat a paper's experiment, and print published beside measured",
		Example: `  keybench reproduce cmu-2009 --data DSL-StrongPasswordData.csv
  keybench reproduce dillon-2025 --out figures`,
		ValidArgs: reproduce.Papers,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one paper: %s", strings.Join(reproduce.Papers, " or "))
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&settings.Data, "data", "", "the `PATH` of the typing (default: the fetched CMU file, or the paper's generated agents)")
	flags.Var(oneSpec(&settings.Source), "source", "the reader or generator, as `NAME[,key=value...]` (default: the one that recognizes the data)")
	flags.Uint64Var(&settings.Seed, "seed", 0, "seeds the random splits and the forests")
	flags.DurationVar(&settings.Timeout, "timeout", 10*time.Minute, "the limit on each call to a plugin, except training")
	flags.StringVar(&options.Out, "out", "", "a new `DIR` for the run (cmu-2009), or the report and figures (dillon-2025)")
	flags.IntVar(&options.Jobs, "jobs", 0, "how many plugin processes work at once (default: one for each core)")
	datasets := flags.Int("datasets", 5, "how many datasets dillon-2025 generates where there is no --data")
	format := formatFlag(cmd, document.Formats...)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Jobs < 0 || options.Jobs > maxJobs || settings.Timeout < 0 {
			return fmt.Errorf("--jobs is from 1 to %d, and --timeout cannot be negative", maxJobs)
		}
		if options.Catalog, err = newCatalog(nil); err != nil {
			return err
		}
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
