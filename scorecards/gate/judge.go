package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Check is one figure on both sides, with the rules that apply to it.
type Check struct {
	Metric string `json:"metric"`
	// Attempts is k, for a figure of logins.
	Attempts  int               `json:"attempts,omitempty"`
	Baseline  scorecards.Figure `json:"baseline"`
	New       scorecards.Figure `json:"new"`
	Tolerance scorecards.Figure `json:"tolerance"`
	Limit     scorecards.Figure `json:"limit"`
	Outcome   Outcome           `json:"outcome"`
}

// Name is the method with its case.
func (e Entry) Name() string { return e.Method + ", " + render.CaseName(e.Case) }

func (e *Entry) fail(format string, args ...any) {
	e.Failures = append(e.Failures, fmt.Sprintf(format, args...))
}

func (e *Entry) judge(rules Rules, method scorecards.Method) {
	known := applies(e.before)
	demanding := rules.EN50133 != "" || slices.ContainsFunc(slices.Collect(maps.Values(rules.Limit)), scorecards.Figure.Defined)
	if why := unfit(e.after, method); known || demanding {
		if why != "" {
			e.fail("%s", why)
		}
	} else {
		e.Note = why
	}
	e.before = cmp.Or(e.before, &scorecards.Result{})
	if e.after != nil && e.after.Status == scorecards.OK {
		if e.before.EER.Defined() && !e.after.EER.Defined() {
			e.fail("EER is undefined, and was %s", document.Percent(e.before.EER.Float()))
		} else {
			e.checkFigures(rules)
			e.checkVerdict(metrics.Verdict(rules.EN50133))
		}
	}
	e.after = cmp.Or(e.after, &scorecards.Result{})
	switch {
	case len(e.Failures) > 0:
		e.Outcome = Failed
	case e.before.Status != scorecards.OK:
		e.Outcome = Added
	case len(e.Improvements) > 0:
		e.Outcome = Improved
	case !e.after.EER.Defined():
		e.Outcome = Undefined
	default:
		e.Outcome = Passed
	}
}

func (e *Entry) compared() bool {
	return e.before.EER.Defined() && e.after.EER.Defined() &&
		slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Tolerance.Defined() && c.Baseline.Defined() })
}

func (e *Entry) checkFigures(rules Rules) {
	for _, m := range gated() {
		tolerance, limit := rules.Tolerance[m.Name], rules.Limit[m.Name]
		if !m.shown && !tolerance.Defined() && !limit.Defined() {
			continue
		}
		first := 1
		if m.Name != hter && (m.Protocol == "" || m.Protocol == e.Protocol) {
			e.check(m, Check{Tolerance: tolerance, Limit: limit})
			first = 2 // one attempt is the result itself
		}
		if m.OfLogin == nil || !protocols.Named(e.Protocol).Layout.Logins {
			continue
		}
		for k := first; k <= max(1, len(e.before.Attempts), len(e.after.Attempts)); k++ {
			c := Check{Attempts: k, Tolerance: scorecards.Of(float64(k) * tolerance.Float())}
			if k == 1 {
				c.Limit = limit
			}
			e.check(m, c)
		}
	}
}

// check completes and records c. Undefined figures and rules are NaN, for which no comparison holds.
func (e *Entry) check(m metric, c Check) {
	c.Metric, c.Baseline, c.New = m.Name, m.at(e.before, c.Attempts), m.at(e.after, c.Attempts)
	title, sign := m.Title, 1.0
	if c.Attempts > 0 {
		title += fmt.Sprintf(" at k = %d", c.Attempts)
	}
	if m.HigherIsBetter {
		sign = -1
	}
	failures, worse := len(e.Failures), sign*(c.New.Float()-c.Baseline.Float())
	moved := fmt.Sprintf("%s went from %s to %s", title, m.spell(c.Baseline), m.spell(c.New))
	if !c.New.Defined() && (c.Limit.Defined() || c.Tolerance.Defined() && c.Baseline.Defined()) {
		e.fail("%s is undefined", title)
	}
	if m.byDefault && e.before.Status == scorecards.OK && c.Tolerance.Defined() && c.New.Defined() && !c.Baseline.Defined() {
		e.fail("the baseline lacks %s", title)
	}
	if worse > c.Tolerance.Float()+scorecards.Noise {
		e.fail("%s, beyond the tolerance of %s", moved, m.spell(c.Tolerance))
	}
	if sign*(c.New.Float()-c.Limit.Float()) > scorecards.Noise {
		e.fail("%s is %s, beyond the limit of %s", title, m.spell(c.New), m.spell(c.Limit))
	}
	switch {
	case len(e.Failures) > failures:
		c.Outcome = Failed
	case !c.Tolerance.Defined() && !c.Limit.Defined():
		c.Outcome = Shown
	case !c.New.Defined():
		c.Outcome = Undefined
	case -worse > c.Tolerance.Float()+scorecards.Noise:
		c.Outcome, e.Improvements = Improved, append(e.Improvements, moved)
	default:
		c.Outcome = Passed
	}
	e.Checks = append(e.Checks, c)
}

// grade orders the verdicts. Anything else is under all of them.
func grade(verdict metrics.Verdict) int {
	return slices.Index([]metrics.Verdict{metrics.Fails, metrics.Unproven, metrics.Meets}, verdict)
}

func verdictOf(r *scorecards.Result) metrics.Verdict {
	if r.EN50133 == nil {
		return "undefined"
	}
	return r.EN50133.Verdict
}

func (e *Entry) checkVerdict(required metrics.Verdict) {
	before, after := verdictOf(e.before), verdictOf(e.after)
	if grade(after) < grade(before) {
		e.fail("the EN-50133 verdict fell from %s to %s", before, after)
	} else if grade(after) > grade(before) && grade(before) >= 0 {
		e.Improvements = append(e.Improvements, fmt.Sprintf("the EN-50133 verdict rose from %s to %s", before, after))
	}
	if grade(after) < grade(required) {
		e.fail("the EN-50133 verdict is %q, and the config requires %q", after, required)
	}
}
