package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// manyTrials is the size from which a set's memory is reclaimed before the next is loaded.
const manyTrials = 4 << 20

// entry is one method of one run.
type entry struct {
	run     Run
	method  int
	name    string
	observe func(string, scorecards.Case, *metrics.Sorted)
	results []scorecards.Result
	// sum adds up the EERs of the cases under each draw, and has the subjects of the smallest case.
	sum         metrics.Resampled
	cases       int
	rarerTrials int
	// own is the last case's interval as its run prints it.
	own *[2]float64
	// noInterval is why some case cannot be resampled.
	noInterval string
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

func (e *entry) entrant() scorecards.Entrant { return e.run.Evidence.Outline().Entrants[e.method] }

// measure computes the method's results under a protocol from the scores.
func (e *entry) measure(ctx context.Context, protocol string, seed uint64) error {
	outline := e.run.Evidence.Outline()
	audit, err := e.run.Evidence.Audit(e.method)
	if err != nil {
		return err
	}
	for _, planned := range outline.Results {
		if planned.Protocol != protocol {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		result := scorecards.Result{Method: e.name, Case: scorecards.CaseOf(planned), Audit: audit.Status, AuditReason: audit.Reason}
		if err := e.measureCase(planned, &result, seed); err != nil {
			return err
		}
		if outline.Trials[planned.Set] > manyTrials {
			runtime.GC()
		}
		claimed := e.claimed(result.Case)
		if claimed.Status != result.Status || claimed.Audit != result.Audit ||
			claimed.EER.Defined() != result.EER.Defined() || math.Abs(claimed.EER.Float()-result.EER.Float()) > scorecards.Noise {
			return e.run.disagreement(fmt.Sprintf("%q under %s", e.entrant().Label, protocol))
		}
		// Otherwise a method whose scores point the wrong way would just seem far behind.
		if slices.Contains(claimed.Warnings, scorecards.BackwardsWarning) {
			result.Warnings = append(slices.Clone(result.Warnings), scorecards.BackwardsWarning)
		}
		e.results = append(e.results, result)
	}
	return nil
}

// claimed is what the run's scorecard says of a case.
func (e *entry) claimed(c scorecards.Case) *scorecards.Result {
	label := e.entrant().Label
	if found := e.run.Card.Select(func(r *scorecards.Result) bool { return r.Method == label && r.Case == c }); len(found) == 1 {
		return found[0]
	}
	return &scorecards.Result{}
}

func (e *entry) measureCase(planned protocols.Planned, result *scorecards.Result, seed uint64) error {
	if result.Status, result.Reason = e.entrant().Excuse(planned); result.Status != scorecards.OK {
		return nil
	}
	// A result also fails with the set that its thresholds come from, which is read only to confirm that.
	var err error
	if e.claimed(result.Case).Status == scorecards.Failed {
		_, err = scorecards.ThresholdsOf(e.run.Evidence, e.method, planned, metrics.Curve.Threshold)
	}
	var scored *trials.Scored
	if err == nil {
		scored, err = scorecards.TrialsOf(e.run.Evidence, e.method, planned)
	}
	if failure, ok := errors.AsType[*scorecards.FailureError](err); ok {
		result.Status, result.Reason = scorecards.Failed, failure.Reason
		return nil
	} else if err != nil {
		return err
	}
	sorted := metrics.Sort(scored, e.entrant().Models(planned))
	result.Warnings, result.EER = planned.Warnings, scorecards.Of(sorted.EER())
	if !result.EER.Defined() {
		return nil
	}
	if ranked := protocols.Named(planned.Protocol).RankedVariant; ranked == "" || ranked == planned.Variant {
		e.resample(sorted, seed)
	}
	if e.observe != nil {
		e.observe(e.name, result.Case, sorted)
	}
	return nil
}

func (e *entry) resample(sorted *metrics.Sorted, seed uint64) {
	if e.cases++; sorted.Anonymous {
		e.noInterval = "the scores have no subject ids, so subjects cannot be resampled"
		return
	}
	outline := e.run.Evidence.Outline()
	drawn := sorted.ResampleAmong(seed, len(outline.Subjects))
	if drawn.EERs == nil {
		e.noInterval = fmt.Sprintf("an interval needs %d subjects on each keyboard, and there are %d", metrics.MinSubjectsForInterval, drawn.Subjects)
		return
	}
	e.rarerTrials += sorted.RarerTrials()
	if e.sum.EERs != nil {
		floats.Add(e.sum.EERs, drawn.EERs)
		e.sum.Subjects = min(e.sum.Subjects, drawn.Subjects)
		return
	}
	if e.sum = drawn; seed != outline.Seed || drawn.Subjects != len(outline.Subjects) {
		drawn = sorted.Resample(outline.Seed)
	}
	e.own = bounds(sorted.Interval(drawn))
}

func bounds(low, high float64, ok bool) *[2]float64 {
	if !ok {
		return nil
	}
	return &[2]float64{low, high}
}

// mean is the mean EER over the cases under each draw.
func (e *entry) mean() metrics.Resampled {
	eers := slices.Clone(e.sum.EERs)
	floats.Scale(1/float64(e.cases), eers)
	return metrics.Resampled{EERs: eers, Subjects: e.sum.Subjects}
}

func (e *entry) interval(eer scorecards.Figure) *[2]float64 {
	switch {
	case !eer.Defined() || e.noInterval != "":
		return nil
	case e.cases == 1:
		return e.own
	}
	return bounds(e.mean().Around(eer.Float(), e.rarerTrials))
}
