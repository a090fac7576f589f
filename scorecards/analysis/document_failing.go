package analysis

import (
	"cmp"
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
	header, rows := FailingTable(results)
	doc.Table(header...).Rows = rows
}

// FailingTable has the worst subjects in each role. Each result must have Failing.
func FailingTable(results []*Result) (header []string, rows [][]string) {
	table := newTable(&document.Document{}, results, "Worst subjects (errors/trials, likely cause)")
	for _, r := range results {
		owner := "rejected as owner"
		if n := r.Failing.AlwaysRejected; n > 0 {
			owner += fmt.Sprintf(", %s of %s always", document.Count(n), document.Count(len(r.Subjects)))
		}
		table.add(r, owner+": "+spellFailures(r.Failing.Owners))
		table.add(r, "entered as target: "+spellFailures(r.Failing.Targets))
		table.add(r, "accepted as impostor: "+spellFailures(r.Failing.Impostors))
	}
	return table.Header, table.Rows
}

func spellFailures(failures []Failure) string {
	const mostShown = 5
	var texts []string
	for _, f := range failures[:min(mostShown, len(failures))] {
		facts := []string{fmt.Sprintf("%d/%d", f.Errors, f.Trials)}
		for _, cause := range f.Causes {
			facts = append(facts, cause.Name)
		}
		texts = append(texts, fmt.Sprintf("%s (%s)", f.Subject, strings.Join(facts, ", ")))
	}
	return cmp.Or(strings.Join(texts, ", "), "nobody")
}
