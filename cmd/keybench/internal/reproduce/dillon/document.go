package dillon

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Document leads with the conclusions, then has a section for each test.
func (r *Report) Document() *document.Document {
	doc := &document.Document{Data: r, Records: r.records()}
	r.addAbout(doc)
	r.addConclusions(doc)

	doc.Heading("Kolmogorov-Smirnov: pairs of sessions that differ at p < 0.05")
	r.addGroups(doc, featureNames, func(g Group) []string { return each(g.Significant, wholePercent) })

	doc.Heading("One-class SVM: a session's windows inside another's boundary")
	r.addGroups(doc, []string{"Pairs", "Inliers"}, func(g Group) []string {
		return []string{document.Count(g.Pairs), document.Percent(g.Inliers)}
	})
	r.addPrintedInliers(doc)

	doc.Heading("Random forest: telling two sessions apart")
	r.addGroups(doc, []string{"Paper's claim", "Accuracy", "Pairs over 0.70"}, func(g Group) []string {
		paper := "over 0.70"
		if g.Relation == SameTypist {
			paper = "up to 0.70"
		}
		return []string{paper, document.Number(g.Accuracy, 3), wholePercent(g.CalledDifferent)}
	})
	doc.Heading("Random forest: feature importances")
	r.addGroups(doc, featureNames, func(g Group) []string {
		return each(g.Importances, func(x float64) string { return document.Number(x, 2) })
	})
	return doc
}

func each(values []float64, spell func(float64) string) []string {
	cells := make([]string, len(values))
	for i, x := range values {
		cells[i] = spell(x)
	}
	return cells
}

func (r *Report) addAbout(doc *document.Document) {
	heading := "Dillon and Arushi 2025"
	if r.Synthetic {
		heading += ", on synthetic data"
	}
	doc.Heading("%s", heading)
	var sessions, windows int
	var dropped []string
	for _, t := range r.Trials {
		for _, s := range t.Sessions {
			sessions, windows = sessions+1, windows+s.Windows
		}
		for _, note := range t.Notes {
			if note.Dropped {
				dropped = append(dropped, fmt.Sprintf("Left out of the data: %s: %s", note.What, document.Count(note.Count)))
			}
		}
	}
	doc.Paragraph("Source %s; datasets: %d; sessions: %d; windows of %v every %v: %s. As published, overlapping windows are "+
		"split at random and each session is scaled by itself. Undistorted, training and test share no time, and the "+
		"training session sets the scale.", r.Trials[0].Source, len(r.Trials), sessions, window, step, document.Count(windows))
	doc.List(dropped)
}

func (r *Report) addConclusions(doc *document.Document) {
	doc.Heading("Which of the paper's conclusions survive")
	var items []string
	for _, c := range r.Conclusions {
		item := fmt.Sprintf("%s This conclusion %s.", c.Claim, c.Verdict)
		if c.AsPublished.Evidence != "" {
			item += fmt.Sprintf(" As published: %s. Undistorted: %s.", c.AsPublished.Evidence, c.Undistorted.Evidence)
		}
		items = append(items, item)
	}
	doc.List(items)
	doc.Paragraph("A claim holds if it is right on more than %s of the pairs.", wholePercent(mostly))
}

// addGroups adds a table with the two designs one under the other for each relation.
func (r *Report) addGroups(doc *document.Document, header []string, cells func(Group) []string) {
	table := doc.Table(append([]string{"Sessions", "Design"}, header...)...)
	for i := range r.AsPublished.Groups {
		for d := range designs {
			g := r.summary(d).Groups[i]
			table.Add(append([]string{string(g.Relation), d.String()}, cells(g)...)...)
		}
	}
}

func (r *Report) addPrintedInliers(doc *document.Document) {
	if len(r.Inliers) == 0 {
		return
	}
	doc.Paragraph("The paper prints four such shares, of session 2 inside session 1. Other random draws of its agents give other shares.")
	table := doc.Table("Agent and keyboard", "The paper", "As published", "Inliers", "Windows", "Undistorted")
	for _, row := range r.Inliers {
		share := func(count int) string { return document.Percent(metrics.Ratio(count, row.Windows)) }
		table.Add("agent "+row.Subject+", "+row.Keyboard, document.Percent(row.Published), share(row.AsPublished),
			document.Count(row.AsPublished), document.Count(row.Windows), share(row.Undistorted))
	}
}

// records have a row for each pair and design.
func (r *Report) records() *document.Table {
	table := &document.Table{Header: []string{
		"dataset", "design", "relation", "subject_1", "keyboard_1", "session_1", "subject_2", "keyboard_2", "session_2",
		"inliers_2_in_1", "inliers_1_in_2", "accuracy",
	}}
	for _, prefix := range []string{"ks_distance ", "ks_p ", "importance "} {
		for _, name := range featureNames {
			table.Header = append(table.Header, prefix+name)
		}
	}
	for n, t := range r.Trials {
		for i := range t.Pairs {
			p := &t.Pairs[i]
			a, b := t.Sessions[p.First], t.Sessions[p.Second]
			for d := range designs {
				c := p.under(d)
				var distances, ps []float64
				for _, test := range c.KS {
					distances, ps = append(distances, test.Distance), append(ps, test.P)
				}
				row := []string{strconv.Itoa(n + 1), d.String(), string(p.Relation), a.Subject, a.Keyboard, a.Session, b.Subject, b.Keyboard, b.Session}
				numbers := slices.Concat(t.inlierShares(p, d), []float64{c.Accuracy}, distances, ps, c.Importances)
				row = append(row, each(numbers, func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) })...)
				table.Add(append(row, make([]string, len(table.Header)-len(row))...)...)
			}
		}
	}
	return table
}
