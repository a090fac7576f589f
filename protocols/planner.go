package protocols

import (
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// Limits on a dataset's shape.
const (
	MinSubjects  = 4
	MaxKeyboards = 100
)

// planner builds a Plan.
type planner struct {
	Plan
	keyboards   []*keyboard
	enrollments []*Enrollment
	backgrounds map[string]*Background
	// protocol is the one being planned.
	protocol Identity
}

// NewPlan plans the chosen protocols on a dataset.
func NewPlan(attempts *datasets.Attempts, chosen []Choice) (*Plan, error) {
	if n := len(attempts.Subjects); n < MinSubjects {
		return nil, fmt.Errorf("two folds need at least %d subjects, and the data has %d", MinSubjects, n)
	}
	if n := len(attempts.Keyboards); n > MaxKeyboards {
		return nil, fmt.Errorf("the data has %d keyboards, and the limit is %d: is the right column read as the keyboard?", n, MaxKeyboards)
	}
	p := &planner{Plan: Plan{Attempts: attempts}, backgrounds: map[string]*Background{}}
	p.splitInHalves()
	for _, choice := range chosen {
		p.protocol, p.Protocols = choice.Identity, append(p.Protocols, choice.Identity)
		if err := choice.protocol.plan(p, choice.values); err != nil {
			return nil, fmt.Errorf("protocol %s: %w", choice.Name, err)
		}
	}
	p.makeJobs()
	return &p.Plan, nil
}

// PlanOf plans one protocol with its default parameters.
func PlanOf(attempts *datasets.Attempts, name string) (*Plan, error) {
	chosen, err := Choose([]params.Spec{{Name: name}})
	if err != nil {
		return nil, err
	}
	return NewPlan(attempts, chosen)
}

func (p *planner) add(result Planned) {
	result.Protocol = p.protocol.Name
	p.Results = append(p.Results, result)
}

func (p *planner) skip(enrollKeyboard, probeKeyboard, format string, args ...any) {
	p.add(Planned{EnrollKeyboard: enrollKeyboard, ProbeKeyboard: probeKeyboard, NotApplicable: fmt.Sprintf(format, args...)})
}

// asked reports whether the user changed a parameter.
func (p *planner) asked(param string) bool { return p.protocol.Custom[param] != "" }

// shortOf warns where the user asked for more than the data has.
func (p *planner) shortOf(param string, values params.Values, available int) []string {
	if !p.asked(param) || values.Int(param) <= available {
		return nil
	}
	return []string{fmt.Sprintf("%s=%d was asked for, but the data allows only %d", param, values.Int(param), available)}
}

// background returns the one of that name, which fill completes on first use.
func (p *planner) background(name string, fill func(*Background)) *Background {
	if p.backgrounds[name] == nil {
		p.backgrounds[name] = &Background{Name: name}
		fill(p.backgrounds[name])
	}
	return p.backgrounds[name]
}

// enrollment returns the one of that name, which fill completes on first use.
func (p *planner) enrollment(name string, fill func(*Enrollment)) *Enrollment {
	if i := slices.IndexFunc(p.enrollments, func(e *Enrollment) bool { return e.Name == name }); i >= 0 {
		return p.enrollments[i]
	}
	e := &Enrollment{Name: name}
	fill(e)
	p.enrollments = append(p.enrollments, e)
	return e
}

// set returns the enrollment's set of that name. On first use, against appends the streams that
// probe a subject's template, and says whether the subject is claimed at all.
func (p *planner) set(e *Enrollment, name string, against func(streams []trials.Stream, subject int32) ([]trials.Stream, bool)) *Set {
	name = e.Name + "." + name
	if i := slices.IndexFunc(e.Sets, func(s *Set) bool { return s.Name == name }); i >= 0 {
		return e.Sets[i]
	}
	s := &Set{Name: name, claims: make(map[int32][]trials.Stream, len(e.Templates))}
	var ends []int
	for i, template := range e.Templates {
		var claimed bool
		if s.Streams, claimed = against(s.Streams, template.Subject); claimed {
			s.Claimed, ends = append(s.Claimed, template.Subject), append(ends, len(s.Streams))
		}
		if i == 0 {
			s.Streams = slices.Grow(s.Streams, len(s.Streams)*len(e.Templates))
		}
	}
	from := 0
	for i, subject := range s.Claimed {
		s.claims[subject], from = s.Streams[from:ends[i]], ends[i]
	}
	e.Sets, p.Sets = append(e.Sets, s), append(p.Sets, s)
	return s
}

func appendStream(streams []trials.Stream, claimed, typist, from, to int32) []trials.Stream {
	if from == to {
		return streams
	}
	return append(streams, trials.Stream{Claimed: claimed, Typist: typist, Probe: from, Count: to - from})
}

// resultOf is that of a set at its own thresholds.
func (p *planner) resultOf(e *Enrollment, set *Set) Planned {
	result := Planned{
		EnrollKeyboard: e.Keyboard, ProbeKeyboard: e.Keyboard, Set: set.Name, Thresholds: set.Name,
		Background: true, OneBackground: e.backgrounds[0] == e.backgrounds[1],
	}
	var enrollments, probes []int
	for _, template := range e.Templates {
		background := e.backgrounds[trials.Fold(template.Subject)]
		size := func(attempt int32) int {
			return int(background.Data.List[attempt].To - background.Data.List[attempt].From)
		}
		result.Background = result.Background && len(background.Attempts) > 0
		keystrokes := 0
		for _, attempt := range template.Attempts {
			keystrokes += min(size(attempt), int(p.Probes[attempt].Keystrokes))
		}
		enrollments = append(enrollments, keystrokes)
		if streams := set.Against(template.Subject); len(streams) > 0 && streams[0].Genuine() {
			for i := range streams[0].Count {
				probes = append(probes, size(streams[0].Probe+i))
			}
		}
	}
	result.EnrollKeystrokes, result.ProbeKeystrokes = lowerMedian(enrollments), lowerMedian(probes)
	return result
}
