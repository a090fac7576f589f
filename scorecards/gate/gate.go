// Package gate judges a new run or study against a baseline, for continuous integration.
package gate

import (
	"cmp"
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
	// NotComparable is a result or figure that means something else in the other side's schema.
	NotComparable Outcome = "not-comparable"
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
	// UpdateCommand makes the new run the baseline, and Updated says that it has become so. The caller sets them.
	UpdateCommand string `json:"update_command,omitempty"`
	Updated       bool   `json:"updated,omitempty"`

	study *Study
}

// Entry is the judgment of one result.
type Entry struct {
	// Dataset is its name in a study.
	Dataset string `json:"dataset,omitempty"`
	Method  string `json:"method"`
	scorecards.Case
	Outcome      Outcome  `json:"outcome"`
	Failures     []string `json:"failures,omitempty"`
	Improvements []string `json:"improvements,omitempty"`
	// WithinChance are the figures that are worse by more than their tolerance, but no more than random numbers explain.
	WithinChance []string `json:"within_chance,omitempty"`
	// Marks are the new method's.
	Marks           []scorecards.Mark `json:"marks,omitempty"`
	HarmedSubjects  []HarmedSubject   `json:"harmed_subjects,omitempty"`
	MovedThresholds *MovedThresholds  `json:"moved_thresholds,omitempty"`
	// NotComparable names the metrics that cannot be compared, since only one side has schema 1.
	NotComparable []string `json:"not_comparable,omitempty"`
	// Note says what is wrong with a result that the baseline lacks.
	Note   string  `json:"note,omitempty"`
	Checks []Check `json:"checks,omitempty"`

	before, after side
	// standardErrors is how many of them chance may explain.
	standardErrors float64
}

// ConfigError says that the config names something that does not exist.
type ConfigError struct{ error }

// Judge holds every result of the baseline, and then every other new one, to the rules.
// Two that did not measure the same thing give a *compare.NotComparableError.
func Judge(baseline, study *Study, config Config) (*Report, error) {
	report, err := judge(baseline, study, config)
	if err != nil {
		return nil, err
	}
	if report.Compared == 0 && report.Count(Failed) == 0 && report.Count(NotComparable) > 0 {
		first := report.Results[0]
		return nil, &compare.NotComparableError{Mismatches: []compare.Mismatch{
			{What: "the schema, on which all these figures depend,", A: fmt.Sprint(first.before.card.Schema), B: fmt.Sprint(first.after.card.Schema)},
		}}
	} else if report.Compared == 0 {
		report.Problems = append(report.Problems, "Nothing was compared: no result has figures on both sides and a tolerance to hold them to.")
	}
	for _, rule := range config.unused(report.Results) {
		report.Problems = append(report.Problems, fmt.Sprintf("The config's %s was not checked: the new run has no such figure.", rule))
	}
	report.Passed = len(report.Problems) == 0 && report.Count(Failed) == 0
	return report, nil
}

// Describe lists a study's results as new, for a baseline that follows none.
func Describe(study *Study) (*Report, error) {
	report, err := judge(&Study{}, study, Config{})
	if err == nil {
		report.Passed = report.Count(Failed) == 0
	}
	return report, err
}

func judge(baseline, study *Study, config Config) (*Report, error) {
	report := &Report{Schema: scorecards.Schema, Results: []Entry{}, study: study}
	var cards []*scorecards.Scorecard
	for _, pair := range pairDatasets(baseline, study) {
		before, after := pair[0].Card, pair[1].Card
		entries, err := match(pair)
		if err = cmp.Or(compare.Comparable(before, after), err); err != nil {
			return nil, inDataset(pair, err)
		}
		cards, report.Results = append(cards, before, after), append(report.Results, entries...)
		report.Synthetic = report.Synthetic || after.Dataset.Synthetic
		for _, change := range changes(before, after) {
			if !slices.Contains(report.Changes, change) {
				report.Changes = append(report.Changes, change)
			}
		}
	}
	if err := config.checkNames(cards...); err != nil {
		return nil, ConfigError{err}
	}
	standardErrors := standardErrorsFor(report.Results)
	for i := range report.Results {
		e := &report.Results[i]
		e.standardErrors = standardErrors
		if e.judge(config.rulesFor(e.Method, e.Protocol)); e.compared() {
			report.Compared++
		}
	}
	return report, nil
}

func nameOf(pair [2]*Dataset) string { return cmp.Or(pair[1].Name, pair[0].Name) }

func inDataset(pair [2]*Dataset, err error) error {
	if nameOf(pair) == "" {
		return err
	}
	return fmt.Errorf("%w, in dataset %q", err, nameOf(pair))
}

// match pairs the results, and leaves out those that apply on neither side.
func match(pair [2]*Dataset) ([]Entry, error) {
	type key struct {
		method string
		scorecards.Case
	}
	entries, index := []Entry{}, map[key]int{}
	for which, d := range pair {
		for i := range d.Card.Results {
			r := &d.Card.Results[i]
			k := key{r.Method, r.Case}
			if _, listed := index[k]; !listed {
				missing := &scorecards.Result{Method: r.Method, Case: r.Case}
				index[k], entries = len(entries), append(entries, Entry{
					Dataset: nameOf(pair), Method: r.Method, Case: r.Case,
					before: side{Result: missing, card: pair[0].Card}, after: side{Result: missing, card: pair[1].Card},
				})
			}
			e := &entries[index[k]]
			slot, found := []*side{&e.before, &e.after}[which], d.sideOf(r)
			err := found.checkDamage()
			if slot.Status != "" {
				err = errors.New("there are two such results")
			}
			if err != nil {
				return nil, fmt.Errorf("the %s is damaged at %q: %w", []string{"baseline", "new scorecard"}[which], e.Name(), err)
			}
			*slot = found
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return !applies(e.before.Result) && !applies(e.after.Result) }), nil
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
