package gate

import (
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
	named := slices.Sorted(maps.Keys(c.Protocols))
	for _, method := range slices.Sorted(maps.Keys(c.Methods)) {
		if !methods[method] {
			return suggest.Unknown("method", method, slices.Sorted(maps.Keys(methods)))
		}
		named = append(named, slices.Sorted(maps.Keys(c.Methods[method].Protocols))...)
	}
	for _, name := range named {
		if !names[name] {
			return suggest.Unknown("protocol", name, slices.Sorted(maps.Keys(names)))
		}
	}
	return nil
}

// rulesFor merges all that applies to a method under a protocol, with the defaults.
func (c Config) rulesFor(method, protocol string) Rules {
	merged, own := Rules{Tolerance: Amounts{}, Limit: Amounts{}}, c.Methods[method]
	for _, m := range gated() {
		if m.byDefault && m.Name != hter {
			merged.Tolerance[m.Name] = scorecards.Of(defaultTolerance)
		}
	}
	for _, rules := range []Rules{c.Rules, c.Protocols[protocol], own.Rules, own.Protocols[protocol]} {
		maps.Copy(merged.Tolerance, rules.Tolerance)
		maps.Copy(merged.Limit, rules.Limit)
		if rules.EN50133 != "" {
			merged.EN50133 = rules.EN50133
		}
	}
	if _, named := merged.Tolerance[hter]; !named {
		merged.Tolerance[hter] = merged.Tolerance[eer]
	}
	if merged.EN50133 == off {
		merged.EN50133 = ""
	}
	return merged
}

// unused lists the limits and verdicts that no measured result came under.
func (c Config) unused(entries []Entry) []string {
	var notes []string
	check := func(method, protocol string, rules Rules) {
		reached := func(metric string) bool {
			return slices.ContainsFunc(entries, func(e Entry) bool {
				return (method == "" || e.Method == method) && (protocol == "" || e.Protocol == protocol) &&
					(e.Outcome == Failed || slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Metric == metric }))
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
