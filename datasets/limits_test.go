package datasets

import (
	"strings"
	"testing"
)

func TestAnEndlessSourceIsStopped(t *testing.T) {
	// Every piece shares this memory.
	piece := Recording{Keystrokes: Keystrokes{Keys: make([]uint16, 1<<16), Press: make([]int64, 1<<16), Release: make([]int64, 1<<16)}}
	var b Builder
	for range MaxKeystrokes / piece.Len() {
		if err := b.Add([]string{"a"}, []Recording{piece}); err != nil {
			t.Fatal(err)
		}
	}
	if err := b.Add([]string{"a"}, []Recording{piece}); err == nil || !strings.Contains(err.Error(), "limit of 400000000 keystrokes") {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestPressesInAnotherUnitThanTheHoldsAreRefused(t *testing.T) {
	for gap, refused := range map[int64]bool{200: true, 200_000: false, 200_000_000: true} {
		var r Recording
		for i := range int64(200) {
			r.Keys, r.Press, r.Release = append(r.Keys, 0), append(r.Press, i*gap), append(r.Release, i*gap+90_000)
		}
		if err := (&Dataset{Recordings: []Recording{r}}).checkTimes(); (err != nil) != refused {
			t.Errorf("presses %d microseconds apart: got %v", gap, err)
		}
	}
}
