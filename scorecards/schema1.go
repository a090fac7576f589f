package scorecards

import (
	"slices"
	"strings"
)

// toSchema1 takes out all that a run of that schema did not say, so that it still verifies.
func (s *Scorecard) toSchema1() {
	s.Schema, s.Keybench = 1, ""
	for i := range s.Results {
		r := &s.Results[i]
		r.Models, r.Unresolved, r.BySubject = 0, nil, nil
		r.Warnings = slices.DeleteFunc(r.Warnings, func(warning string) bool { return strings.HasSuffix(warning, failuresDecide) })
		for _, m := range Metrics {
			if m.since > 0 {
				delete(r.More, m.Name)
			}
		}
	}
}

// notedInSchema1 are those of a method's marks that its ranking named.
func notedInSchema1(method Method, marks []Mark) []Mark {
	if method.SelfReported {
		return nil
	}
	return marks[:min(1, len(marks))]
}

// Migrate fills in the fields that schema 1 kept as a parameter.
func (m *Method) Migrate() {
	if distances, fromFile := m.Parameters["distances"].(bool); fromFile && !m.External {
		m.SelfReported, m.Distances = true, distances
	}
}
