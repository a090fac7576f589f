package gate

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/render"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *struct{}     `xml:"skipped"`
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
		for _, m := range gated() {
			if before, after := m.at(e.before, 0), m.at(e.after, 0); (m.byDefault || m.shown) && (before.Defined() || after.Defined()) {
				output = append(output, m.Title+": "+m.movement(before, after))
			}
		}
		suite.add(e.Method, render.CaseName(e.Case), e.Failures, append(output, e.Note))
		if e.Outcome == Undefined {
			suite.Skipped, suite.Cases[suite.Tests-1].Skipped = suite.Skipped+1, &struct{}{}
		}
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
