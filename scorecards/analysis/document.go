package analysis

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/ordered"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
)

const unresolvedSign = "*"

// Write prints the analysis as "table", "json", "markdown", "csv" or "latex".
func (a *Analysis) Write(w io.Writer, format string) error {
	doc := &document.Document{Data: a, Subject: a.Dataset.Source, Footnotes: render.Footnotes(a.card)}
	doc.Footnotes = append(doc.Footnotes, document.Footnote{Sign: unresolvedSign, Text: unresolvedSign + " Too few impostor trials to find this threshold."})
	if format == document.CSV {
		doc.Records = a.records()
	}
	a.addThresholds(doc)
	render.About(doc, a.card)
	a.addFailing(doc)
	a.addGroups(doc)
	render.AddNotes(doc, a.notes())
	return doc.Write(w, format)
}

func (r *Result) label() string { return render.Signed(r.Method, r.Marks) }

// keyedTable leads each result's rows with its method and keyboard.
type keyedTable struct {
	*document.Table
	cases bool
	last  *Result
}

func newTable(doc *document.Document, results []*Result, header ...string) *keyedTable {
	t, keys := &keyedTable{}, []string{"Method"}
	if t.cases = slices.ContainsFunc(results, func(r *Result) bool { return render.Where(r.where) != "" }); t.cases {
		keys = append(keys, "Case")
	}
	t.Table = doc.Table(append(keys, header...)...)
	return t
}

func (t *keyedTable) add(r *Result, cells ...string) {
	keys := []string{r.label(), render.Where(r.where)}
	if r == t.last {
		clear(keys)
	}
	if t.last = r; !t.cases {
		keys = keys[:1]
	}
	t.Add(append(keys, cells...)...)
}

var rateTitles = []string{"FAR", "95% interval", "FRR", "95% interval"}

func (r Rates) cells() []string {
	return []string{percent(r.FAR), document.Interval(r.FARInterval), percent(r.FRR), document.Interval(r.FRRInterval)}
}

func (a *Analysis) addThresholds(doc *document.Document) {
	doc.Heading("Thresholds for a FAR of %s, under %s", document.Percent(a.options.FAR), a.Protocol)
	table := newTable(doc, a.Results, append([]string{"Threshold"}, rateTitles...)...)
	accepted, models := "a score at or over it", ""
	for _, r := range a.Results {
		if len(r.Thresholds) > 1 {
			table.add(r, append([]string{"both models"}, r.cells()...)...)
			models = " A method that trains has a model for each fold. A threshold belongs to its model: one that is trained anew needs a new threshold."
		}
		for _, t := range r.Thresholds {
			if t.Model != "" {
				t.text = t.Model + ": " + t.text
			}
			if !r.Resolved {
				t.text += unresolvedSign
			}
			table.add(r, append([]string{t.text}, t.cells()...)...)
		}
		if r.Distances {
			accepted = "a distance at or under it"
		}
	}
	doc.Paragraph("The threshold is the one to ship, and accepts %s. FAR and FRR are what one chosen on half of the subjects gives on the others.%s", accepted, models)
}

// largestGroups are those that a table or plot has room for, in their order.
func (r *Result) largestGroups() []Group {
	largest := slices.SortedStableFunc(slices.Values(r.Groups), func(g, h Group) int { return cmp.Compare(h.Subjects, g.Subjects) })
	largest = largest[:min(plots.MaxRows, len(largest))]
	return slices.DeleteFunc(slices.Clone(r.Groups), func(g Group) bool { return !slices.Contains(largest, g) })
}

func (a *Analysis) grouped() []*Result {
	return slices.DeleteFunc(slices.Clone(a.Results), func(r *Result) bool { return len(r.Groups) == 0 })
}

func (a *Analysis) addGroups(doc *document.Document) {
	results := a.grouped()
	if len(results) == 0 {
		return
	}
	doc.Heading("Errors by %s", a.By)
	groups := newTable(doc, results, append([]string{"Group", "Subjects"}, rateTitles...)...)
	if slices.ContainsFunc(results, func(r *Result) bool { return len(r.Groups) > plots.MaxRows }) {
		doc.Paragraph("These are the %d largest groups. The measures below are over all of them, and JSON and CSV list them.", plots.MaxRows)
	}
	doc.Heading("Fairness by %s", a.By)
	fairness := newTable(doc, results, "FDR", "IR", "GARBE", "Groups differ")
	for _, r := range results {
		for _, g := range r.largestGroups() {
			groups.add(r, append([]string{g.Group, document.Count(g.Subjects)}, g.cells()...)...)
		}
		f := r.Fairness
		fairness.add(r, document.Number(f.FDR.Float(), 3), document.Number(f.IR.Float(), 3), document.Number(f.GARBE.Float(), 3), f.verdict())
	}
	guide := "With equal rates, FDR and IR are 1 and GARBE is 0."
	if slices.ContainsFunc(results, func(r *Result) bool { return r.Fairness.verdict() == notShown }) {
		guide += " Where no difference is shown, the groups are too small to tell one of this size from chance; that does not make them equal."
	}
	doc.Paragraph("%s", guide)
}

const notShown = "not shown"

func (f *Fairness) verdict() string {
	var found []string
	for i, gap := range []*Gap{f.FARGap, f.FRRGap} {
		if gap != nil && gap.Clear {
			found = append(found, fmt.Sprintf("%s: higher for %s than for %s", []string{"FAR", "FRR"}[i], gap.Higher, gap.Lower))
		}
	}
	return cmp.Or(strings.Join(found, "; "), notShown)
}

// notes says each warning once, with whom it concerns unless that is everyone.
func (a *Analysis) notes() []string {
	var concerned ordered.Groups[string, string]
	notes := slices.Clone(a.Notes)
	for i, r := range a.Results {
		if len(r.Marks) > 0 && (i == 0 || a.Results[i-1].Method != r.Method) {
			notes = append(notes, r.label()+": "+render.MarkList(r.Marks))
		}
		for _, warning := range r.Warnings {
			if strings.HasPrefix(warning, tooFewTrials) {
				warning = "where marked " + unresolvedSign + ", " + warning
			}
			concerned.Add(warning, nameOf(r.Method, r.where))
		}
	}
	for _, text := range concerned.Keys {
		if whom := concerned.Values[text]; len(whom) < len(a.Results) {
			text = strings.Join(whom, "; ") + ": " + text
		} else {
			text = document.Capitalize(text)
		}
		notes = append(notes, text)
	}
	for i := range notes {
		notes[i] += "."
	}
	return notes
}
