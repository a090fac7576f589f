// Package keys gives each key one name, whatever a logger called it.
//
// A key that prints is named by its character, letters in lower case. Others have a lower-case word,
// such as space, enter, shift, backspace, caps_lock, left or f1. Left and right modifiers are one
// key, and the keys of the number pad are numpad_0 and so on.
package keys

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Backspace is the name of the key that erases the last character.
const Backspace = "backspace"

// Shift is the name of either Shift key.
const Shift = "shift"

// Name returns the one name of the key that a logger called raw. A name that it does not know is
// kept, in lower case. Name(Name(x)) is Name(x).
func Name(raw string) string {
	name := raw
	for {
		simpler := unwrap(strings.ToLower(norm.NFC.String(name)))
		if simpler == name {
			break
		}
		name = simpler
	}
	if known, ok := spellings()[squeeze(name)]; ok {
		return known
	}
	return name
}

// unwrap takes off one layer of what loggers put around a name.
func unwrap(name string) string {
	if trimmed := strings.Trim(name, " \u00a0"); trimmed != name && trimmed != "" {
		return trimmed
	} else if trimmed == "" && name != "" {
		return "space"
	}
	for _, prefix := range []string{"key.", "keys.", "shift.", "keycode_", "key_", "vk_"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" {
			return rest
		}
	}
	if len(name) < 3 {
		return name
	}
	first, inner, last := name[0], name[1:len(name)-1], name[len(name)-1]
	switch {
	case first == last && (first == '\'' || first == '"'):
		return pythonCharacter(inner)
	case first == 'u' && inner[0] == '\'' && last == '\'' && len(inner) > 1:
		return name[1:]
	case first == '<' && last == '>':
		if code, err := strconv.Atoi(inner); err == nil {
			return FromCode(code)
		}
		return inner
	}
	return name
}

// pythonCharacter reads what Python's repr puts between quotes.
func pythonCharacter(text string) string {
	c, _, rest, err := strconv.UnquoteChar(text, '\'')
	switch {
	case err != nil || rest != "" || text[0] != '\\':
		return text
	case text[1] == 'x' && c >= 1 && c <= 26:
		return string('a' + c - 1) // a letter pressed with Ctrl
	}
	return string(c)
}

// squeeze makes "caps_lock", "caps lock" and "capslock" one.
func squeeze(name string) string {
	if len(name) == 1 {
		return name
	}
	squeezed := strings.Map(func(c rune) rune {
		if c == '_' || c == ' ' || c == '-' {
			return -1
		}
		return c
	}, name)
	if len(squeezed) < 2 {
		return name
	}
	return squeezed
}

// Prints reports whether a name is a character.
func Prints(name string) bool { return utf8.RuneCountInString(name) == 1 }

// IsModifier reports whether a name is that of a key that is held while others are typed.
func IsModifier(name string) bool {
	return name == Shift || name == "ctrl" || name == "alt" || name == "alt_gr" || name == "meta"
}

// Unshifted returns the name that the same key of a US keyboard has without Shift.
func Unshifted(name string) string {
	const shifted, plain = `~!@#$%^&*()_+{}|:"<>?`, "`1234567890-=[]\\;',./"
	if i := strings.Index(shifted, name); len(name) == 1 && i >= 0 {
		return plain[i : i+1]
	}
	return name
}
