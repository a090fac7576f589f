//go:build linux

package main

import (
	"strings"
	"testing"
)

func TestCheckIntoAClosedPipeLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	check := d.startProgram("sh", "-c", `"$0" check ./unruly.py | true`, binary).exits(0)
	if !strings.Contains(check.stderr.String(), "broken pipe") {
		t.Errorf("the check did not stop by itself: %q", &check.stderr)
	}
	d.nothingIsLeft()
}
