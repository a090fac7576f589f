package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "new [source] go|python DIR",
		Short:     "Write a working method or data source to start from",
		Example:   "  keybench new python mine\n  keybench new source python reader",
		ValidArgs: append([]string{scaffold.Source}, scaffold.Languages...),
		RunE: func(cmd *cobra.Command, args []string) error {
			kind := scaffold.Method
			if len(args) > 0 && (args[0] == scaffold.Source || args[0] == scaffold.Method) {
				kind, args = args[0], args[1:]
			}
			if len(args) != 2 {
				return fmt.Errorf("give a language and a folder: %s", cmd.UseLine())
			}
			steps, err := scaffold.Write(kind, args[0], args[1])
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Wrote a %s and its test to %s.\n", kind, args[1])
			for _, step := range steps {
				text += fmt.Sprintf("\n%s:\n  %s\n", step.Purpose, step.Command)
			}
			_, err = fmt.Fprint(a.stdout, text)
			return err
		},
	}
}
