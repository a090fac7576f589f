package render

import (
	"slices"
	"strings"

	"github.com/keybench/keybench/scorecards"
)

// Label is a result's method, marked if it failed the audit.
func Label(r *scorecards.Result) string {
	if r.Audit == scorecards.AuditFailed {
		return r.Method + " (!)"
	}
	return r.Method
}

// MethodLabel is the Label of a method's results.
func MethodLabel(card *scorecards.Scorecard, method string) string {
	if i := slices.IndexFunc(card.Results, func(r scorecards.Result) bool { return r.Method == method }); i >= 0 {
		return Label(&card.Results[i])
	}
	return method
}

// Where names a case's keyboards and variant; it is empty for the one unnamed keyboard.
func Where(c scorecards.Case) string {
	keyboards := c.EnrollKeyboard
	if c.ProbeKeyboard != c.EnrollKeyboard {
		keyboards = keyboardName(c.EnrollKeyboard) + " to " + keyboardName(c.ProbeKeyboard)
	}
	return join(", ", keyboards, c.Variant)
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
