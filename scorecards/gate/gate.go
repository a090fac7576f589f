// Package gate judges a new scorecard against a baseline, for continuous integration.
package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// Outcome is the gate's word on a result or a figure.
type Outcome string

// Only Failed fails the gate.
const (
	Failed   Outcome = "failed"
	Improved Outcome = "improved"
	Passed   Outcome = "passed"
	// Added is a result for which the baseline has no figures.
	Added Outcome = "new"
	// Undefined is a result without an EER, or a figure without a value, on both sides.
	Undefined Outcome = "undefined"
	// Shown is a figure that no rule applies to.
	Shown Outcome = "shown"
)

// Report is what `keybench gate --format json` prints. Rates are fractions.
type Report struct {
	Schema int  `json:"schema"`
	Passed bool `json:"passed"`
	// Compared counts the results that have an EER on both sides and were held to a tolerance.
	Compared  int     `json:"compared"`
	Synthetic bool    `json:"synthetic"`
	Results   []Entry `json:"results"`
	// Problems fail the gate as a whole.
	Problems []string `json:"problems,omitempty"`
	// Changes are those in the seed and in the methods' versions, parameters and files.
	Changes []string `json:"changes,omitempty"`
	// UpdateCommand makes the new run the baseline. The caller sets it, where there is one.
	UpdateCommand string `json:"update_command,omitempty"`

	card *scorecards.Scorecard
}

// Entry is the judgment of one result.
type Entry struct {
	Method string `json:"method"`
	scorecards.Case
	Outcome      Outcome  `json:"outcome"`
	Failures     []string `json:"failures,omitempty"`
	Improvements []string `json:"improvements,omitempty"`
	// Note says what is wrong with a result that the baseline lacks.
	Note   string  `json:"note,omitempty"`
	Checks []Check `json:"checks,omitempty"`

	before, after *scorecards.Result
}

// ConfigError says that the config names something that does not exist.
type ConfigError struct{ error }

type key struct {
	method string
	scorecards.Case
}

// Judge holds every result of the baseline, and then every other result of the new card, to the rules.
// Cards that did not measure the same thing give a *compare.NotComparableError.
func Judge(baseline, card *scorecards.Scorecard, config Config) (*Report, error) {
	if err := compare.Comparable(baseline, card); err != nil {
		return nil, err
	}
	if err := config.checkNames(baseline, card); err != nil {
		return nil, ConfigError{err}
	}
	entries, err := match(baseline, card)
	if err != nil {
		return nil, err
	}
	report := &Report{Schema: scorecards.Schema, Synthetic: card.Dataset.Synthetic, Results: entries, Changes: changes(baseline, card), card: card}
	for i := range entries {
		e := &entries[i]
		if e.judge(config.rulesFor(e.Method, e.Protocol), card.Method(e.Method)); e.compared() {
			report.Compared++
		}
	}
	if report.Compared == 0 {
		report.Problems = append(report.Problems, "Nothing was compared: no result has figures on both sides and a tolerance to hold them to.")
	}
	for _, rule := range config.unused(entries) {
		report.Problems = append(report.Problems, fmt.Sprintf("The config's %s was not checked: the new run has no such figure.", rule))
	}
	report.Passed = len(report.Problems) == 0 && report.Count(Failed) == 0
	return report, nil
}

// match pairs the results, and leaves out those that apply on neither side.
func match(baseline, card *scorecards.Scorecard) ([]Entry, error) {
	entries, index := []Entry{}, map[key]int{}
	for side, c := range []*scorecards.Scorecard{baseline, card} {
		for i := range c.Results {
			r := &c.Results[i]
			k := key{r.Method, r.Case}
			if _, listed := index[k]; !listed {
				index[k], entries = len(entries), append(entries, Entry{Method: r.Method, Case: r.Case})
			}
			e := &entries[index[k]]
			slot := []**scorecards.Result{&e.before, &e.after}[side]
			err := checkResult(c, r)
			if *slot != nil {
				err = errors.New("there are two such results")
			}
			if err != nil {
				return nil, fmt.Errorf("the %s is damaged at %q: %w", []string{"baseline", "new scorecard"}[side], e.Name(), err)
			}
			*slot = r
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return !applies(e.before) && !applies(e.after) }), nil
}

func applies(r *scorecards.Result) bool { return r != nil && r.Status != scorecards.NotApplicable }

// unfit is why a result's figures cannot be relied on, if so.
func unfit(r *scorecards.Result, method scorecards.Method) string {
	switch {
	case r == nil:
		return "missing from the new run"
	case r.Status == scorecards.NotApplicable:
		return "missing, since it is no longer applicable: " + r.Reason
	case r.Status != scorecards.OK:
		return "the plugin failed: " + r.Reason
	case r.Audit == scorecards.AuditFailed:
		return "failed the audit: " + r.AuditReason
	case method.External && r.Audit != scorecards.AuditPassed:
		return "external, and not audited"
	}
	return ""
}

// FitAsBaseline refuses a card with a failed or unaudited result, or with no figures to compare with later.
func FitAsBaseline(card *scorecards.Scorecard) error {
	for _, r := range card.Select(applies) {
		if why := unfit(r, card.Method(r.Method)); why != "" {
			return fmt.Errorf("%s: %s", Entry{Method: r.Method, Case: r.Case}.Name(), why)
		}
	}
	if len(card.Select(func(r *scorecards.Result) bool { return r.EER.Defined() })) == 0 {
		return errors.New("no result has an EER")
	}
	return nil
}

// Count is the number of results with this outcome.
func (r *Report) Count(outcome Outcome) int {
	n := 0
	for _, e := range r.Results {
		if e.Outcome == outcome {
			n++
		}
	}
	return n
}
