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
		var output []string
		for _, remark := range remarks {
			for _, text := range remark.of(e) {
				output = append(output, remark.title+": "+text)
			}
		}
		for _, m := range gated {
			if (m.byDefault || m.shown) && (m.Of(e.before.Result).Defined() || m.Of(e.after.Result).Defined()) {
				output = append(output, m.Title+": "+e.movement(m))
			}
		}
		suite.add(e.methodName(), render.CaseName(e.Case), e.Failures, output)
		if e.Outcome == Undefined || e.Outcome == NotComparable {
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
