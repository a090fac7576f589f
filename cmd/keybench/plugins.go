package main

import (
	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/inspect"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
)

func (a *app) pluginsCommand() *cobra.Command {
	var f pluginFlags
	cmd := &cobra.Command{
		Use:     "plugins [NAME|PATH]",
		Short:   "List the methods, sources and protocols, or show one's parameters",
		Example: "  keybench plugins\n  keybench plugins oc-svm",
		Args:    cobra.MaximumNArgs(1),
	}
	f.add(cmd, harness.StartsPlugins)
	format := formatFlag(cmd, document.Text, document.JSON, document.Markdown)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, catalog, err := f.resolve()
		if err != nil {
			return err
		}
		var doc *document.Document
		if len(args) == 0 {
			doc, err = inspect.Plugins(cmd.Context(), catalog, settings.LaunchOptions())
		} else {
			doc, err = inspect.Plugin(cmd.Context(), catalog, args[0], settings.LaunchOptions())
		}
		if err != nil {
			return err
		}
		return doc.Write(a.stdout, *format)
	}
	return cmd
}
