package mobikey_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
	"github.com/keybench/keybench/plugins/sources/mobikey"
)

func TestRead(t *testing.T) {
	folder := sourcetest.Folder(t, "group/Keystrokes.csv",
		"UserId, DeviceId, SessionId, Key, DownTime, UpTime, Pressure, FingerArea, RawX, RawY, gravityX, gravityY, gravityZ, Hands, PasswordType, Repetition\n"+
			"7, AB, 0, Del, 100, 180, 1, 2, 3, 4, 5, 6, 7, 1, 0, 3\n"+
			"7, AB,0, Shift↑,500,580,1,2,3,4,5,6,7,1,1,3\r\n"+
			"7, AB, 0, 123?, 700, 790, 1, 2, 3, 4, 5, 6, 7, 1, 1, 3\n")
	got := sourcetest.MustRead(t, mobikey.Source(), folder, "")
	if got.String() != "7||0|3: shift 500-580, 123? 700-790" || got.Counts["rows with another PasswordType"] != 1 {
		t.Errorf("got %s with %v", got, got.Counts)
	}
	got = sourcetest.MustRead(t, mobikey.Source(), folder, "password=0")
	channels := map[string][]float64{"pressure": {1}, "size": {2}, "x": {3}, "y": {4}, "gravity_x": {5}, "gravity_y": {6}, "gravity_z": {7}}
	if diff := cmp.Diff(channels, got.Recordings["7||0|3"].Channels); diff != "" || got.String() != "7||0|3: backspace 100-180" {
		t.Errorf("got %s with %s", got, diff)
	}
}
