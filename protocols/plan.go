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
