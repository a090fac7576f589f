package keys

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
)

func TestName(t *testing.T) {
	for want, spellings := range map[string][]string{
		"backspace": {"BKSP", "Key.backspace", "Backspace", "Back", "BackSpace", "\b", "<8>", "KEY_BACKSPACE"},
		"delete":    {"DELETE", "Del", "Key.delete"},
		"space":     {" ", "  ", "' '", "Key.space", "Spacebar"},
		"shift":     {"SHIFT", "Key.shift_r", "ShiftLeft", "LShiftKey", "Shift_L"},
		"enter":     {"Return", "\n", `'\r'`, "Key.enter"},
		"t":         {"T", "'T'", "u't'", "KeyT", " t", "Shift.t", `'\x14'`},
		"5":         {"five", "Digit5", "D5", "'5'"},
		"numpad_5":  {"Numpad5", "NumPad5", "numpad_5", "<101>"},
		".":         {"period", "OemPeriod", "'.'"},
		"'":         {"'", `"'"`, "'''", "quote", `'\''`},
		`\`:         {`'\\'`, `'\'`, "back_slash"},
		"-":         {"dash", "Minus", "-"},
		"_":         {"_"},
		"caps_lock": {"CAPS_LOCK", "CapsLock", "Capital", "Caps"},
		"left":      {"ARW_LEFT", "ArrowLeft", "Key.left"},
		"é":         {"É", "e\u0301"},
		"123?":      {"123?"},
		"!":         {"!"},
		"":          {""},
	} {
		for _, spelling := range spellings {
			if got := Name(spelling); got != want {
				t.Errorf("Name(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestCodesGiveFinalNames(t *testing.T) {
	for code := -1; code < 300; code++ {
		if name := FromCode(code); Name(name) != name {
			t.Errorf("code %d is %q, which Name makes %q", code, name, Name(name))
		}
	}
	for code, want := range map[int]string{8: Backspace, 46: "delete", 65: "a", 49: "1", 97: "numpad_1", 112: "f1", 190: ".", 229: "code_229"} {
		if got := FromCode(code); got != want {
			t.Errorf("FromCode(%d) = %q, want %q", code, got, want)
		}
	}
}

func TestNoSpellingNamesTwoKeys(t *testing.T) {
	for _, key := range named {
		for _, spelling := range append(strings.Fields(key.spellings), key.name) {
			if got := Name(spelling); got != key.name {
				t.Errorf("Name(%q) = %q, want %q", spelling, got, key.name)
			}
		}
	}
}

func TestNameIsIdempotent(t *testing.T) {
	parts := rapid.SampledFrom([]string{"'", `"`, " ", "<", ">", "Key.", "u", `\`, "x41", "8", "A", "_", "-", "shift", ".", "İ", "\t", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		name := Name(strings.Join(rapid.SliceOfN(parts, 0, 7).Draw(t, "parts"), ""))
		if again := Name(name); again != name {
			t.Fatalf("%q becomes %q", name, again)
		}
	})
}

func FuzzName(f *testing.F) {
	f.Add(`Key.'\x41'`)
	f.Fuzz(func(t *testing.T, raw string) {
		if name := Name(raw); Name(name) != name {
			t.Errorf("%q becomes %q", name, Name(name))
		}
	})
}
