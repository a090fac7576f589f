package report

import (
	"fmt"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

func (r *runsPage) addWorstSubjects(doc *document.Document, results []*scorecards.Result) {
	var table *document.Table
	for _, result := range results {
		var worst []string
		for _, subject := range result.WorstSubjects {
			worst = append(worst, fmt.Sprintf("%s (%s)", document.Percent(subject.EER), subject.Subject))
		}
		if worst == nil {
			continue
		}
		if table == nil {
			table = doc.Table("Method", "Case", "Mean", "SD", "Worst subject", "Second worst", "Third worst")
		}
		row := make([]string, len(table.Header))
		copy(row, append([]string{
			r.labels[result.Method], render.CaseName(result.Case), document.Percent(result.SubjectEERMean.Float()), document.Percent(result.SubjectEERSD.Float()),
		}, worst...))
		table.Add(row...)
	}
}
