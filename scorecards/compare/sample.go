package compare

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// manyTrials is the size from which a set's memory is reclaimed before the next is loaded.
const manyTrials = 4 << 20

// Sample is all that a comparison needs of one method in one run. A study keeps it, and so reads each run's scores once.
type Sample struct {
	Run     string            `json:"run"`
	Seed    uint64            `json:"seed"`
	Method  scorecards.Method `json:"method"`
	Summary string            `json:"summary,omitempty"`
	// Chosen is for a study to fill in; see [CellRun].
	Chosen []string `json:"chosen,omitempty"`
	// Results are those of one protocol, with no figure but the EER.
	Results       []scorecards.Result `json:"results"`
	Deterministic bool                `json:"deterministic,omitempty"`
	// Pooled says that two models' scores were pooled, as in schema 1.
	Pooled bool `json:"pooled,omitempty"`

	// EER is the mean over the ranked cases, and Draws that mean under each draw of subjects.
	EER      scorecards.Figure `json:"eer"`
	Draws    Draws             `json:"draws,omitempty"`
	Interval *[2]float64       `json:"interval,omitempty"`
	// Subjects are those of the smallest case. RarerTrials are summed over the cases.
	Subjects    int `json:"subjects,omitempty"`
	RarerTrials int `json:"rarer_trials,omitempty"`
	// NoInterval is why some case cannot be resampled.
	NoInterval string `json:"no_interval,omitempty"`
}

// Sample computes one method's results under a protocol from the scores. The seed draws the subjects, and must be the
// same for all samples that are compared. observe may be nil; see [Options].
func (r Run) Sample(ctx context.Context, method int, protocol string, seed uint64, observe func(scorecards.Case, *metrics.Sorted)) (*Sample, error) {
	outline := r.Evidence.Outline()
	entrant := outline.Entrants[method]
	audit, err := r.Evidence.Audit(method)
	if err != nil {
		return nil, err
	}
	s := &Sample{
		Run: r.Name, Seed: outline.Seed, Method: entrant.Method, Summary: entrant.Summary,
		Deterministic: true, Pooled: r.Card.Schema == 1 && entrant.NeedsBackground,
	}
	var cases resampledCases
	for _, planned := range outline.Results {
		if planned.Protocol != protocol {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		result := scorecards.Result{Case: scorecards.CaseOf(planned), Audit: audit.Status, AuditReason: audit.Reason}
		claimed := r.Result(entrant.Label, result.Case)
		sorted, err := r.measure(method, planned, claimed, &result)
		if err != nil {
			return nil, err
		}
		if claimed.Status != result.Status || claimed.Audit != result.Audit ||
			claimed.EER.Defined() != result.EER.Defined() || math.Abs(claimed.EER.Float()-result.EER.Float()) > scorecards.Noise {
			return nil, r.disagreement(fmt.Sprintf("%q under %s", entrant.Label, protocol))
		}
		if s.Results = append(s.Results, result); !result.EER.Defined() {
			continue
		}
		s.Deterministic = s.Deterministic && claimed.Deterministic
		if protocols.Named(protocol).Ranks(planned.Variant) {
			cases.add(sorted, outline, seed)
		}
		if observe != nil {
			observe(result.Case, sorted)
		}
		if outline.Trials[planned.Set] > manyTrials {
			runtime.GC()
		}
	}
	cases.finish(s)
	return s, nil
}

func (r Run) disagreement(what string) error {
	return fmt.Errorf("the scorecard of %s disagrees with its stored scores on %s: see `keybench verify`", r.Name, what)
}

// checkOutline makes sure that what decides comparability is what the scores were made under.
func (r Run) checkOutline() error {
	o := r.Evidence.Outline()
	stored := &scorecards.Scorecard{Dataset: o.Dataset, CustomSettings: o.CustomSettings, Protocols: o.Protocols}
	if len(o.Protocols) == 0 || Comparable(r.Card, stored) != nil || !slices.Equal(protocolNames(r.Card), protocolNames(stored)) {
		return r.disagreement("the data, settings or protocols")
	}
	if !slices.EqualFunc(r.Card.Methods, o.Entrants, func(m scorecards.Method, e scorecards.Entrant) bool { return m.Label == e.Label }) {
		return r.disagreement("the methods")
	}
	return nil
}

// Result is what the run's scorecard says of a case, or else empty.
func (r Run) Result(label string, c scorecards.Case) *scorecards.Result {
	if found := r.Card.Select(func(result *scorecards.Result) bool { return result.Method == label && result.Case == c }); len(found) == 1 {
		return found[0]
	}
	return &scorecards.Result{}
}

// measure fills in a result, and returns its trials if it has any.
func (r Run) measure(method int, planned protocols.Planned, claimed, result *scorecards.Result) (*metrics.Sorted, error) {
	entrant := r.Evidence.Outline().Entrants[method]
	if result.Status, result.Reason = entrant.StatusOf(planned); result.Status != scorecards.OK {
		return nil, nil
	}
	// A result also fails with the set that its thresholds come from, which is read only to confirm that.
	var err error
	if claimed.Status == scorecards.Failed {
		_, err = scorecards.ThresholdsOf(r.Evidence, method, planned, metrics.Curve.Threshold)
	}
	var sorted *metrics.Sorted
	if err == nil {
		sorted, err = scorecards.SortedOf(r.Evidence, method, planned)
	}
	if failure, ok := errors.AsType[*scorecards.FailureError](err); ok {
		result.Status, result.Reason = scorecards.Failed, failure.Reason
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	result.Warnings, result.EER = planned.Warnings, scorecards.Of(sorted.EER())
	// Otherwise a method whose scores point the wrong way would just seem far behind.
	if slices.Contains(claimed.Warnings, scorecards.BackwardsWarning) {
		result.Warnings = append(slices.Clone(result.Warnings), scorecards.BackwardsWarning)
	}
	return sorted, nil
}

// resampledCases are a method's cases under the same draws.
type resampledCases struct {
	eers      []float64
	estimates []*estimate
	// own is the first case's interval as its run prints it.
	own        *[2]float64
	noInterval string
}

func (c *resampledCases) add(sorted *metrics.Sorted, outline *scorecards.Outline, seed uint64) {
	if c.eers = append(c.eers, sorted.EER()); sorted.Anonymous {
		c.noInterval = "the scores have no subject ids, so subjects cannot be resampled"
		return
	}
	drawn := sorted.ResampleAmong(seed, len(outline.Subjects))
	if drawn.EERs == nil {
		c.noInterval = fmt.Sprintf("an interval needs %d subjects on each keyboard, and there are %d", metrics.MinSubjectsForInterval, drawn.Subjects)
		return
	}
	if c.estimates = append(c.estimates, &estimate{[]float64{sorted.EER()}, drawn.EERs, drawn.Subjects, sorted.RarerTrials()}); len(c.estimates) > 1 {
		return
	} else if seed != outline.Seed || drawn.Subjects != len(outline.Subjects) {
		drawn = sorted.Resample(outline.Seed)
	}
	if low, high, ok := sorted.Interval(drawn); ok {
		c.own = &[2]float64{low, high}
	}
}

func (c *resampledCases) finish(s *Sample) {
	s.EER, s.NoInterval = scorecards.Of(stat.Mean(c.eers, nil)), c.noInterval
	if mean := meanOf(c.estimates); mean != nil && c.noInterval == "" {
		if s.Draws, s.Subjects, s.RarerTrials, s.Interval = mean.byDraw, mean.subjects, mean.rarerTrials, c.own; len(c.eers) > 1 {
			s.Interval = mean.interval()
		}
	}
}

// Draws are EERs, or NaN. Their text is packed, since parsing them as numbers would take most of an unchanged study's time.
type Draws []float64

// MarshalText implements encoding.TextMarshaler.
func (d Draws) MarshalText() ([]byte, error) {
	packed, err := binary.Append(nil, binary.LittleEndian, []float64(d))
	return base64.StdEncoding.AppendEncode(nil, packed), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Draws) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	if *d = make(Draws, len(packed)/8); err == nil {
		_, err = binary.Decode(packed, binary.LittleEndian, []float64(*d))
	}
	return err
}
