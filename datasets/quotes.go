package datasets

import (
	"unicode/utf8"

	"github.com/keybench/keybench/datasets/table"
)

// A message quotes typing if it shares this many letters and digits in a row with a recording.
// Free text needs more, since ordinary words are in both.
const (
	fixedQuote = 6
	freeQuote  = 14
)

// Quoted reports whether a message, such as a plugin's error, repeats something that a subject
// typed, as plain text or as a list of key names.
func (a *Attempts) Quoted(message string) bool {
	message = table.Fold(message)
	names, characters := make([]string, len(a.KeyNames)), make([]string, len(a.KeyNames))
	for key, name := range a.KeyNames {
		if names[key] = table.Fold(name); utf8.RuneCountInString(name) == 1 {
			characters[key] = names[key]
		}
	}
	var typed []byte
	spell := func(keys []uint16, spelling []string) []byte {
		typed = typed[:0]
		for _, key := range keys {
			typed = append(typed, spelling[key]...)
		}
		return typed
	}
	length := freeQuote
	if a.Text == Fixed {
		length = max(4, min(fixedQuote, len(spell(a.fixedKeys, characters))))
	}
	pieces := map[string]bool{}
	for i := 0; i+length <= len(message); i++ {
		pieces[message[i:i+length]] = true
	}
	if len(pieces) == 0 {
		return false
	}
	quotes := func(text []byte) bool {
		for i := 0; i+length <= len(text); i++ {
			if pieces[string(text[i:i+length])] {
				return true
			}
		}
		return false
	}
	if a.Text == Fixed {
		return quotes(spell(a.fixedKeys, characters)) || quotes(spell(a.fixedKeys, names))
	}
	for i := range a.Recordings {
		if keys := a.Recordings[i].Keys; quotes(spell(keys, characters)) || quotes(spell(keys, names)) {
			return true
		}
	}
	return a.Training != nil && a.Training.Quoted(message)
}
