package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// checkNames refuses a method or protocol that does not exist, since its rules would silently never apply.
func (c Config) checkNames(cards ...*scorecards.Scorecard) error {
	methods, names := map[string]bool{}, map[string]bool{}
	for _, p := range protocols.All() {
		names[p.Name] = true
	}
	for _, card := range cards {
		for _, r := range card.Results {
			methods[r.Method], names[r.Protocol] = true, true
		}
	}
	wanted := slices.Sorted(maps.Keys(c.Protocols))
	for _, method := range slices.Sorted(maps.Keys(c.Methods)) {
		if !methods[method] {
			return suggest.Unknown("method", method, slices.Sorted(maps.Keys(methods)))
		}
		wanted = append(wanted, slices.Sorted(maps.Keys(c.Methods[method].Protocols))...)
	}
	for _, name := range wanted {
		if !names[name] {
			return suggest.Unknown("protocol", name, slices.Sorted(maps.Keys(names)))
		}
	}
	return nil
}

// defaultTolerances are in rates. Those of the subjects are what a move must exceed besides standing out.
var defaultTolerances = map[string]float64{eer: 0.005, "fer": 0.005, "fta": 0.005, frrAtFAR: 0.02, subjectFAR: 0.25, subjectFRR: 0.25}

// timesEER is how many tolerances of the EER a default is at least, so that it does not take back what the config allows.
var timesEER = map[string]float64{frrAtFAR: 4, subjectFAR: 10, subjectFRR: 10}

// applied are the rules for one result.
type applied struct {
	Rules
	// exact are the tolerances that the config gave, to which chance adds nothing.
	exact map[string]bool
}

// rulesFor merges all that applies to a method under a protocol, with the defaults.
func (c Config) rulesFor(method, protocol string) applied {
	merged, own := applied{Rules{Tolerance: Amounts{}, Limit: Limits{}}, map[string]bool{}}, c.Methods[method]
	for _, rules := range []Rules{c.Rules, c.Protocols[protocol], own.Rules, own.Protocols[protocol]} {
		maps.Copy(merged.Tolerance, rules.Tolerance)
		maps.Copy(merged.Limit, rules.Limit)
		merged.EN50133 = cmp.Or(rules.EN50133, merged.EN50133)
	}
	for name := range merged.Tolerance {
		merged.exact[name] = true
	}
	for name, tolerance := range defaultTolerances {
		if times, follows := timesEER[name]; follows && merged.exact[eer] {
			tolerance = max(tolerance, times*merged.Tolerance[eer].Float()) // NaN, where that is off
		}
		if !merged.exact[name] {
			merged.Tolerance[name] = scorecards.Of(tolerance)
		}
	}
	if !merged.exact[hter] {
		merged.Tolerance[hter], merged.exact[hter] = merged.Tolerance[eer], merged.exact[eer]
	}
	if merged.EN50133 == off {
		merged.EN50133 = ""
	}
	return merged
}

// on gives the rules for a metric of logins with k attempts, or with k = 0 of the result itself.
func (a applied) on(name string, k int) (tolerance scorecards.Figure, exact bool, limit scorecards.Figure) {
	own := atAttempts(name, k)
	if limit = a.Limit[own]; a.exact[own] {
		return a.Tolerance[own], true, limit
	}
	return scorecards.Of(float64(max(1, k)) * a.Tolerance[name].Float()), a.exact[name], limit
}

// atAttempts is the config's name for a metric of logins, such as far_at_3.
func atAttempts(name string, k int) string {
	if k < 2 {
		return name
	}
	return fmt.Sprintf("%s_at_%d", name, k)
}

// unused lists the limits and verdicts that no measured result came under.
func (c Config) unused(entries []Entry) []string {
	var notes []string
	check := func(method, protocol string, rules Rules) {
		reached := func(metric string) bool {
			return slices.ContainsFunc(entries, func(e Entry) bool {
				return (method == "" || e.Method == method) && (protocol == "" || e.Protocol == protocol) &&
					(e.Outcome == Failed || slices.ContainsFunc(e.Checks, func(c Check) bool { return atAttempts(c.Metric, c.Attempts) == metric }))
			})
		}
		where := strings.TrimSpace(method + " " + protocol)
		for _, name := range slices.Sorted(maps.Keys(rules.Limit)) {
			if rules.Limit[name].Defined() && !reached(name) {
				notes = append(notes, strings.TrimSpace(where+" limit on "+name))
			}
		}
		if rules.EN50133 != "" && rules.EN50133 != off && !reached(eer) {
			notes = append(notes, strings.TrimSpace(where+" EN-50133 verdict"))
		}
	}
	checkScope := func(method string, scope Scope) {
		check(method, "", scope.Rules)
		for _, protocol := range slices.Sorted(maps.Keys(scope.Protocols)) {
			check(method, protocol, scope.Protocols[protocol])
		}
	}
	checkScope("", c.Scope)
	for _, method := range slices.Sorted(maps.Keys(c.Methods)) {
		checkScope(method, c.Methods[method])
	}
	return notes
}
