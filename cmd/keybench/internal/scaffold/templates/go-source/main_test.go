package main

import (
	"slices"
	"testing"

	"github.com/keybench/keybench/plugins/sdk"
)

func TestTimesArePutOnAClock(t *testing.T) {
	got, _ := keystrokes([]string{"h", "i"}, []string{"80", "90"}, []string{"0", "120"})
	if want := []sdk.Keystroke{{Key: "h", Release: 80_000}, {Key: "i", Press: 200_000, Release: 290_000}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
