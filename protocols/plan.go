package protocols

import (
	"cmp"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols/trials"
)

// Plan is everything that one method has to do, and the results that come of it.
// Protocols that need the same templates or scores share them.
type Plan struct {
	Attempts  *datasets.Attempts
	Protocols []Identity
	Results   []Planned
	Sets      []*Set
	// Jobs with one background are next to each other.
	Jobs []*Job
	// Probes has an entry for each attempt.
	Probes []trials.Probe
}

// Tested says of each subject whether any trial claims or tries them, and counts those.
func (p *Plan) Tested() (tested []bool, count int) {
	tested = make([]bool, len(p.Attempts.Subjects))
	for _, set := range p.Sets {
		for _, stream := range set.Streams {
			tested[stream.Claimed], tested[stream.Typist] = true, true
		}
	}
	for _, is := range tested {
		if is {
			count++
		}
	}
	return tested, count
}

// Planned says how one result of a scorecard comes from stored scores.
type Planned struct {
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
	// Threshold is given, for scores from elsewhere, in place of Thresholds.
	Threshold trials.Thresholds `json:"threshold,omitempty"`
	// Background says that every template has other people's typing to train on.
	Background bool `json:"background,omitempty"`
	// OneBackground says that both folds train on the same.
	OneBackground bool `json:"one_background,omitempty"`
	// OneAttempt says that a template is enrolled on a single attempt.
	OneAttempt bool `json:"one_attempt,omitempty"`
	// EnrollKeystrokes is the median size of an enrollment, and ProbeKeystrokes that of a probe.
	EnrollKeystrokes int `json:"enroll_keystrokes,omitempty"`
	ProbeKeystrokes  int `json:"probe_keystrokes,omitempty"`
}

// Enrollment is a template for each subject, and the sets of trials against those.
type Enrollment struct {
	Name     string
	Keyboard string
	// Templates are fold A's, then fold B's.
	Templates []Template
	Sets      []*Set
	// Adaptation is set where a template changes between its trials.
	Adaptation *Adaptation

	backgrounds [trials.Folds]*Background
}

// Adaptation scores templates that change with what they accept.
type Adaptation struct {
	// After is the result on which the thresholds are chosen, so its scores must come first.
	After Planned
	// Score fills in the trials against a template that has just been enrolled on these attempts.
	Score func(method Scorer, enrollment []int32, threshold float64, into *trials.Scored) error
}

// Scorer is a method with one subject's template.
type Scorer interface {
	// Enroll replaces the template.
	Enroll(attempts []int32) (enrolled bool, err error)
	// Score fills in the scores of the usable probes.
	Score(into *trials.Scored) error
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
	// Single says that the protocol means it to have one attempt.
	Single bool
}

// Enrollable reports whether there are enough attempts to try.
func (t Template) Enrollable() bool { return len(t.Attempts) >= 2 || t.Single }

// Background is what some templates may train on. A method's process serves one.
type Background struct {
	Name string
	// Data has the keystrokes of the enrollments and probes that such a process sees.
	Data *datasets.Attempts
	// Attempts are other people's, in order, and index From. A protocol without background leaves them empty.
	From     *datasets.Attempts
	Attempts []int32

	// oneBlock is for templates that all meet the same probes.
	oneBlock bool
}

// Thinned returns at most limit attempts, evenly spread; a limit of 0 returns them all.
func (b *Background) Thinned(limit int) []int32 { return thin(b.Attempts, limit) }

// FewerTypists keeps all attempts of at most limit typists, evenly spread; a limit of 0 keeps them all.
func (b *Background) FewerTypists(limit int) *Background {
	subject := func(i int) string { return b.From.Recordings[b.From.List[b.Attempts[i]].Recording].Subject }
	var typists [][]int32
	for from, to := 0, 1; to <= len(b.Attempts); to++ {
		if to == len(b.Attempts) || subject(to) != subject(from) {
			typists, from = append(typists, b.Attempts[from:to]), to
		}
	}
	fewer := *b
	fewer.Attempts = slices.Concat(thin(typists, limit)...)
	return &fewer
}

func thin[T any](items []T, limit int) []T {
	if limit == 0 || len(items) <= limit {
		return items
	}
	thinned := make([]T, limit)
	for i := range thinned {
		thinned[i] = items[i*len(items)/limit]
	}
	return thinned
}

// Set is a named set of trials, in the order of its enrollment's templates.
type Set struct {
	Name string
	trials.Set
	// NewAlteration is set where a method does not get the probes as they were typed.
	NewAlteration func() Alteration

	claims map[int32][]trials.Stream
}

// Alteration gives the keystrokes that a method gets for a probe. It may remember, so it serves one goroutine.
type Alteration func(stream trials.Stream, typed datasets.Keystrokes) datasets.Keystrokes

// Against returns the streams that probe one subject's template: the subject's own first, if it has any.
func (s *Set) Against(subject int32) []trials.Stream { return s.claims[subject] }
