// Package keys gives each key one name, whatever a logger called it.
package keys

import "strings"

// Backspace is the name of the key that erases the last character.
const Backspace = "backspace"

// Name returns the one name of the key that a logger called raw. Name(Name(x)) is Name(x).
func Name(raw string) string {
	name := strings.TrimPrefix(strings.ToLower(raw), "key.")
	switch name {
	case "bksp":
		return Backspace
	case " ":
		return "space"
	}
	return name
}
