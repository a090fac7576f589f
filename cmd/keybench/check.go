package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/check"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/plugins/params"
)

func (a *app) checkCommand() *cobra.Command {
	var f pluginFlags
	cmd := &cobra.Command{
		Use:     "check NAME|PATH[,key=value...]",
		Short:   "Try a method or source for common mistakes",
		Example: "  keybench check ./mine.py\n  keybench check ./reader.py --data typing.log",
		Args:    cobra.ExactArgs(1),
	}
	f.add(cmd, harness.ReadsData)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plugin, err := params.ParseSpec(args[0])
		if err != nil {
			return err
		}
		settings, catalog, err := f.resolve()
		if err == nil {
			err = catalog.CheckUnique(harness.AnyKind, plugin.Name)
		}
		if err != nil {
			return err
		}
		settings.Source = f.settings.Source // by default the checks make their own, smaller typing
		// A closed pipe would end the program in mid-check, and leave its temporary run behind.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		passed, err := check.Run(cmd.Context(), catalog, plugin, settings, func(finding check.Finding) error { return finding.Print(a.stdout) })
		if err == nil && !passed {
			return exitWith(exitCheckFailed, "%s failed a check", plugin.Name)
		}
		return err
	}
	return cmd
}
