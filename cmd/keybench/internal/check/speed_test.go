//go:build slow

package check

import (
	"testing"
	"time"
)

func TestSpeedFailsWhereARealRunWouldTimeOut(t *testing.T) {
	m := &methodChecker{checker: &checker{}, enrollment: make([]int32, 20), probes: make([]int32, 100), enrollTime: time.Second}
	m.settings.Timeout = 10 * time.Minute
	for perProbe, fails := range map[time.Duration]bool{100 * time.Millisecond: false, 200 * time.Millisecond: true} {
		m.scoreTime = 100 * perProbe
		if _, err := m.speed(t.Context()); (err != nil) != fails {
			t.Errorf("at %v a probe: %v", perProbe, err)
		}
	}
}
