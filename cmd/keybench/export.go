package main

import (
	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/cmd/keybench/internal/scorefile"
	"github.com/keybench/keybench/internal/runfolder"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export RUN",
		Short: "Write the scores behind one of a run's results as a CSV in bob.bio's layout",
		Example: `  keybench export runs/first > scores.csv
  keybench export runs/first --method oc-svm --keyboard laptop --out scores.csv`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	out := flags.String("out", "", "the `FILE` to write (default: standard output)")
	for _, selector := range scorefile.Selectors() {
		flags.String(selector.Name, "", selector.Help)
	}
	annotate(cmd, config.MayBeEmpty, "", "keyboard", "probe-keyboard", "variant")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		choice := scorefile.Choice{}
		for _, selector := range scorefile.Selectors() {
			if flag := flags.Lookup(selector.Name); flag.Changed {
				choice[selector.Name] = flag.Value.String()
			}
		}
		return a.export(args[0], choice, *out)
	}
	return cmd
}

func (a *app) export(dir string, choice scorefile.Choice, out string) error {
	if err := checkNewFile(out); err != nil {
		return err
	}
	folder, err := runfolder.Open(dir)
	if err != nil {
		return err
	}
	card, err := folder.ReadScorecard()
	if err != nil {
		return err
	}
	result, note, err := choice.Choose(card)
	if err != nil {
		return err
	}
	export, err := scorefile.NewExport(folder, card, result)
	if err != nil {
		return err
	}
	if note != "" {
		a.say("%s", note)
	}
	if card.Method(result.Method).Distances {
		a.say("these are the distances negated, so that higher means more alike")
	}
	if out == "" {
		return export.Write(a.stdout)
	}
	return runfolder.WriteStream(out, 0o666, export.Write)
}
