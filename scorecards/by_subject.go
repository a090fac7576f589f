package scorecards

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

// A result lists so many subjects at most, whatever the size of the data.
const (
	sampledSubjects = 250
	// worstOfEachKind counts once for owners and once for targets.
	worstOfEachKind = 125
)

// BySubject is what the gate needs to know of a result's subjects.
type BySubject struct {
	// SameAs stands alone, and names a protocol whose result has the same trials and thresholds. See [Scorecard.SubjectsOf].
	SameAs string `json:"same_as,omitempty"`
	// Subjects counts those whose templates have trials.
	Subjects int `json:"subjects,omitempty"`
	// Sample has everyone or, in a large dataset, the first ones. It does not depend on the scores.
	Sample map[string]Subject `json:"sample,omitempty"`
	// Worst has those of the others whose overlap is highest, as owners or as targets.
	Worst map[string]Subject `json:"worst,omitempty"`
	// Unlisted has the highest of each rate among the rest.
	Unlisted *SubjectRates `json:"unlisted,omitempty"`
}

// Subject counts the trials against one template, and their errors. In JSON it is one line of text.
type Subject struct {
	Genuine, Impostor int
	// Decided are the errors at the result's thresholds, or AtEER where it has none.
	// AtEER and AtFAR are the subject's part of those behind the EER and the FRR at 1 % FAR.
	Decided, AtEER, AtFAR Errors
	metrics.Overlap
}

// Errors are false rejections and false acceptances.
type Errors struct{ Rejected, Accepted int }

// SubjectRates are 0 without such trials. FRR and FAR are at the result's thresholds.
type SubjectRates struct {
	FRR           float64 `json:"frr"`
	FAR           float64 `json:"far"`
	OwnerOverlap  float64 `json:"owner_overlap"`
	TargetOverlap float64 `json:"target_overlap"`
}

// Rates divides the errors by the trials.
func (s Subject) Rates() SubjectRates {
	return SubjectRates{float64(s.Decided.Rejected) / float64(max(1, s.Genuine)), float64(s.Decided.Accepted) / float64(max(1, s.Impostor)), s.Owner, s.Target}
}

const subjectLayout = "%d/%d %d/%d %d %d %d %d %g %g"

// MarshalText implements encoding.TextMarshaler.
func (s Subject) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, subjectLayout, s.Decided.Rejected, s.Genuine, s.Decided.Accepted, s.Impostor,
		s.AtEER.Rejected, s.AtEER.Accepted, s.AtFAR.Rejected, s.AtFAR.Accepted, s.Owner, s.Target), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Subject) UnmarshalText(text []byte) error {
	_, err := fmt.Fscanf(strings.NewReader(string(text)+"\n"), subjectLayout+"\n", &s.Decided.Rejected, &s.Genuine, &s.Decided.Accepted, &s.Impostor,
		&s.AtEER.Rejected, &s.AtEER.Accepted, &s.AtFAR.Rejected, &s.AtFAR.Accepted, &s.Owner, &s.Target)
	impossible := func(e Errors) bool {
		return min(e.Rejected, e.Accepted) < 0 || e.Rejected > s.Genuine || e.Accepted > s.Impostor
	}
	if err != nil || slices.ContainsFunc([]Errors{s.Decided, s.AtEER, s.AtFAR}, impossible) || !(min(s.Owner, s.Target) >= 0 && max(s.Owner, s.Target) <= 1) {
		return fmt.Errorf("%.80q is not a subject's errors", text)
	}
	return nil
}

// SubjectsOf returns what is known of a result's subjects, wherever it is listed, or nil.
func (s *Scorecard) SubjectsOf(r *Result) *BySubject {
	if r.BySubject == nil || r.BySubject.SameAs == "" {
		return r.BySubject
	}
	same := Case{Protocol: r.BySubject.SameAs, EnrollKeyboard: r.EnrollKeyboard, ProbeKeyboard: r.ProbeKeyboard}
	if i := slices.IndexFunc(s.Results, func(other Result) bool { return other.Method == r.Method && other.Case == same }); i >= 0 {
		return s.Results[i].BySubject
	}
	return nil
}

// bySubject lists the subjects, unless an earlier result on these trials has. thresholds is nil where there are none.
func (m *measurement) bySubject(r row, thresholds trials.Thresholds) *BySubject {
	if m.Anonymous || math.IsNaN(m.EER()) {
		return nil
	}
	if first, listed := m.listedIn[r.planned.Thresholds]; listed {
		return &BySubject{SameAs: first}
	} else if r.planned.Variant == "" {
		m.listedIn[r.planned.Thresholds] = r.planned.Protocol
	}
	eerThresholds, farThresholds := m.Hindsight(100)
	atEER, atFAR, overlaps := m.CountsBySubject(eerThresholds), m.CountsBySubject(farThresholds), m.Overlaps()
	decided := atEER
	if thresholds != nil {
		decided = m.CountsBySubject(thresholds)
	}
	var all []namedSubject
	for i, n := range decided {
		if n.Genuine()+n.Impostor() > 0 {
			all = append(all, namedSubject{m.outline.Subjects[i], Subject{
				Genuine: n.Genuine(), Impostor: n.Impostor(), Decided: Errors{n.FalseRejects, n.FalseAccepts},
				AtEER: Errors{atEER[i].FalseRejects, atEER[i].FalseAccepts}, AtFAR: Errors{atFAR[i].FalseRejects, atFAR[i].FalseAccepts},
				Overlap: metrics.Overlap{Owner: math.Round(1e3*overlaps[i].Owner) / 1e3, Target: math.Round(1e3*overlaps[i].Target) / 1e3},
			}})
		}
	}
	return listSubjects(all)
}

type namedSubject struct {
	id string
	Subject
}

func listSubjects(rest []namedSubject) *BySubject {
	b := &BySubject{Subjects: len(rest), Sample: map[string]Subject{}, Worst: map[string]Subject{}}
	take := func(n int, into map[string]Subject) {
		for _, s := range rest[:n] {
			into[s.id] = s.Subject
		}
		rest = rest[n:]
	}
	if len(rest) <= sampledSubjects+2*worstOfEachKind {
		take(len(rest), b.Sample)
		return b
	}
	take(sampledSubjects, b.Sample)
	slices.SortStableFunc(rest, func(s, t namedSubject) int { return cmp.Compare(t.Owner, s.Owner) })
	take(worstOfEachKind, b.Worst)
	slices.SortStableFunc(rest, func(s, t namedSubject) int { return cmp.Compare(t.Target, s.Target) })
	take(worstOfEachKind, b.Worst)
	var most SubjectRates
	for _, s := range rest {
		most = SubjectRates{max(most.FRR, s.Rates().FRR), max(most.FAR, s.Rates().FAR), max(most.OwnerOverlap, s.Owner), max(most.TargetOverlap, s.Target)}
	}
	b.Unlisted = &most
	return b
}
