package gate

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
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
	Limit     Limits  `yaml:"limit"`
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

// Limits are Amounts of the metrics that are one number.
type Limits Amounts

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *Limits) UnmarshalYAML(node *yaml.Node) error {
	err := (*Amounts)(l).UnmarshalYAML(node)
	for _, name := range []string{subjectFAR, subjectFRR, threshold} {
		if _, given := (*l)[name]; given && err == nil {
			err = fmt.Errorf("line %d: %s takes a tolerance, and no limit", node.Line, name)
		}
	}
	return err
}

// ofLogins matches a name that atAttempts gives.
var ofLogins = regexp.MustCompile(`^(far|frr|hter)_at_([2-9]|[1-9][0-9]+)$`)

func parseAmount(name, text string) (scorecards.Figure, error) {
	names := []string{subjectFAR, subjectFRR, threshold}
	for _, m := range gated {
		names = append(names, m.Name)
	}
	if !slices.Contains(names, name) && !ofLogins.MatchString(name) {
		return scorecards.Figure{}, suggest.Unknown("metric", name, names)
	} else if text == off {
		return scorecards.Figure{}, nil
	}
	plain := named(name).Count || name == threshold
	number, percent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch valid := err == nil && value >= 0 && !math.IsInf(value, 0); {
	case plain && valid && !percent:
		return scorecards.Of(value), nil
	case plain:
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
	if known := []string{string(metrics.Meets), string(metrics.Unproven), string(metrics.Fails), off}; !slices.Contains(known, node.Value) {
		return fmt.Errorf("line %d: %w", node.Line, suggest.Unknown("verdict", node.Value, known))
	}
	*r = Requirement(node.Value)
	return nil
}
