package scorefile

import "testing"

func TestAnIdIsKnownAsANumberOnlyWhereThatIsClear(t *testing.T) {
	numbers := newSubjectNumbers([]string{"007", "08", "008", "9", "09", "-x"})
	for id, want := range map[string]int{"007": 0, "7": 0, "7.0": 0, "08": 1, "8": -1, "9": 3, "09": 4, "'-x": 5, "-x": 5, "07": -1} {
		if got, known := numbers.of(id); known != (want >= 0) || known && got != want {
			t.Errorf("%q is subject %d (%t), want %d", id, got, known, want)
		}
	}
}
