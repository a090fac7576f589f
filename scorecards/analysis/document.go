package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

const unresolvedSign = "*"

// Document lays the analysis out for one of [document.Formats].
func (a *Analysis) Document(format string) *document.Document {
	doc := &document.Document{Data: a, Subject: a.Dataset.Source}
	if format == document.CSV {
		doc.Records = a.records()
	}
	a.addThresholds(doc)
	render.About(doc, a.card)
	a.addFailing(doc)
	a.addGroups(doc)
	if notes := a.notes(); len(notes) > 0 {
		doc.Heading("Notes")
		doc.List(notes)
	}
	return doc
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
		var texts []string
		for _, t := range r.Thresholds {
			if texts = append(texts, strings.TrimSpace(t.Model+" "+t.text)); !r.Resolved {
				texts[len(texts)-1] += unresolvedSign
			}
		}
		table.add(r, append([]string{strings.Join(texts, ", ")}, r.cells()...)...)
		if len(texts) > 1 {
			models = " A method that trains has two models, A and B. A threshold belongs to its model: one that is trained anew needs a new threshold."
		}
		if r.Distances {
			accepted = "a distance at or under it"
		}
	}
	doc.Paragraph("The threshold is the one to ship, and accepts %s. FAR and FRR are what one chosen on half of the subjects gives on the others.%s", accepted, models)
}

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
	table := newTable(doc, results, "Owner rejected", "Target entered", "Impostor accepted")
	var always []string
	for _, r := range results {
		if r.Failing == nil {
			continue
		}
		roles := [][]Failure{r.Failing.Owners, r.Failing.Targets, r.Failing.Impostors}
		for row := range min(rows, max(1, len(roles[0]), len(roles[1]), len(roles[2]))) {
			cells := make([]string, len(roles))
			for i, failures := range roles {
				if row < len(failures) {
					cells[i] = failures[row].text()
				} else if row == 0 {
					cells[i] = "nobody"
				}
			}
			table.add(r, cells...)
		}
		if n := r.Failing.AlwaysRejected; n > 0 {
			always = append(always, fmt.Sprintf("%s of %s (%s)", document.Count(n), document.Count(len(r.Subjects)), nameOf(r.label(), r.where)))
		}
	}
	if always != nil {
		doc.Paragraph("Owners who are always rejected: %s.", strings.Join(always, "; "))
	}
}

func (f Failure) text() string {
	parts := []string{fmt.Sprintf("%s: %d/%d", f.Subject, f.Errors, f.Trials)}
	for _, cause := range f.Causes {
		parts = append(parts, cause.Name)
	}
	return strings.Join(parts, ", ")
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
		guide += " Where a difference is not shown, the groups are too small to tell it from chance; that does not make them equal."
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
	var texts []string
	concerned := map[string][]string{}
	add := func(text, whom string) {
		if concerned[text] == nil {
			texts = append(texts, text)
		}
		concerned[text] = append(concerned[text], whom)
	}
	notes := slices.Clone(a.Notes)
	for i, r := range a.Results {
		if len(r.Marks) > 0 && (i == 0 || a.Results[i-1].Method != r.Method) {
			notes = append(notes, r.label()+": "+render.MarkList(r.Marks))
		}
		for _, warning := range r.Warnings {
			if strings.HasPrefix(warning, tooFewTrials) {
				warning = "where marked " + unresolvedSign + ", " + warning
			}
			add(warning, nameOf(r.Method, r.where))
		}
	}
	for _, text := range texts {
		if whom := concerned[text]; len(whom) < len(a.Results) {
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
