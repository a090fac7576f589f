package scorecards

import "slices"

// Mark is something that a reader must know before trusting a method's figures. It goes wherever they go.
type Mark struct {
	// Name is a few words that fit in a table, and Detail the rest of the sentence.
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	// Unranked keeps the method out of every ranking.
	Unranked bool `json:"unranked,omitempty"`
}

// The names of the marks of a method that has seen some of the tested people, that failed the audit, or that measures no typing.
const (
	PretrainedMark  = "pretrained on this dataset"
	TunedMark       = "tuned on this dataset"
	FailedAuditMark = "failed the audit"
	ControlMark     = "control"
)

// Marks lists all of a method's, each once: those that it carries, and those that follow from its fields and results.
func (s *Scorecard) Marks(label string) []Mark {
	method := s.Method(label)
	has := func(matches func(*Result) bool) bool {
		return len(s.Select(func(r *Result) bool { return r.Method == label && matches(r) })) > 0
	}
	var marks []Mark
	add := func(applies bool, mark Mark) {
		if applies && !slices.ContainsFunc(marks, func(m Mark) bool { return m.Name == mark.Name }) {
			marks = append(marks, mark)
		}
	}
	failedAudit := has(func(r *Result) bool { return r.Audit == AuditFailed })
	add(failedAudit, Mark{Name: FailedAuditMark, Unranked: true})
	add(method.Pretrained && !slices.Contains(MarkNames(method.Marks), PretrainedMark), Mark{Name: PretrainedMark, Unranked: true})
	add(method.Control, Mark{Name: ControlMark, Unranked: true})
	add(method.External && !failedAudit && has(func(r *Result) bool { return r.Status == OK && r.Audit != AuditPassed }), Mark{Name: "not audited"})
	add(method.SelfReported, Mark{Name: "self-reported"})
	for _, mark := range method.Marks {
		add(true, mark)
	}
	return marks
}

// Unranked reports whether any of the marks keeps a method out of the rankings.
func Unranked(marks []Mark) bool {
	return slices.ContainsFunc(marks, func(m Mark) bool { return m.Unranked })
}

// MarkNames lists the names of the marks.
func MarkNames(marks []Mark) []string {
	names := make([]string, len(marks))
	for i, mark := range marks {
		names[i] = mark.Name
	}
	return names
}
