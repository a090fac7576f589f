// Package analysis tells what a run's methods do at the threshold for a target FAR: the rates on
// other subjects, who fails and why, and how groups of subjects fare.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

const (
	// Schema is the version of the JSON. Adding a field does not change it.
	Schema = 1
	// DefaultFAR is the target where the user names none.
	DefaultFAR = 0.01
)

// ErrNoScores says that none of the chosen results can be analyzed.
var ErrNoScores = errors.New("there are no scores to analyze")

// Options say what to analyze. Only FAR is needed.
type Options struct {
	FAR float64
	// Protocol is by default the one that the run is ranked on. OnlyRanked leaves out the variants that a ranking does.
	Protocol   string
	OnlyRanked bool
	// Methods and Keyboard narrow the results down.
	Methods  []string
	Keyboard string
	Grouping *Grouping
}

// Analysis is what keybench analyze prints. Rates are fractions.
type Analysis struct {
	Schema   int                `json:"schema"`
	Dataset  scorecards.Dataset `json:"dataset"`
	Custom   bool               `json:"custom"`
	Protocol string             `json:"protocol"`
	// By is the attribute that the groups share.
	By      string    `json:"by,omitempty"`
	Results []*Result `json:"results"`
	// Notes concern the whole: data, attributes, marks, and results without scores.
	Notes []string `json:"notes"`

	card    *scorecards.Scorecard
	options Options
}

// Result is one method on one keyboard.
type Result struct {
	Method        string            `json:"method"`
	Marks         []scorecards.Mark `json:"marks,omitempty"`
	Keyboard      string            `json:"keyboard"`
	ProbeKeyboard string            `json:"probe_keyboard"`
	Variant       string            `json:"variant,omitempty"`
	FARTarget     float64           `json:"far_target"`
	// Resolved is false where the impostor trials are too few to find a threshold for that FAR.
	Resolved bool `json:"resolved"`
	// Rates are those that thresholds chosen on other subjects give.
	Rates
	// Distances says that an attempt is accepted at or under a threshold, and not at or over it.
	Distances bool `json:"distances,omitempty"`
	// Thresholds are the ones to ship, one for each model.
	Thresholds []Threshold `json:"thresholds"`
	HeldOut    []HeldOut   `json:"held_out"`
	Failing    *Failing    `json:"failing"`
	Groups     []Group     `json:"groups,omitempty"`
	Fairness   *Fairness   `json:"fairness,omitempty"`
	Warnings   []string    `json:"warnings"`
	Subjects   []Subject   `json:"subjects"`

	where scorecards.Case
}

func (r *Result) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, text) {
		r.Warnings = append(r.Warnings, text)
	}
}

// Analyze needs a finished run. Only one result's scores are in memory at a time.
func Analyze(ctx context.Context, evidence scorecards.Evidence, card *scorecards.Scorecard, options Options) (*Analysis, error) {
	a := &Analysis{
		Schema: Schema, Dataset: card.Dataset, Custom: card.Custom, Protocol: cmp.Or(options.Protocol, card.Ranking.Protocol),
		Notes: []string{}, card: card, options: options,
	}
	chosen, err := a.choose()
	if err != nil {
		return nil, err
	}
	if options.Grouping != nil {
		a.By, a.Notes = options.Grouping.By, append(a.Notes, options.Grouping.Notes...)
	}
	var leftOut []string
	for _, result := range chosen {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if result.Status != scorecards.OK {
			leftOut = append(leftOut, fmt.Sprintf("%s is left out (%s): %s", nameOf(result.Method, result.Case), result.Status, document.OneLine(result.Reason)))
			continue
		}
		measured, err := measure(evidence, result, options)
		if err != nil {
			return nil, err
		}
		measured.Marks = card.Marks(result.Method)
		a.Results = append(a.Results, measured)
	}
	if len(a.Results) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrNoScores, leftOut[0])
	}
	a.Notes = append(a.Notes, leftOut...)
	return a, nil
}

// choose lists the scorecard's results that the options ask for, by method in the run's order.
func (a *Analysis) choose() ([]*scorecards.Result, error) {
	chosen := a.card.Select(func(*scorecards.Result) bool { return true })
	for _, filter := range []struct {
		name   string
		wanted []string
		value  func(*scorecards.Result) string
	}{
		{"protocol", []string{a.Protocol}, func(r *scorecards.Result) string { return r.Protocol }},
		{"method", a.options.Methods, func(r *scorecards.Result) string { return r.Method }},
		{"keyboard", nonEmpty(a.options.Keyboard), func(r *scorecards.Result) string { return r.EnrollKeyboard }},
	} {
		known := nonEmpty(scorecards.Distinct(chosen, filter.value)...)
		for _, name := range filter.wanted {
			if !slices.Contains(known, name) {
				return nil, fmt.Errorf("in this run: %w", suggest.Unknown(filter.name, name, known))
			}
		}
		if len(filter.wanted) > 0 {
			chosen = slices.DeleteFunc(chosen, func(r *scorecards.Result) bool { return !slices.Contains(filter.wanted, filter.value(r)) })
		}
	}
	protocol := protocols.Named(a.Protocol)
	if protocol.Adapts {
		return nil, fmt.Errorf("%w: those of %s hold only at the run's own thresholds, so choose another --protocol", ErrNoScores, a.Protocol)
	}
	unranked := func(r *scorecards.Result) bool { return !protocol.Ranks(r.Variant) }
	if ranked := slices.DeleteFunc(slices.Clone(chosen), unranked); a.options.OnlyRanked && len(ranked) > 0 {
		chosen = ranked
	}
	methods := scorecards.Distinct(chosen, func(r *scorecards.Result) string { return r.Method })
	slices.SortStableFunc(chosen, func(r, s *scorecards.Result) int {
		return slices.Index(methods, r.Method) - slices.Index(methods, s.Method)
	})
	return chosen, nil
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func nameOf(method string, c scorecards.Case) string {
	return strings.Join(nonEmpty(method, render.Where(c)), ", ")
}
