package datasets

import (
	"strings"
	"testing"
)

func TestOneRuleFindsSubjects(t *testing.T) {
	index := NewSubjectIndex([]string{"007", "8", "Ann", "bob", "Bob", "-x", "", `a\tb`})
	for id, want := range map[string]int{
		"007": 0, "7": -1, "7.0": -1, "8": 1, "8.0": 1, "８": 1, "08": -1, "ANN": 2, "bob": 3, "Bob": 4, "BOB": -1, "-x": 5, "'-X": 5, "": -1, "a\tb": 7,
	} {
		if got, known := index.Find(id); known != (want >= 0) || known && got != want {
			t.Errorf("%q is subject %d (%t), want %d", id, got, known, want)
		}
	}
	for id, want := range map[string]string{"7.0": `but "007": ids are text`, "08": `but "8"`, "Anne": `the nearest is "Ann"`} {
		if got := index.Unknown(id).Error(); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", id, got, want)
		}
	}
}
