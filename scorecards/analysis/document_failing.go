package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
)

func (a *Analysis) addFailing(doc *document.Document) {
	results := slices.DeleteFunc(slices.Clone(a.Results), func(r *Result) bool { return r.Failing == nil })
	if len(results) == 0 {
		return
	}
	heading, all := "Who fails", len(results)
	if len(a.options.Methods) == 0 {
		leader := slices.MinFunc(results, func(r, s *Result) int {
			return a.card.Ranking.Compare(&scorecards.Result{Method: r.Method}, &scorecards.Result{Method: s.Method})
		})
		if results = slices.DeleteFunc(results, func(r *Result) bool { return r.Method != leader.Method }); len(results) < all {
			heading += " with the leading method (for another, add --method)"
		}
	}
	doc.Heading("%s", heading)
	rows := 5
	if len(results) > 1 {
		rows = 3
	}
	AddFailing(doc, results, rows)
}

// AddFailing adds a table of the worst subjects in each role, with so many rows for each result.
func AddFailing(doc *document.Document, results []*Result, rows int) {
	results = slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Failing == nil })
	if len(results) == 0 {
		return
	}
	table := newTable(doc, results, "Owner", "Rejected", "Target", "Entered", "Impostor", "Accepted", "Likely cause")
	var always []string
	for _, r := range results {
		f := r.Failing
		for row := range min(rows, max(1, len(f.Owners), len(f.Targets), len(f.Impostors))) {
			table.add(r, f.cells(row)...)
		}
		if f.AlwaysRejected > 0 {
			always = append(always, fmt.Sprintf("%s of %s (%s)", document.Count(f.AlwaysRejected), document.Count(len(r.Subjects)), nameOf(r.label(), r.where)))
		}
	}
	if always != nil {
		doc.Paragraph("Owners who are always rejected: %s.", strings.Join(always, "; "))
	}
}

func (f *Failing) cells(row int) (cells []string) {
	var causes []string
	for role, failures := range [][]Failure{f.Owners, f.Targets, f.Impostors} {
		if row >= len(failures) {
			cells = append(cells, "", "")
			if row == 0 {
				cells[2*role] = "nobody"
			}
			continue
		}
		failure := failures[row]
		cells = append(cells, failure.Subject, fmt.Sprintf("%d/%d", failure.Errors, failure.Trials))
		var names []string
		for _, cause := range failure.Causes {
			names = append(names, cause.Name)
		}
		if names != nil {
			causes = append(causes, []string{"owner", "target", "impostor"}[role]+": "+strings.Join(names, ", "))
		}
	}
	return append(cells, strings.Join(causes, "; "))
}
