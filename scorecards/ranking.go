package scorecards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keybench/keybench/protocols"
)

// Ranking orders the methods by their mean EER over the cases of one protocol.
type Ranking struct {
	Protocol string  `json:"protocol"`
	Methods  []Place `json:"methods"`
}

// Place is one method's standing. The ranked come first.
type Place struct {
	// Rank is 0 for a method that is unranked. Equal EERs share a rank.
	Rank   int    `json:"rank,omitempty"`
	Method string `json:"method"`
	EER    Figure `json:"eer"`
	// Note says why the method is unranked, or else what to keep in mind.
	Note string `json:"note,omitempty"`
}

// Compare orders two results by the places of their methods.
func (r Ranking) Compare(a, b *Result) int {
	place := func(result *Result) int {
		return slices.IndexFunc(r.Methods, func(p Place) bool { return p.Method == result.Method })
	}
	return cmp.Compare(place(a), place(b))
}

// Rank ranks on the default protocol, or else on the first protocol that has any figures.
func (s *Scorecard) Rank() Ranking {
	ranking := Ranking{Protocol: s.rankedProtocol()}
	cases := s.RankedCases(ranking.Protocol)
	for _, method := range s.Methods {
		ranking.Methods = append(ranking.Methods, s.place(method, ranking.Protocol, cases))
	}
	places := ranking.Methods
	slices.SortStableFunc(places, func(a, b Place) int {
		eer := func(p Place) float64 {
			if !p.EER.Defined() {
				return 2
			}
			return p.EER.Float()
		}
		return cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(eer(a), eer(b)))
	})
	for i := 1; i < len(places) && places[i].Rank > 0; i++ {
		if places[i].Rank = i + 1; places[i].EER == places[i-1].EER {
			places[i].Rank = places[i-1].Rank
		}
	}
	return ranking
}

func (s *Scorecard) rankedProtocol() string {
	names := []string{protocols.Default}
	for _, p := range s.Protocols {
		names = append(names, p.Name)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return len(s.RankedCases(name)) > 0 }); i >= 0 {
		return names[i]
	}
	return s.Protocols[0].Name
}

// RankedCases lists the cases that a protocol is ranked on, if some method has an EER there.
func (s *Scorecard) RankedCases(protocol string) []Case {
	named := protocols.Named(protocol)
	measured := s.Select(func(r *Result) bool { return r.Protocol == protocol && r.EER.Defined() && named.Ranks(r.Variant) })
	return Distinct(measured, func(r *Result) Case { return r.Case })
}

// place gives every method that is fit to be ranked the rank 1.
func (s *Scorecard) place(method Method, protocol string, cases []Case) Place {
	place := Place{Method: method.Label}
	results := s.Select(func(r *Result) bool { return r.Method == method.Label && r.Protocol == protocol })
	has := func(matches func(*Result) bool) bool { return slices.ContainsFunc(results, matches) }
	sum, count := 0.0, 0
	for _, r := range results {
		if r.EER.Defined() && slices.Contains(cases, r.Case) {
			sum, count = sum+r.EER.Float(), count+1
		}
	}
	if count == len(cases) {
		place.EER = Of(sum / float64(count))
	}
	marks := s.Marks(method.Label)
	if s.Schema == 1 {
		marks = notedInSchema1(method, marks)
	}
	switch {
	case has(func(r *Result) bool { return r.Status == Failed }):
		place.Note = "failed"
	case has(func(r *Result) bool { return r.Audit == AuditFailed }):
		place.Note = strings.Join(MarkNames(marks), "; ")
	case count < len(cases) || !has(func(r *Result) bool { return r.Status == OK }):
		place.Note = "not applicable"
	case count == 0:
		place.Note = "no EER"
	default:
		if place.Note = strings.Join(MarkNames(marks), "; "); !Unranked(marks) {
			place.Rank = 1
		}
	}
	return place
}
