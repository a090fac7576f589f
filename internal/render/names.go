package render

import (
	"slices"
	"strings"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Where names a case's keyboards and variant; it is empty for the one unnamed keyboard.
func Where(c scorecards.Case) string {
	keyboards := c.EnrollKeyboard
	if c.ProbeKeyboard != c.EnrollKeyboard {
		keyboards = keyboardName(c.EnrollKeyboard) + " to " + keyboardName(c.ProbeKeyboard)
	}
	return join(", ", keyboards, c.Variant)
}

// titled is a case whose variant follows what the protocol calls those, as in "Session 2".
func titled(c scorecards.Case) scorecards.Case {
	if c.Variant != "" {
		c.Variant = join(" ", protocols.Named(c.Protocol).Layout.Variant, c.Variant)
	}
	return c
}

// CaseName is the protocol with Where.
func CaseName(c scorecards.Case) string { return join(", ", c.Protocol, Where(c)) }

func keyboardName(name string) string {
	if name == "" {
		return "(unnamed)"
	}
	return name
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
