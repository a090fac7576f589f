package gate

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/document"
	"github.com/keybench/keybench/scorecards/render"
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
	for _, outcome := range []Outcome{Failed, Improved, Added} {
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
			slices.ContainsFunc(e.Checks, func(c Check) bool { return math.Abs(c.New.Float()-c.Baseline.Float()) > compare.Noise })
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
	r.addTable(doc, "lockouts, baseline to new", func(e Entry) bool { return e.before.Continuous != nil || e.after.Continuous != nil },
		"impostor_keystrokes_to_lock", "impostors_never_locked", "owner_locks_per_10000")
	if r.UpdateCommand != "" {
		doc.Paragraph("To make the new run the baseline:")
		doc.Code(r.UpdateCommand)
	}
	return doc
}

// lines has one for each result of which there is something to say.
func (r *Report) lines(texts func(Entry) []string) []string {
	var lines []string
	for _, e := range r.Results {
		if text := strings.Join(texts(e), "; "); text != "" {
			lines = append(lines, e.Name()+": "+text+".")
		}
	}
	return lines
}

// addTable adds a table for each protocol, which keeps the rows short enough for a terminal.
func (r *Report) addTable(doc *document.Document, title string, keep func(Entry) bool, names ...string) {
	columns := slices.DeleteFunc(metrics(), func(m metric) bool { return !slices.Contains(names, m.name) })
	tables := map[string]*document.Table{}
	for _, e := range r.Results {
		if !keep(e) {
			continue
		}
		if tables[e.Protocol] == nil {
			doc.Heading("%s: %s", e.Protocol, title)
			tables[e.Protocol] = doc.Table("Method", "Case", "Gate")
			for _, m := range columns {
				tables[e.Protocol].Header = append(tables[e.Protocol].Header, strings.ToUpper(m.title[:1])+m.title[1:])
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

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (s *junitSuite) add(class, name string, failures, output []string) {
	c := junitCase{Class: class, Name: name, Output: strings.TrimSpace(strings.Join(output, "\n"))}
	if len(failures) > 0 {
		c.Failure = &junitFailure{failures[0], strings.Join(failures, "\n")}
		s.Failures++
	}
	s.Tests, s.Cases = s.Tests+1, append(s.Cases, c)
}

// writeJUnit has a test for the gate as a whole, so that one that compared nothing fails, then one for each result.
func (r *Report) writeJUnit(w io.Writer) error {
	suite := junitSuite{Name: "keybench gate"}
	if r.Synthetic {
		suite.Name += ", on synthetic data"
	}
	suite.add("keybench", "the rules were applied", r.Problems, slices.Concat(r.Changes, []string{r.UpdateCommand}))
	for _, e := range r.Results {
		output := slices.Clone(e.Improvements)
		for _, m := range metrics() {
			if before, after := m.at(e.before, 0), m.at(e.after, 0); (m.byDefault || m.shown) && (before.Defined() || after.Defined()) {
				output = append(output, m.title+": "+m.movement(before, after))
			}
		}
		suite.add(e.Method, render.CaseName(e.Case), e.Failures, append(output, e.Note))
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
