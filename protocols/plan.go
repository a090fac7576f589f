package protocols

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols/trials"
)

// Limits on a dataset's shape.
const (
	MinSubjects  = 4
	MaxKeyboards = 100
)

// Plan is everything that one method has to do, and the results that come of it.
// Protocols that need the same templates or scores share them.
type Plan struct {
	Attempts  *datasets.Attempts
	Protocols []Identity
	Results   []Result
	Sets      []*Set
	// Jobs with one background are next to each other.
	Jobs []*Job
	// Probes has an entry for each attempt.
	Probes []trials.Probe
}

// Result says how one row of a scorecard comes from stored scores.
type Result struct {
	Protocol       string `json:"protocol"`
	EnrollKeyboard string `json:"enroll_keyboard"`
	ProbeKeyboard  string `json:"probe_keyboard"`
	Variant        string `json:"variant,omitempty"`
	// NotApplicable is why the protocol does not fit the data. Then the fields below are empty.
	NotApplicable string   `json:"not_applicable,omitempty"`
	Warnings      []string `json:"warnings,omitempty"`
	// Set names the trials, and Thresholds the trials on which the thresholds are chosen.
	Set        string `json:"set,omitempty"`
	Thresholds string `json:"thresholds,omitempty"`
	// Threshold is given for each fold, for scores from elsewhere, in place of Thresholds.
	Threshold *[trials.Folds]float64 `json:"threshold,omitempty"`
	// Background says that every template has other people's typing to train on.
	Background bool `json:"background,omitempty"`
	// EnrollKeystrokes is the median size of an enrollment, and ProbeKeystrokes that of a probe.
	EnrollKeystrokes int `json:"enroll_keystrokes,omitempty"`
	ProbeKeystrokes  int `json:"probe_keystrokes,omitempty"`
	// Session keeps only that probe session.
	Session int32 `json:"session,omitempty"`
	// Attempts asks for the rates of logins with up to this many attempts.
	Attempts int `json:"attempts,omitempty"`
	// Rejections asks for lockouts after this many rejections in a row.
	Rejections int `json:"rejections,omitempty"`
}

// Enrollment is a template for each subject, and the sets of trials against those.
type Enrollment struct {
	Name     string
	Keyboard string
	// Templates are fold A's, then fold B's.
	Templates []Template
	Sets      []*Set
	// Relearner is set where the templates change from session to session.
	Relearner *Relearner

	backgrounds [trials.Folds]*Background
}

// Template returns that of a subject who has one.
func (e *Enrollment) Template(subject int32) Template {
	i, _ := slices.BinarySearchFunc(e.Templates, subject, func(t Template, subject int32) int {
		return cmp.Or(cmp.Compare(trials.Fold(t.Subject), trials.Fold(subject)), cmp.Compare(t.Subject, subject))
	})
	return e.Templates[i]
}

// Template is the usable attempts with which a subject enrolls.
type Template struct {
	Subject  int32
	Attempts []int32
}

// Enrollable reports whether there are enough attempts to try.
func (t Template) Enrollable() bool { return len(t.Attempts) >= 2 }

// Background is what one fold's templates may train on.
type Background struct {
	Name string
	// Attempts are the other fold's, in order. A protocol without background leaves them empty.
	Attempts []int32
}

// Thinned returns at most limit attempts, evenly spread; a limit of 0 returns them all.
func (b *Background) Thinned(limit int) []int32 {
	if limit == 0 || len(b.Attempts) <= limit {
		return b.Attempts
	}
	thinned := make([]int32, limit)
	for i := range thinned {
		thinned[i] = b.Attempts[i*len(b.Attempts)/limit]
	}
	return thinned
}

// Set is a named set of trials, in the order of its enrollment's templates.
type Set struct {
	Name string
	trials.Set
	// Effort is set where the impostors' probes are retimed.
	Effort Effort

	claims map[int32][]trials.Stream
}

// Against returns the streams that probe one subject's template: the subject's own first, if it has any.
func (s *Set) Against(subject int32) []trials.Stream { return s.claims[subject] }

// planner builds a Plan.
type planner struct {
	Plan
	keyboards   []*keyboard
	enrollments []*Enrollment
	// protocol is the one being planned.
	protocol string
}

// NewPlan plans the chosen protocols on a dataset.
func NewPlan(attempts *datasets.Attempts, chosen []Choice) (*Plan, error) {
	if n := len(attempts.Subjects); n < MinSubjects {
		return nil, fmt.Errorf("two folds need at least %d subjects, and the data has %d", MinSubjects, n)
	}
	if n := len(attempts.Keyboards); n > MaxKeyboards {
		return nil, fmt.Errorf("the data has %d keyboards, and the limit is %d: is the right column read as the keyboard?", n, MaxKeyboards)
	}
	p := &planner{Plan: Plan{Attempts: attempts}}
	p.splitInHalves()
	for _, choice := range chosen {
		p.protocol, p.Protocols = choice.Name, append(p.Protocols, choice.Identity)
		if err := choice.protocol.plan(p, choice.values); err != nil {
			return nil, fmt.Errorf("protocol %s: %w", choice.Name, err)
		}
	}
	p.makeJobs()
	return &p.Plan, nil
}

func (p *planner) add(result Result) {
	result.Protocol = p.protocol
	p.Results = append(p.Results, result)
}

func (p *planner) skip(enrollKeyboard, probeKeyboard, format string, args ...any) {
	p.add(Result{EnrollKeyboard: enrollKeyboard, ProbeKeyboard: probeKeyboard, NotApplicable: fmt.Sprintf(format, args...)})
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
