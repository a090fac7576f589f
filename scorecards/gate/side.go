package gate

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/scorecards"
)

// side is a result as the baseline or the new run has it. One that it lacks has no Status.
type side struct {
	// Result is that of the first seed.
	*scorecards.Result
	otherSeeds []*scorecards.Result
	card       *scorecards.Scorecard
}

func (d *Dataset) sideOf(r *scorecards.Result) side {
	s := side{Result: r, card: d.Card}
	for i, other := range d.OtherSeeds {
		if other.Method == r.Method && other.Case == r.Case {
			s.otherSeeds = append(s.otherSeeds, &d.OtherSeeds[i])
		}
	}
	return s
}

func (s side) seeds() []*scorecards.Result {
	return append([]*scorecards.Result{s.Result}, s.otherSeeds...)
}

func (s side) method() scorecards.Method { return s.card.Method(s.Method) }

func (s side) subjects() *scorecards.BySubject { return s.card.SubjectsOf(s.Result) }

// values has a metric under each seed, for logins of k attempts or with k = 0 for the result itself.
func (s side) values(m metric, k int) (values []float64) {
	for _, r := range s.seeds() {
		values = append(values, m.at(r, k).Float())
	}
	return values
}

// figure is the mean over the seeds.
func (s side) figure(m metric, k int) scorecards.Figure {
	return scorecards.Of(stat.Mean(s.values(m, k), nil))
}

func applies(r *scorecards.Result) bool {
	return r.Status != "" && r.Status != scorecards.NotApplicable
}

// unfit is why the figures cannot be relied on, if so.
func (s side) unfit() string {
	for _, r := range s.seeds() {
		switch {
		case r.Status == "":
			return "missing from the new run"
		case r.Status == scorecards.NotApplicable:
			return "missing, since it is no longer applicable: " + r.Reason
		case r.Status != scorecards.OK:
			return "the plugin failed: " + r.Reason
		case r.Audit == scorecards.AuditFailed:
			return "failed the audit: " + r.AuditReason
		case s.method().External && r.Audit != scorecards.AuditPassed:
			return "external, and not audited"
		}
	}
	if names := s.disqualifying(); len(names) > 0 {
		return "unranked: " + strings.Join(names, "; ")
	}
	return ""
}

// disqualifying names the marks that unrank the method. A control is left out of rankings on purpose, and its figures are sound.
func (s side) disqualifying() []string {
	return scorecards.MarkNames(slices.DeleteFunc(s.card.Marks(s.Method), func(m scorecards.Mark) bool {
		return !m.Unranked || m.Name == scorecards.ControlMark
	}))
}
