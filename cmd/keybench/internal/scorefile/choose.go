package scorefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Choice narrows down a run's results. It maps the names of Selectors to values.
type Choice map[string]string

// Selector is a flag that chooses among results.
type Selector struct {
	Name, Help string
	value      func(*scorecards.Result) string
}

// Selectors lists them all.
func Selectors() []Selector {
	return []Selector{
		{"method", "the method's `LABEL`", func(r *scorecards.Result) string { return r.Method }},
		{"protocol", "the protocol's `NAME` (default: the one that the run is ranked by)", func(r *scorecards.Result) string { return r.Protocol }},
		{"keyboard", "the `NAME` of the enrollment keyboard", func(r *scorecards.Result) string { return r.EnrollKeyboard }},
		{"probe-keyboard", "the `NAME` of the probes' keyboard", func(r *scorecards.Result) string { return r.ProbeKeyboard }},
		{"variant", "the protocol's `VARIANT`, such as an enrollment size", func(r *scorecards.Result) string { return r.Variant }},
	}
}

// Choose returns the one result that fits. With nothing chosen, that is the leading method's first
// in the ranking, and the note says so if there were others.
func (c Choice) Choose(card *scorecards.Scorecard) (result *scorecards.Result, note string, err error) {
	all := card.Select(func(*scorecards.Result) bool { return true })
	fitting := slices.Clone(all)
	for _, selector := range Selectors() {
		if value, chosen := c[selector.Name]; chosen {
			if known := scorecards.Distinct(all, selector.value); !slices.Contains(known, value) {
				return nil, "", suggest.Unknown(selector.Name, value, known)
			}
			fitting = slices.DeleteFunc(fitting, func(r *scorecards.Result) bool { return selector.value(r) != value })
		}
	}
	if len(fitting) == 0 {
		return nil, "", errors.New("no result fits all of those flags; the run has:" + options(all))
	}
	scored := slices.DeleteFunc(slices.Clone(fitting), func(r *scorecards.Result) bool { return r.Status != scorecards.OK })
	if len(scored) == 0 {
		return nil, "", fmt.Errorf("%s has no scores (%s): %s", flagsOf(fitting[0], nil), fitting[0].Status, document.OneLine(fitting[0].Reason))
	}
	scored = prefer(scored, func(r *scorecards.Result) bool { return r.Protocol == card.Ranking.Protocol })
	// Logins have no scores of their own.
	scored = prefer(scored, func(r *scorecards.Result) bool { return r.Protocol != protocols.DefaultLogins })
	switch {
	case len(scored) == 1:
		return scored[0], "", nil
	case len(c) > 0:
		return nil, "", fmt.Errorf("%d results fit; choose one:%s", len(scored), options(scored))
	}
	result = slices.MinFunc(scored, card.Ranking.Compare)
	return result, fmt.Sprintf("exporting the leading method, %s; the choices are:%s", flagsOf(result, scored), options(scored)), nil
}

// prefer keeps those that match, if any does.
func prefer(results []*scorecards.Result, matches func(*scorecards.Result) bool) []*scorecards.Result {
	if !slices.ContainsFunc(results, matches) {
		return results
	}
	return slices.DeleteFunc(results, func(r *scorecards.Result) bool { return !matches(r) })
}

func options(results []*scorecards.Result) string {
	const most = 40
	var list strings.Builder
	for _, r := range results[:min(most, len(results))] {
		list.WriteString("\n  " + flagsOf(r, results))
	}
	if len(results) > most {
		fmt.Fprintf(&list, "\n  and %d more", len(results)-most)
	}
	return list.String()
}

// flagsOf spells the flags that pick a result among others.
func flagsOf(result *scorecards.Result, among []*scorecards.Result) string {
	var words []string
	for _, selector := range Selectors() {
		value := selector.value(result)
		if selector.Name == "probe-keyboard" && value == result.EnrollKeyboard {
			continue
		}
		if value != "" || len(scorecards.Distinct(among, selector.value)) > 1 {
			words = append(words, "--"+selector.Name, value)
		}
	}
	return document.OneLine(document.Command(words...))
}
