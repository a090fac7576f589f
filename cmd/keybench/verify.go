package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/verify"
	"github.com/keybench/keybench/internal/document"
)

// mostProblemsShown keeps the message readable. JSON has them all.
const mostProblemsShown = 50

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify RUN",
		Short:   "Recompute a run's scorecard from its stored scores, and name what differs",
		Example: "  keybench verify runs/first",
		Args:    cobra.ExactArgs(1),
	}
	format := formatFlag(cmd, document.Text, document.JSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		report, err := verify.Run(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		doc := &document.Document{Data: report}
		if len(report.Problems) == 0 {
			doc.Paragraph("Verified: %d files are intact, and all %d results follow from the stored scores.", report.Files, report.Results)
			return doc.Write(a.stdout, *format)
		}
		if err := doc.Write(a.stdout, *format); err != nil {
			return err
		}
		list := ""
		for _, problem := range report.Problems[:min(mostProblemsShown, len(report.Problems))] {
			list += "\n  " + document.OneLine(problem)
		}
		if more := len(report.Problems) - mostProblemsShown; more > 0 {
			list += fmt.Sprintf("\n  and %d more, which --format json lists", more)
		}
		return exitWith(exitCheckFailed, "the run does not verify:%s", list)
	}
	return cmd
}
