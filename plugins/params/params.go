// Package params declares, parses and checks the key=value parameters of plugins and protocols.
package params

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/suggest"
)

// Type is the type of a parameter's value.
type Type string

// The types, whose values are int, float64, bool and string.
const (
	TypeInt    Type = "int"
	TypeFloat  Type = "float"
	TypeBool   Type = "bool"
	TypeString Type = "string"
)

// Param declares one parameter.
type Param struct {
	Name    string   `json:"name"`
	Type    Type     `json:"type"`
	Default any      `json:"default"`
	Help    string   `json:"help,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
}

// Int declares a whole number.
func Int(name string, value int, help string) Param {
	return Param{Name: name, Type: TypeInt, Default: value, Help: help}
}

// Float declares a finite number.
func Float(name string, value float64, help string) Param {
	return Param{Name: name, Type: TypeFloat, Default: value, Help: help}
}

// Bool declares a switch.
func Bool(name string, value bool, help string) Param {
	return Param{Name: name, Type: TypeBool, Default: value, Help: help}
}

// String declares text. A list or map in the config file arrives as JSON text.
func String(name, value, help string) Param {
	return Param{Name: name, Type: TypeString, Default: value, Help: help}
}

// Between limits a number, both ends included.
func (p Param) Between(low, high float64) Param {
	p.Min, p.Max = &low, &high
	return p
}

// OneOf limits text to these choices.
func (p Param) OneOf(choices ...string) Param {
	p.Choices = choices
	return p
}

// Parse turns what a user typed into a value that meets the declaration.
func (p Param) Parse(text string) (any, error) {
	switch p.Type {
	case TypeInt:
		n, err := strconv.Atoi(text)
		if err != nil {
			return nil, fmt.Errorf("parameter %s must be a whole number, not %q", p.Name, text)
		}
		return n, p.checkRange(float64(n), text)
	case TypeFloat:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("parameter %s must be a number, not %q", p.Name, text)
		}
		return x, p.checkRange(x, text)
	case TypeBool:
		b, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("parameter %s must be true or false, not %q", p.Name, text)
		}
		return b, nil
	case TypeString:
		if len(p.Choices) > 0 && !slices.Contains(p.Choices, text) {
			return nil, fmt.Errorf("parameter %s: %w", p.Name, suggest.Unknown("value", text, p.Choices))
		}
		return text, nil
	}
	return nil, fmt.Errorf("parameter %s has the unknown type %q", p.Name, p.Type)
}

func (p Param) checkRange(x float64, text string) error {
	plain := func(bound float64) string { return strconv.FormatFloat(bound, 'f', -1, 64) }
	if p.Min != nil && x < *p.Min {
		return fmt.Errorf("parameter %s must be at least %s, not %s", p.Name, plain(*p.Min), text)
	}
	if p.Max != nil && x > *p.Max {
		return fmt.Errorf("parameter %s must be at most %s, not %s", p.Name, plain(*p.Max), text)
	}
	return nil
}

// Values holds a value for every declared parameter. Its getters panic on a name that was not
// declared with that type, which is a mistake in the plugin.
type Values map[string]any

// Resolve checks what the user gave against the declarations and fills in the defaults.
func Resolve(declared []Param, given map[string]string) (Values, error) {
	values := make(Values, len(declared))
	names := make([]string, len(declared))
	for i, p := range declared {
		values[p.Name], names[i] = p.Default, p.Name
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, suggest.Unknown("parameter", name, names)
		}
		value, err := declared[i].Parse(strings.TrimSpace(given[name]))
		if err != nil {
			return nil, err
		}
		values[name] = value
	}
	return values, nil
}

// Int returns a parameter declared with Int.
func (v Values) Int(name string) int { return get[int](v, name) }

// Float returns a parameter declared with Float.
func (v Values) Float(name string) float64 { return get[float64](v, name) }

// Bool returns a parameter declared with Bool.
func (v Values) Bool(name string) bool { return get[bool](v, name) }

// String returns a parameter declared with String.
func (v Values) String(name string) string { return get[string](v, name) }

func get[T any](v Values, name string) T {
	value, ok := v[name].(T)
	if !ok {
		panic(fmt.Sprintf("no parameter %q of type %T is declared", name, value))
	}
	return value
}

// Texts spells each value so that Resolve gives it back.
func (v Values) Texts() map[string]string {
	texts := make(map[string]string, len(v))
	for name, value := range v {
		texts[name] = fmt.Sprint(value)
	}
	return texts
}
