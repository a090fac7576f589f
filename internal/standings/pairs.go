package standings

import (
	"slices"
	"strconv"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards/compare"
)

// mostListedPairs are those of six methods.
const mostListedPairs = 15

func signedPoints(difference float64) string {
	if difference > 0 {
		return "+" + document.Points(difference)
	}
	return document.Points(difference)
}

func addDifferences(doc *document.Document, title string, pairs []compare.BoardPair, labels map[string]string) {
	if len(pairs) == 0 {
		return
	}
	doc.Heading("%s, in percentage points", title)
	table := doc.Table("Ahead", "Behind", "Difference", "Paired interval", "Separated")
	for _, p := range pairs {
		interval, separated := document.Undefined, "unknown"
		if p.Interval != nil {
			interval, separated = signedPoints(p.Interval[0])+" to "+signedPoints(p.Interval[1]), "no"
		}
		if p.Separated {
			separated = "yes"
		}
		table.Add(labels[p.Method], labels[p.Versus], signedPoints(p.Value.Float()), interval, separated)
	}
	if tested := len(slices.DeleteFunc(slices.Clone(pairs), func(p compare.BoardPair) bool { return p.Interval == nil })); tested > 1 {
		doc.Paragraph("The intervals are widened for %d comparisons, so that all hold together with 95%% confidence.", tested)
	}
}

// addSeparations lists a few pairs with their differences, and shows many as a matrix. The methods go by rank.
func addSeparations(doc *document.Document, title string, pairs []compare.BoardPair, methods []string, labels map[string]string) {
	if len(pairs) <= mostListedPairs {
		addDifferences(doc, title, pairs, labels)
		return
	}
	signs, legends := map[[2]string]string{}, map[string]string{}
	for _, p := range pairs {
		switch pair := [2]string{p.Method, p.Versus}; {
		case slices.Index(methods, p.Method) > slices.Index(methods, p.Versus):
			signs[[2]string{p.Versus, p.Method}], legends["-"] = "-", ", - where it is behind"
		case p.Separated:
			signs[pair] = "+"
		case p.Interval == nil:
			signs[pair], legends["?"] = "?", ", ? where that cannot be tested"
		default:
			signs[pair] = "."
		}
	}
	doc.Heading("%s: + where the row's method is ahead of the column's beyond chance%s", title, legends["-"]+legends["?"])
	table := doc.Table("No.", "Method")
	table.Compact = true
	for i, method := range methods {
		row := []string{strconv.Itoa(i + 1), labels[method]}
		for _, other := range methods[1:] {
			row = append(row, signs[[2]string{method, other}])
		}
		if table.Add(row...); i > 0 {
			table.Header = append(table.Header, row[0])
		}
	}
}
