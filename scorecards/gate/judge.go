package gate

import (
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
	// Chance takes the place of a default tolerance where it is larger.
	Chance  scorecards.Figure `json:"chance"`
	Limit   scorecards.Figure `json:"limit"`
	Outcome Outcome           `json:"outcome"`
}

// Name is the method with its case.
func (e Entry) Name() string { return e.methodName() + ", " + render.CaseName(e.Case) }

func (e Entry) methodName() string {
	if e.Dataset == "" {
		return e.Method
	}
	return e.Method + " on " + e.Dataset
}

func (e *Entry) fail(format string, args ...any) {
	e.Failures = append(e.Failures, fmt.Sprintf(format, args...))
}

func (e *Entry) judge(rules applied) {
	e.Marks = e.after.card.Marks(e.Method)
	e.checkStanding(rules)
	if e.after.Status == scorecards.OK {
		e.unpoolEER()
		e.listIncomparable()
		if e.before.EER.Defined() && !e.after.EER.Defined() {
			e.fail("EER is undefined, and was %s", document.Percent(e.before.EER.Float()))
		} else {
			e.checkFigures(rules)
			e.checkSubjects(rules)
			e.checkThresholds(rules.Tolerance[threshold])
			e.checkVerdict(metrics.Verdict(rules.EN50133))
		}
	}
	switch {
	case len(e.Failures) > 0:
		e.Outcome = Failed
	case e.before.Status != scorecards.OK:
		e.Outcome = Added
	case len(e.Improvements) > 0:
		e.Outcome = Improved
	case !e.after.EER.Defined():
		e.Outcome = Undefined
	case !e.comparable(named(eer)):
		e.Outcome = NotComparable
	default:
		e.Outcome = Passed
	}
}

// checkStanding judges all but the figures. A new method may be unfinished, but not unranked.
func (e *Entry) checkStanding(rules applied) {
	demanding := rules.EN50133 != "" || slices.ContainsFunc(slices.Collect(maps.Values(rules.Limit)), scorecards.Figure.Defined)
	if why := e.after.unfit(); why != "" && (applies(e.before.Result) || demanding || len(e.after.disqualifying()) > 0) {
		e.fail("%s", why)
	} else {
		e.Note = why
	}
	if e.before.deleted() {
		e.fail("deleted from the baseline, which still lists its method and protocol")
	}
	if applies(e.before.Result) && e.after.method().Control && !e.before.method().Control {
		e.fail("unranked: it has become a control")
	}
}

func (e *Entry) compared() bool {
	return e.before.EER.Defined() && e.after.EER.Defined() &&
		slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Tolerance.Defined() && c.Baseline.Defined() })
}

func (e *Entry) checkFigures(rules applied) {
	for _, m := range gated {
		first := 1
		if m.Name != hter && (m.Protocol == "" || m.Protocol == e.Protocol) {
			e.check(m, 0, rules)
			first = 2 // one attempt is the result itself
		}
		if m.OfLogin != nil && protocols.Named(e.Protocol).Layout.Logins {
			for k := first; k <= max(1, len(e.before.Attempts), len(e.after.Attempts)); k++ {
				e.check(m, k, rules)
			}
		}
	}
}

// baseline is undefined where it cannot be compared.
func (e *Entry) baseline(m metric, k int) scorecards.Figure {
	if !e.comparable(m) {
		return scorecards.Figure{}
	}
	return e.before.figure(m, k)
}

// check judges a metric for logins of k attempts, or with k = 0 for the result itself.
// Undefined figures and rules are NaN, for which no comparison holds.
func (e *Entry) check(m metric, k int, rules applied) {
	c := Check{Metric: m.Name, Attempts: k, Baseline: e.baseline(m, k), New: e.after.figure(m, k)}
	var exact bool
	if c.Tolerance, exact, c.Limit = rules.on(m.Name, k); !exact && !m.Resolved(e.after.Result) {
		c.Tolerance = scorecards.Figure{}
	}
	if !m.shown && !c.Tolerance.Defined() && !c.Limit.Defined() {
		return
	}
	if !exact && c.Tolerance.Defined() && c.Baseline.Defined() && c.New.Defined() {
		c.Chance = e.chance(m, k)
	}
	title, sign := m.Title, 1.0
	if k > 0 {
		title += fmt.Sprintf(" at k = %d", k)
	}
	if m.HigherIsBetter {
		sign = -1
	}
	allowed, allowance := c.Tolerance.Float()+scorecards.Noise, "the tolerance of "+m.spell(c.Tolerance)
	explained := " that chance explains"
	if most, capped := mostChance[m.Name]; capped && c.Chance.Float() > most {
		c.Chance, explained = scorecards.Of(most), " that is the most allowed for chance (more trials or seeds would narrow it)"
	}
	if c.Chance.Float() > allowed {
		allowed, allowance = c.Chance.Float(), "the "+m.spell(c.Chance)+explained
	}
	failures, worse := len(e.Failures), sign*(c.New.Float()-c.Baseline.Float())
	moved := fmt.Sprintf("%s went from %s to %s", title, m.spell(c.Baseline), m.spell(c.New))
	if !c.New.Defined() && (c.Limit.Defined() || c.Tolerance.Defined() && c.Baseline.Defined()) {
		e.fail("%s is undefined", title)
	}
	if m.byDefault && e.comparable(m) && e.before.Status == scorecards.OK && c.Tolerance.Defined() && c.New.Defined() && !c.Baseline.Defined() {
		e.fail("the baseline lacks %s", title)
	}
	if worse > allowed {
		e.fail("%s, beyond %s", moved, allowance)
	} else if worse > c.Tolerance.Float()+scorecards.Noise {
		e.WithinChance = append(e.WithinChance, moved+", within "+allowance)
	}
	if sign*(c.New.Float()-c.Limit.Float()) > scorecards.Noise {
		e.fail("%s is %s, beyond the limit of %s", title, m.spell(c.New), m.spell(c.Limit))
	}
	switch {
	case len(e.Failures) > failures:
		c.Outcome = Failed
	case !e.comparable(m) && !c.Limit.Defined():
		c.Outcome = NotComparable
	case !c.Tolerance.Defined() && !c.Limit.Defined():
		c.Outcome = Shown
	case !c.New.Defined():
		c.Outcome = Undefined
	case -worse > allowed:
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

// verdict is the least among the seeds.
func (s side) verdict() metrics.Verdict {
	least := metrics.Meets
	for _, r := range s.seeds() {
		if r.EN50133 == nil {
			return "undefined"
		} else if grade(r.EN50133.Verdict) < grade(least) {
			least = r.EN50133.Verdict
		}
	}
	return least
}

func (e *Entry) checkVerdict(required metrics.Verdict) {
	before, after := e.before.verdict(), e.after.verdict()
	switch {
	case e.modelsWerePooled():
		e.NotComparable = append(e.NotComparable, en50133)
	case before == metrics.Unproven && after == metrics.Fails && e.chance(named(eer), 0).Float() > 0:
		// One impostor's score decides between these two.
		e.WithinChance = append(e.WithinChance, "the EN-50133 verdict fell from unproven to fails")
	case grade(after) < grade(before):
		e.fail("the EN-50133 verdict fell from %s to %s", before, after)
	case grade(after) > grade(before) && grade(before) >= 0:
		e.Improvements = append(e.Improvements, fmt.Sprintf("the EN-50133 verdict rose from %s to %s", before, after))
	}
	if grade(after) < grade(required) {
		e.fail("the EN-50133 verdict is %q, and the config requires %q", after, required)
	}
}
