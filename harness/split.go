package harness

import (
	"math"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// Split is the default protocol on one dataset, for those who score its trials with a program of their own.
type Split struct {
	Attempts *datasets.Attempts
	// Roles has each attempt's.
	Roles []Role
	// Trials has each keyboard's. A score is 0 to begin with, or NaN where the trial fails whatever the method.
	Trials []*trials.Scored
	// Marks and TwoModels are what a file of scores says of itself.
	Marks     []scorecards.Mark
	TwoModels bool

	results []protocols.Planned
	// sets names each of Trials.
	sets []string
}

// Role is what an attempt is used for.
type Role string

// No method sees an attempt that is Unused: a failed acquisition, or a window that straddles enrollment and probes.
const (
	Enroll Role = "enroll"
	Probe  Role = "probe"
	Unused Role = "unused"
)

// NewSplit plans the default protocol.
func NewSplit(attempts *datasets.Attempts) (*Split, error) {
	plan, err := protocols.PlanOf(attempts, protocols.Default)
	if err != nil {
		return nil, err
	}
	return splitOf(plan), nil
}

func splitOf(plan *protocols.Plan) *Split {
	s := &Split{Attempts: plan.Attempts, Roles: slices.Repeat([]Role{Unused}, len(plan.Attempts.List))}
	for _, planned := range plan.Results {
		if planned.Protocol != protocols.Default {
			continue
		}
		s.results = append(s.results, planned)
		for _, job := range plan.Jobs {
			if i := slices.IndexFunc(job.Enrollment.Sets, func(set *protocols.Set) bool { return set.Name == planned.Set }); i >= 0 {
				s.add(job.Enrollment, job.Enrollment.Sets[i])
				break
			}
		}
	}
	return s
}

func (s *Split) add(enrollment *protocols.Enrollment, set *protocols.Set) {
	scored := &trials.Scored{Set: set.Set, Scores: make([]float64, set.Len())}
	for _, subject := range set.Claimed {
		template := enrollment.Template(subject)
		if !template.Enrollable() {
			scored.Unenrolled = append(scored.Unenrolled, subject)
		}
		for _, attempt := range template.Attempts {
			s.Roles[attempt] = Enroll
		}
	}
	for stream, scores := range scored.All() {
		enrollable := enrollment.Template(stream.Claimed).Enrollable()
		for i := range scores {
			attempt := int(stream.Probe) + i
			if !s.Attempts.List[attempt].Failed {
				s.Roles[attempt] = Probe
			}
			if s.Roles[attempt] != Probe || !enrollable {
				scores[i] = math.NaN()
			}
		}
	}
	s.sets, s.Trials = append(s.sets, set.Name), append(s.Trials, scored)
}
