package monaco_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
	"github.com/keybench/keybench/plugins/sources/monaco"
)

const (
	phone = "user,session,keyname,timepress,timerelease,pressure,tool_major,x,x_acceleration,x_rotation\n0,1,8,0,59,1,2,3,4,5\n"
	pad   = "user,session,timepress,timerelease,keycode,keyname\n0,1,0,78,105,numpad_9\n0,1,90,99,10,enter\n"
)

func TestRead(t *testing.T) {
	got := sourcetest.MustRead(t, monaco.Source(), sourcetest.Folder(t, "a.csv", phone), "")
	channels := map[string][]float64{"pressure": {1}, "size": {2}, "x": {3}, "accel_x": {4}, "rotation_x": {5}}
	if diff := cmp.Diff(channels, got.Recordings["0||1|"].Channels); diff != "" || got.String() != "0||1|: 8 0-59" {
		t.Errorf("got %s with %s", got, diff)
	}
	if got := sourcetest.MustRead(t, monaco.Source(), sourcetest.Folder(t, "a.csv", pad), "").String(); got != "0||1|: numpad_9 0-78, enter 90-99" {
		t.Errorf("got %s", got)
	}
}

func TestSetsAreNeverMixed(t *testing.T) {
	sourcetest.MustRefuse(t, monaco.Source(), sourcetest.Folder(t, "a.csv", phone, "b.csv", pad), "", "there are 2 datasets here")
}
