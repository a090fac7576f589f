package scorecards

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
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
	// Schema is that of the run's scorecard, if not the present one. Keybench is the version that started it.
	Schema   int    `json:"-"`
	Keybench string `json:"-"`

	Dataset        Dataset              `json:"dataset"`
	Seed           uint64               `json:"seed"`
	CustomSettings datasets.Options     `json:"custom_settings"`
	Protocols      []protocols.Identity `json:"protocols"`
	Entrants       []Entrant            `json:"methods"`
	Results        []protocols.Planned  `json:"results"`
	// Trials has the size of each set.
	Trials map[string]int `json:"trials"`
	// Subjects names the subject numbers.
	Subjects []string `json:"subjects"`
}

// MethodNumber is the place among the Entrants of the one with this label, or -1.
func (o *Outline) MethodNumber(label string) int {
	return slices.IndexFunc(o.Entrants, func(e Entrant) bool { return e.Label == label })
}

// ResultNumber is the place of a case among the Results, or -1.
func (o *Outline) ResultNumber(c Case) int {
	return slices.IndexFunc(o.Results, func(planned protocols.Planned) bool { return CaseOf(planned) == c })
}

// Choice returns the protocol of a planned result, with the run's parameters.
func (o *Outline) Choice(planned protocols.Planned) (protocols.Choice, error) {
	for _, identity := range o.Protocols {
		if identity.Name == planned.Protocol {
			return identity.Choice()
		}
	}
	return protocols.Choice{}, fmt.Errorf("the run has a result under %q, which is not among its protocols", planned.Protocol)
}

// Entrant is a method with what decides which results it has.
type Entrant struct {
	Method
	// Summary is the method's own line about itself.
	Summary string `json:"summary,omitempty"`
	// NotApplicable is why the method does not fit the dataset.
	NotApplicable   string `json:"not_applicable,omitempty"`
	NeedsBackground bool   `json:"needs_background,omitempty"`
	// Trains says that the method learns from a background where there is one, and so has a model for each.
	Trains bool `json:"trains,omitempty"`
	// TwoModels says that each fold's scores have their own scale in every result, as when each fold has its own parameters.
	TwoModels bool `json:"two_models,omitempty"`
	// EnrollsOnOne says that one attempt is enough for a template.
	EnrollsOnOne bool `json:"enrolls_on_one,omitempty"`
	// StartFailure is why the plugin did not get as far as any job.
	StartFailure string `json:"start_failure,omitempty"`
	Audited      bool   `json:"audited,omitempty"`
}

// StatusOf returns why the method has no scores for a planned result, or OK.
func (e Entrant) StatusOf(planned protocols.Planned) (Status, string) {
	switch {
	case planned.NotApplicable != "":
		return NotApplicable, planned.NotApplicable
	case e.StartFailure != "":
		return Failed, e.StartFailure
	case e.NotApplicable != "":
		return NotApplicable, e.NotApplicable
	case e.NeedsBackground && !planned.Background:
		return NotApplicable, "it trains on other people's typing, and gets none here"
	case planned.OneAttempt && !e.EnrollsOnOne:
		return NotApplicable, "it does not declare that it can enroll on one attempt"
	}
	return OK, ""
}

// Models is 2 if each fold has its own in a planned result, and otherwise 1.
func (e Entrant) Models(planned protocols.Planned) int {
	if e.TwoModels || e.Trains && planned.Background && !planned.OneBackground {
		return trials.Folds
	}
	return 1
}

// CaseOf returns the case of a planned result.
func CaseOf(planned protocols.Planned) Case {
	return Case{planned.Protocol, planned.EnrollKeyboard, planned.ProbeKeyboard, planned.Variant}
}

// Outcome is what came of one method on one set of trials.
type Outcome struct {
	// Failure is why the plugin gave no scores. Then the other fields are nil.
	Failure string
	Scored  *trials.Scored
	// Importances are the mean over the templates that report any.
	Importances []float64
	// Deterministic and NoDraws are as in a [Result], though both may be set.
	Deterministic, NoDraws bool
}

// Audit is the verdict on a method.
type Audit struct {
	Status AuditStatus `json:"status"`
	Reason string      `json:"reason,omitempty"`
}

// FailureError says that a result has no scores because its plugin failed.
type FailureError struct{ Reason string }

func (e *FailureError) Error() string { return "the plugin failed: " + e.Reason }

// TrialsOf loads the scored trials behind a planned result. It fails with a *FailureError if the plugin did.
func TrialsOf(evidence Evidence, method int, planned protocols.Planned) (*trials.Scored, error) {
	outcome, err := evidence.Outcome(method, planned.Set)
	if err != nil {
		return nil, err
	} else if outcome.Failure != "" {
		return nil, &FailureError{outcome.Failure}
	}
	return selectTrials(evidence, planned, outcome.Scored)
}

// SortedOf is TrialsOf, sorted within each of the result's models.
func SortedOf(evidence Evidence, method int, planned protocols.Planned) (*metrics.Sorted, error) {
	scored, err := TrialsOf(evidence, method, planned)
	if err != nil {
		return nil, err
	}
	return metrics.Sort(scored, evidence.Outline().Entrants[method].Models(planned)), nil
}

// BaseOf is SortedOf for the trials on which a result's thresholds are chosen.
func BaseOf(evidence Evidence, method int, planned protocols.Planned) (*metrics.Sorted, error) {
	planned.Protocol, planned.Set = "", planned.Thresholds // so that no protocol selects among them
	return SortedOf(evidence, method, planned)
}

// ThresholdsOf chooses a planned result's thresholds on the trials that its protocol sets aside for that.
// choose is [metrics.Curve.Threshold] for those of the scorecard.
func ThresholdsOf(evidence Evidence, method int, planned protocols.Planned, choose func(metrics.Curve) float64) (trials.Thresholds, error) {
	if planned.Thresholds == "" {
		return givenThresholds(planned), nil
	}
	base, err := BaseOf(evidence, method, planned)
	if err != nil {
		return nil, err
	}
	return base.Thresholds(choose), nil
}

func givenThresholds(planned protocols.Planned) trials.Thresholds {
	if len(planned.Threshold) == 0 {
		return trials.Thresholds{math.NaN(), math.NaN()}
	}
	return planned.Threshold
}

func selectTrials(evidence Evidence, planned protocols.Planned, whole *trials.Scored) (*trials.Scored, error) {
	protocol := protocols.Named(planned.Protocol)
	if !protocol.SelectsTrials() {
		return whole, nil
	}
	probes, err := probesOf(evidence, whole)
	if err != nil {
		return nil, err
	}
	return protocol.Trials(planned.Variant, whole, probes), nil
}

// probesOf returns the attempts, having checked that the streams refer to no others.
func probesOf(evidence Evidence, scored *trials.Scored) ([]trials.Probe, error) {
	probes, err := evidence.Probes()
	if err == nil && slices.ContainsFunc(scored.Streams, func(s trials.Stream) bool { return int(s.Probe)+int(s.Count) > len(probes) }) {
		return nil, errors.New("the stored trials refer to attempts that the run does not have")
	}
	return probes, err
}
