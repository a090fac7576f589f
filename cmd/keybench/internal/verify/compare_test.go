package verify

import (
	"slices"
	"testing"
)

func TestOnlyFieldsAddedLaterMayBeMissing(t *testing.T) {
	const computed = `{"results": [{"method": "m", "eer": 0.1, "folds": [{"eer": 0.2, "new": 1}]}]}`
	for stored, want := range map[string][]string{
		`{"results": [{"method": "m", "eer": 0.1, "folds": [{"eer": 0.2}]}]}`:           nil,
		`{"results": [{"method": "m", "eer": 0.1, "folds": [{"eer": 0.2, "new": 2}]}]}`: {"results[m].folds[0].new is 2, but the run gives 1"},
		`{"results": [{"method": "m", "folds": [{}]}]}`:                                 {"results[m].eer is missing", "results[m].folds[0].eer is missing"},
	} {
		if got, err := differencesOf([]byte(stored), []byte(computed), []string{"results.folds.new"}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", stored, got, err, want)
		}
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(`{"results": [{"method": "m", "eer": 0.1}], "seed": 1}`, `{"results": [[], null], "seed": {}}`)
	f.Fuzz(func(t *testing.T, a, b string) {
		forward, err := differencesOf([]byte(a), []byte(b), nil)
		if backward, _ := differencesOf([]byte(b), []byte(a), nil); err == nil && len(forward) != len(backward) {
			t.Errorf("one way %q, the other %q", forward, backward)
		}
	})
}
