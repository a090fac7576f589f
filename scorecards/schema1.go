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

// Upgraded reads a run of schema 1 as a present one, whose two models are kept apart. That schema recorded only
// which methods must train, so trains may name the plugins that do so where they can.
func Upgraded(evidence Evidence, trains map[string]bool) Evidence {
	outline := *evidence.Outline()
	if outline.Schema != 1 {
		return evidence
	}
	outline.Schema, outline.Entrants = Schema, slices.Clone(outline.Entrants)
	for i, entrant := range outline.Entrants {
		outline.Entrants[i].Trains = entrant.NeedsBackground || trains[entrant.Name]
	}
	return upgraded{evidence, &outline}
}

type upgraded struct {
	Evidence
	outline *Outline
}

func (u upgraded) Outline() *Outline { return u.outline }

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
