package gate

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/ordered"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// JUnit is the format that CI servers show as test results.
const JUnit = "junit"

// Formats lists those that Write knows, the default first.
var Formats = []string{document.Text, document.JSON, document.Markdown, JUnit}

// Write prints the report in one of the Formats.
func (r *Report) Write(w io.Writer, format string) error {
	if format == JUnit {
		return r.writeJUnit(w)
	}
	return r.document().Write(w, format)
}

// Summary is the report in a line.
func (r *Report) Summary() string {
	summary := fmt.Sprintf("%d compared", r.Compared)
	for _, outcome := range []Outcome{Failed, Improved, Added, Undefined, NotComparable} {
		if n := r.Count(outcome); n > 0 {
			summary += fmt.Sprintf(", %d %s", n, outcome.words())
		}
	}
	return summary
}

func (o Outcome) words() string { return strings.ReplaceAll(string(o), "-", " ") }

// Outdated reports whether the baseline would change in any figure or result.
func (r *Report) Outdated() bool {
	return slices.ContainsFunc(r.Results, func(e Entry) bool {
		return e.before.Status != e.after.Status || e.before.verdict() != e.after.verdict() || e.MovedThresholds != nil || e.acrossSchemas() ||
			slices.ContainsFunc(e.Checks, func(c Check) bool {
				return c.New.Defined() != c.Baseline.Defined() || math.Abs(c.New.Float()-c.Baseline.Float()) > scorecards.Noise
			})
	})
}

// remarks are all that is said of a result besides its failures and figures, in every format.
var remarks = []struct {
	title string
	of    func(Entry) []string
}{
	{"Marks, signed" + render.MarkSign + " or" + render.AuditSign + " in tables", func(e Entry) (texts []string) {
		for _, mark := range e.Marks {
			texts = append(texts, strings.TrimSuffix(mark.Name+": "+mark.Detail, ": "))
		}
		return texts
	}},
	{"Improvements", func(e Entry) []string { return e.Improvements }},
	{"Worse, but within chance", func(e Entry) []string { return e.WithinChance }},
	{"Moved thresholds, which a shipped one must follow", func(e Entry) []string {
		if e.MovedThresholds == nil {
			return nil
		}
		return []string{e.MovedThresholds.String()}
	}},
	{"Not comparable with a scorecard of schema 1", func(e Entry) []string {
		others := map[string]string{subjectFAR: "each subject's FAR", subjectFRR: "each subject's FRR", threshold: "thresholds", en50133: "the EN-50133 verdict"}
		var titles []string
		for _, name := range e.NotComparable {
			titles = append(titles, cmp.Or(named(name).Title, others[name]))
		}
		return unlessEmpty(strings.Join(titles, ", "))
	}},
	{"Not in the baseline, and without reliable figures", func(e Entry) []string { return unlessEmpty(e.Note) }},
}

func unlessEmpty(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

func (r *Report) document() *document.Document {
	doc := &document.Document{Data: r}
	switch {
	case r.Updated && r.Passed:
		doc.Heading("The baseline was updated: %s", r.Summary())
	case r.Updated:
		doc.Heading("The baseline was updated, and accepts these failures: %s", r.Summary())
	case r.Passed:
		doc.Heading("The gate passed: %s", r.Summary())
	default:
		doc.Heading("The gate FAILED: %s", r.Summary())
	}
	doc.List(slices.Concat(r.Problems, r.lines(func(e Entry) []string { return e.Failures })))
	section := func(title string, items []string) {
		if len(items) > 0 {
			doc.Heading("%s", title)
			doc.List(items)
		}
	}
	for _, d := range r.study.Datasets {
		if len(r.study.Datasets) > 1 {
			doc.Heading("Dataset %s", d.Name)
		}
		render.About(doc, d.Card)
	}
	if slices.ContainsFunc(r.Results, func(e Entry) bool { return len(e.after.otherSeeds) > 0 }) {
		doc.Paragraph("A random method's figures are means over the study's seeds. Its subjects and thresholds are the first seed's.")
	}
	for _, remark := range remarks {
		section(remark.title, r.lines(remark.of))
	}
	section("Changes since the baseline", r.Changes)
	r.addTable(doc, "baseline to new", func(Entry) bool { return true }, eer, "far", "frr", frrAtFAR)
	for _, p := range protocols.All() {
		var names []string
		for _, figure := range p.Figures {
			names = append(names, figure.Name)
		}
		r.addTable(doc, "its own figures, baseline to new", func(e Entry) bool { return e.Protocol == p.Name && names != nil }, names...)
	}
	if r.UpdateCommand != "" {
		doc.Paragraph("To make the new run the baseline:")
		doc.Code(r.UpdateCommand)
	}
	return doc
}

// lines says each thing once for a method, with the results that it holds for.
func (r *Report) lines(texts func(Entry) []string) (lines []string) {
	type remark struct{ method, text string }
	var cases ordered.Groups[remark, scorecards.Case]
	results := map[string][]scorecards.Case{}
	for _, e := range r.Results {
		results[e.methodName()] = append(results[e.methodName()], e.Case)
		for _, text := range texts(e) {
			cases.Add(remark{e.methodName(), text}, e.Case)
		}
	}
	lineOf := map[string]int{}
	for _, key := range cases.Keys {
		whom := key.method + ", " + caseNames(cases.Values[key], results[key.method])
		if i, begun := lineOf[whom]; begun {
			lines[i] = strings.TrimSuffix(lines[i], ".") + "; " + key.text + "."
		} else {
			lineOf[whom], lines = len(lines), append(lines, whom+": "+key.text+".")
		}
	}
	return lines
}

// caseNames names some of a method's cases, by the protocol alone where all of its cases are meant.
func caseNames(some, all []scorecards.Case) string {
	if len(some) == 1 {
		return render.CaseName(some[0])
	} else if len(some) == len(all) {
		return "all results"
	}
	var names []string
	for _, c := range some {
		name := c.Protocol
		if slices.ContainsFunc(all, func(other scorecards.Case) bool { return other.Protocol == c.Protocol && !slices.Contains(some, other) }) {
			name += " (" + render.Where(c) + ")"
		}
		names = append(names, name)
	}
	return strings.Join(slices.Compact(names), ", ")
}

// addTable adds a table for each protocol, which keeps the rows short enough for a terminal.
func (r *Report) addTable(doc *document.Document, title string, keep func(Entry) bool, names ...string) {
	tables := map[string]*document.Table{}
	for _, e := range r.Results {
		if !keep(e) {
			continue
		}
		if tables[e.Protocol] == nil {
			doc.Heading("%s: %s", e.Protocol, title)
			tables[e.Protocol] = doc.Table("Method", "Case", "Gate")
			for _, name := range names {
				tables[e.Protocol].Header = append(tables[e.Protocol].Header, document.Capitalize(named(name).Title))
			}
		}
		row := []string{render.Signed(e.methodName(), e.Marks), render.Where(e.Case), e.Outcome.words()}
		if e.Outcome == Failed {
			row[2] = "FAILED"
		}
		for _, name := range names {
			row = append(row, e.movement(named(name)))
		}
		tables[e.Protocol].Add(row...)
	}
	for _, table := range tables {
		table.DropIfEmpty(1)
	}
}

// movement is one value where nothing changed, or the result is new.
func (e Entry) movement(m metric) string {
	before, after := m.spell(e.baseline(m, 0)), m.spell(e.after.figure(m, 0))
	if before == after || e.Outcome == Added {
		return after
	}
	return strings.TrimSuffix(before, "%") + " to " + after
}
