package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/verify"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/internal/studyfolder"
)

// mostProblemsShown keeps the message readable. JSON has them all.
const mostProblemsShown = 50

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify RUN|STUDY",
		Short:   "Recompute a run's scorecard, or a study's board, from the stored scores, and name what differs",
		Example: "  keybench verify runs/first",
		Args:    cobra.ExactArgs(1),
	}
	format := formatFlag(cmd, document.Text, document.JSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		check, what := verify.Run, "run"
		if studyfolder.Is(args[0]) {
			check, what = verify.Study, "study"
		}
		report, err := check(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		doc := &document.Document{Data: report}
		if len(report.Problems) == 0 {
			doc.Paragraph("Verified: %d files are intact, and all %d results follow from the stored scores.", report.Files, report.Results)
			if report.Board != nil {
				doc.Paragraph("So does the board, which has been computed anew from the study's %d runs.", report.Runs)
				standings.Board{Board: report.Board}.AddTable(doc)
			}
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
		return exitWith(exitCheckFailed, "the %s does not verify:%s", what, list)
	}
	return cmd
}
