package scorecards

import (
	"errors"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
)

// Evidence is all that a scorecard is computed from. A run folder is evidence.
// Methods are numbered as in the outline.
type Evidence interface {
	Outline() *Outline
	Outcome(method int, set string) (*Outcome, error)
	Audit(method int) (Audit, error)
	Probes() ([]trials.Probe, error)
}

// Outline is what is known of a run before any score.
type Outline struct {
	Dataset        Dataset              `json:"dataset"`
	Seed           uint64               `json:"seed"`
	CustomSettings datasets.Options     `json:"custom_settings"`
	Protocols      []protocols.Identity `json:"protocols"`
	Entrants       []Entrant            `json:"methods"`
	Results        []protocols.Result   `json:"results"`
	// Trials has the size of each set.
	Trials map[string]int `json:"trials"`
	// Subjects names the subject numbers.
	Subjects []string `json:"subjects"`
}

// Entrant is a method with what decides which results it has.
type Entrant struct {
	Method
	// NotApplicable is why the method does not fit the dataset.
	NotApplicable   string `json:"not_applicable,omitempty"`
	NeedsBackground bool   `json:"needs_background,omitempty"`
	// Trains says that the method learns from a background where there is one, and so has a model for each.
	Trains bool `json:"trains,omitempty"`
	// StartFailure is why the plugin did not get as far as any job.
	StartFailure string `json:"start_failure,omitempty"`
	Audited      bool   `json:"audited,omitempty"`
}

// Excuse returns why the method has no scores for a planned result, or OK.
func (e Entrant) Excuse(planned protocols.Result) (Status, string) {
	switch {
	case planned.NotApplicable != "":
		return NotApplicable, planned.NotApplicable
	case e.StartFailure != "":
		return Failed, e.StartFailure
	case e.NotApplicable != "":
		return NotApplicable, e.NotApplicable
	case e.NeedsBackground && !planned.Background:
		return NotApplicable, "it trains on other people's typing, and gets none here"
	}
	return OK, ""
}

// CaseOf returns the case of a planned result.
func CaseOf(planned protocols.Result) Case {
	return Case{planned.Protocol, planned.EnrollKeyboard, planned.ProbeKeyboard, planned.Variant}
}

// Outcome is what came of one method on one set of trials.
type Outcome struct {
	// Failure is why the plugin gave no scores. Then the other fields are nil.
	Failure string
	Scored  *trials.Scored
	// Importances are the mean over the templates that report any.
	Importances []float64
}

// Audit is the verdict on a method.
type Audit struct {
	Status AuditStatus `json:"status"`
	Reason string      `json:"reason,omitempty"`
}

// TrialsOf returns the scored trials behind a planned result, given those of its set.
func TrialsOf(evidence Evidence, planned protocols.Result, whole *trials.Scored) (*trials.Scored, error) {
	if planned.Session == 0 {
		return whole, nil
	}
	probes, err := probesOf(evidence, whole)
	if err != nil {
		return nil, err
	}
	return whole.InSession(probes, planned.Session), nil
}

// probesOf returns the attempts, having checked that the streams refer to no others.
func probesOf(evidence Evidence, scored *trials.Scored) ([]trials.Probe, error) {
	probes, err := evidence.Probes()
	if err == nil && slices.ContainsFunc(scored.Streams, func(s trials.Stream) bool { return int(s.Probe)+int(s.Count) > len(probes) }) {
		return nil, errors.New("the stored trials refer to attempts that the run does not have")
	}
	return probes, err
}
