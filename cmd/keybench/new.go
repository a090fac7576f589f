package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "new go|python DIR",
		Short:     "Write a working method to start from",
		Example:   "  keybench new python mine",
		ValidArgs: scaffold.Languages,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("give a language and a folder: %s", cmd.UseLine())
			}
			steps, err := scaffold.Write(args[0], args[1])
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Wrote a method and its test to %s.\n", args[1])
			for _, step := range steps {
				text += fmt.Sprintf("\n%s:\n  %s\n", step.Purpose, step.Command)
			}
			_, err = fmt.Fprint(a.stdout, text)
			return err
		},
	}
}
