package gate

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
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
	for _, outcome := range []Outcome{Failed, Improved, Added, Undefined} {
		if n := r.Count(outcome); n > 0 {
			summary += fmt.Sprintf(", %d %s", n, outcome)
		}
	}
	return summary
}

// Outdated reports whether the baseline would change in any figure or result.
func (r *Report) Outdated() bool {
	return slices.ContainsFunc(r.Results, func(e Entry) bool {
		return e.before.Status != e.after.Status || verdictOf(e.before) != verdictOf(e.after) ||
			slices.ContainsFunc(e.Checks, func(c Check) bool {
				return c.New.Defined() != c.Baseline.Defined() || math.Abs(c.New.Float()-c.Baseline.Float()) > scorecards.Noise
			})
	})
}

func (r *Report) document() *document.Document {
	doc := &document.Document{Data: r}
	if r.Passed {
		doc.Heading("The gate passed: %s", r.Summary())
	} else {
		doc.Heading("The gate FAILED: %s", r.Summary())
	}
	doc.List(slices.Concat(r.Problems, r.lines(func(e Entry) []string { return e.Failures })))
	section := func(title string, items []string) {
		if len(items) > 0 {
			doc.Heading("%s", title)
			doc.List(items)
		}
	}
	render.About(doc, r.card)
	section("Improvements", r.lines(func(e Entry) []string { return e.Improvements }))
	section("Changes since the baseline", r.Changes)
	section("Not in the baseline, and without reliable figures", r.lines(func(e Entry) []string { return []string{e.Note} }))
	r.addTable(doc, "baseline to new", func(Entry) bool { return true }, eer, "far", "frr")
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

// lines has one for each thing there is to say. What holds for all of a method's results is said once.
func (r *Report) lines(texts func(Entry) []string) []string {
	said := map[string][]string{}
	for _, e := range r.Results {
		said[e.Method] = append(said[e.Method], strings.Join(texts(e), "; "))
	}
	var lines []string
	once := map[string]bool{}
	for method, all := range said {
		once[method] = len(all) > 1 && len(slices.Compact(all)) == 1
	}
	for _, e := range r.Results {
		switch text := strings.Join(texts(e), "; "); {
		case text == "":
		case !once[e.Method]:
			lines = append(lines, e.Name()+": "+text+".")
		case said[e.Method] != nil:
			lines, said[e.Method] = append(lines, e.Method+", all results: "+text+"."), nil
		}
	}
	return lines
}

// addTable adds a table for each protocol, which keeps the rows short enough for a terminal.
func (r *Report) addTable(doc *document.Document, title string, keep func(Entry) bool, names ...string) {
	columns := slices.DeleteFunc(gated(), func(m metric) bool { return !slices.Contains(names, m.Name) })
	tables := map[string]*document.Table{}
	for _, e := range r.Results {
		if !keep(e) {
			continue
		}
		if tables[e.Protocol] == nil {
			doc.Heading("%s: %s", e.Protocol, title)
			tables[e.Protocol] = doc.Table("Method", "Case", "Gate")
			for _, m := range columns {
				tables[e.Protocol].Header = append(tables[e.Protocol].Header, strings.ToUpper(m.Title[:1])+m.Title[1:])
			}
		}
		row := []string{e.Method, render.Where(e.Case), string(e.Outcome)}
		if e.Outcome == Failed {
			row[2] = "FAILED"
		}
		for _, m := range columns {
			row = append(row, m.movement(m.at(e.before, 0), m.at(e.after, 0)))
		}
		tables[e.Protocol].Add(row...)
	}
}

// movement is one value where nothing changed.
func (m metric) movement(before, after scorecards.Figure) string {
	if m.spell(before) == m.spell(after) {
		return m.spell(after)
	}
	return strings.TrimSuffix(m.spell(before), "%") + " to " + m.spell(after)
}
