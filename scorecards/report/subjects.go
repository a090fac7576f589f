package report

import (
	"context"
	"errors"
	"slices"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards/analysis"
)

// analyze finds who fails with each method, in the order of the ranking.
func (r *runsPage) analyze(ctx context.Context) error {
	for _, standing := range r.comparison.Methods {
		run := r.firstRun(standing)
		options := analysis.Options{FAR: analysis.DefaultFAR, Protocol: r.comparison.Protocol, OnlyRanked: true, Methods: []string{standing.Label}}
		found, err := analysis.Analyze(ctx, run.Evidence, run.Card, options)
		if errors.Is(err, analysis.ErrNoScores) {
			continue
		} else if err != nil {
			return err
		}
		for _, result := range found.Results {
			if result.Method = standing.Method; result.Failing != nil {
				r.analyzed = append(r.analyzed, result)
			}
		}
	}
	return nil
}

func (r *runsPage) addFailing(doc *document.Document) {
	if len(r.analyzed) == 0 {
		return
	}
	doc.Paragraph("Who fails most at the threshold for a FAR of %s, chosen on other subjects. “keybench analyze” has more.", document.Percent(analysis.DefaultFAR))
	header, rows := analysis.FailingTable(r.analyzed)
	doc.Table(header...).Rows = rows
	if slices.ContainsFunc(r.analyzed, func(result *analysis.Result) bool { return !result.Resolved }) {
		doc.Paragraph("The impostor trials are too few to find that threshold reliably.")
	}
}
