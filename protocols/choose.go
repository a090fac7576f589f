package protocols

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/params"
)

// Identity is what makes two runs of a protocol comparable.
type Identity struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	// Custom holds the parameters that differ from the protocol's own.
	Custom map[string]string `json:"custom,omitempty"`
}

// Choice is a protocol with checked parameters.
type Choice struct {
	Identity
	protocol *Protocol
	values   params.Values
}

// Choice checks the parameters of a stored run again.
func (i Identity) Choice() (Choice, error) { return Named(i.Name).choose(i.Custom) }

// Measure returns the protocol's own figures by name. An undefined one is NaN.
func (c Choice) Measure(outcome Outcome) map[string]float64 {
	figures := map[string]float64{}
	if c.protocol.measure != nil {
		for i, value := range c.protocol.measure(outcome, c.values) {
			figures[c.protocol.Figures[i].Name] = value
		}
	}
	return figures
}

// Logins is the most attempts in a login whose rates are wanted, or 0.
func (c Choice) Logins() int {
	if c.protocol.logins == nil {
		return 0
	}
	return c.protocol.logins(c.values)
}

// Choose checks what the user asked for. Nothing means the Defaults, and "all" means every one.
func Choose(specs []params.Spec) ([]Choice, error) {
	all := All()
	names := make([]string, len(all))
	for i, p := range all {
		names[i] = p.Name
	}
	if len(specs) == 0 {
		for _, name := range Defaults {
			specs = append(specs, params.Spec{Name: name})
		}
	}
	specs, err := expandAll(specs, all)
	if err != nil {
		return nil, err
	}
	var chosen []Choice
	for _, spec := range specs {
		i := slices.Index(names, spec.Name)
		if i < 0 {
			return nil, suggest.Unknown("protocol", spec.Name, append(names, "all"))
		}
		if slices.ContainsFunc(chosen, func(c Choice) bool { return c.Name == spec.Name }) {
			return nil, fmt.Errorf("protocol %s is asked for twice", spec.Name)
		}
		choice, err := all[i].choose(spec.Given)
		if err != nil {
			return nil, fmt.Errorf("protocol %s: %w", spec.Name, err)
		}
		chosen = append(chosen, choice)
	}
	return chosen, nil
}

// expandAll replaces "all" with the protocols that are not also named on their own. Each gets the
// given parameters that it declares.
func expandAll(specs []params.Spec, all []*Protocol) ([]params.Spec, error) {
	var declared []params.Param
	for _, p := range all {
		for _, param := range p.Params {
			if !has(declared, param.Name) {
				declared = append(declared, param)
			}
		}
	}
	var expanded []params.Spec
	for _, spec := range specs {
		if spec.Name != "all" {
			expanded = append(expanded, spec)
			continue
		}
		if _, err := params.Resolve(declared, spec.Given); err != nil {
			return nil, fmt.Errorf("protocol all: %w", err)
		}
		for _, p := range all {
			if !slices.ContainsFunc(specs, func(s params.Spec) bool { return s.Name == p.Name }) {
				given := maps.Clone(spec.Given)
				maps.DeleteFunc(given, func(name, _ string) bool { return !has(p.Params, name) })
				expanded = append(expanded, params.Spec{Name: p.Name, Given: given})
			}
		}
	}
	return expanded, nil
}

func has(declared []params.Param, name string) bool {
	return slices.ContainsFunc(declared, func(p params.Param) bool { return p.Name == name })
}

func (p *Protocol) choose(given map[string]string) (Choice, error) {
	values, err := params.Resolve(p.Params, given)
	if err != nil {
		return Choice{}, err
	}
	choice := Choice{Identity{Name: p.Name, Version: p.Version, Custom: map[string]string{}}, p, values}
	for _, param := range p.Params {
		if values[param.Name] != param.Default {
			choice.Custom[param.Name] = fmt.Sprint(values[param.Name])
		}
	}
	return choice, nil
}
