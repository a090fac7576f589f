package gate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/figures"
)

// off is the value that lifts a wider rule.
const off = "off"

// Config is the gate section of the config file. The zero value has the default rules.
// A narrower rule replaces a wider one: a method's goes before a protocol's.
type Config struct {
	Scope   `yaml:",inline"`
	Methods map[string]Scope `yaml:"methods"`
}

// Scope is rules for all protocols, and for single ones.
type Scope struct {
	Rules     `yaml:",inline"`
	Protocols map[string]Rules `yaml:"protocols"`
}

// Rules say what a result must meet.
type Rules struct {
	// Tolerance is how much worse than the baseline a metric may be, and Limit is its worst allowed value.
	Tolerance Amounts `yaml:"tolerance"`
	Limit     Amounts `yaml:"limit"`
	// EN50133 is the least verdict allowed.
	EN50133 Requirement `yaml:"en50133"`
}

// Amounts has a value for each metric that is named: a fraction for a rate, and undefined where it is off.
type Amounts map[string]scorecards.Figure

// UnmarshalYAML implements yaml.Unmarshaler.
func (a *Amounts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected metrics with values, as in {eer: 0.5%%}", node.Line)
	}
	var values map[string]yaml.Node
	if err := node.Decode(&values); err != nil {
		return err
	}
	*a = Amounts{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, text := values[name], ""
		err := value.Decode(&text)
		if err == nil {
			(*a)[name], err = parseAmount(name, text)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", value.Line, err)
		}
	}
	return nil
}

func parseAmount(name, text string) (scorecards.Figure, error) {
	all := metrics()
	var names []string
	for _, m := range all {
		names = append(names, m.name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return scorecards.Figure{}, params.Unknown("metric", name, names)
	} else if text == off {
		return scorecards.Figure{}, nil
	}
	number, percent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch valid := err == nil && value >= 0 && !math.IsInf(value, 0); {
	case all[i].count && valid && !percent:
		return scorecards.Of(value), nil
	case all[i].count:
		return scorecards.Figure{}, fmt.Errorf("%s takes a plain number from 0 up, or off, not %q", name, text)
	// A bare 0.5 could mean half a point or fifty, and a wrong guess would let every regression through.
	case valid && value <= 100 && (percent || value == 0):
		return scorecards.Of(value / 100), nil
	}
	return scorecards.Figure{}, fmt.Errorf("%s takes 0%% to 100%% with the percent sign, as in 0.5%%, or off, not %q", name, text)
}

// Requirement is an EN-50133 verdict, or off.
type Requirement string

// UnmarshalYAML implements yaml.Unmarshaler.
func (r *Requirement) UnmarshalYAML(node *yaml.Node) error {
	if known := []string{string(figures.Meets), string(figures.Unproven), string(figures.Fails), off}; !slices.Contains(known, node.Value) {
		return fmt.Errorf("line %d: %w", node.Line, params.Unknown("verdict", node.Value, known))
	}
	*r = Requirement(node.Value)
	return nil
}

// grade orders the verdicts. Anything else is under all of them.
func grade(verdict figures.Verdict) int {
	return slices.Index([]figures.Verdict{figures.Fails, figures.Unproven, figures.Meets}, verdict)
}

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
			return params.Unknown("method", method, slices.Sorted(maps.Keys(methods)))
		}
		named = append(named, slices.Sorted(maps.Keys(c.Methods[method].Protocols))...)
	}
	for _, name := range named {
		if !names[name] {
			return params.Unknown("protocol", name, slices.Sorted(maps.Keys(names)))
		}
	}
	return nil
}

// rulesFor merges all that applies to a method under a protocol, with the defaults.
func (c Config) rulesFor(method, protocol string) Rules {
	merged, own := Rules{Tolerance: Amounts{}, Limit: Amounts{}}, c.Methods[method]
	for _, m := range metrics() {
		if m.byDefault && m.name != hter {
			merged.Tolerance[m.name] = scorecards.Of(defaultTolerance)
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
