package harness

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/keybench/keybench/datasets"
)

func TestEverySettingHasOneFlag(t *testing.T) {
	var s Settings
	flags := map[uintptr]int{reflect.ValueOf(&s.AuditBuiltins).Pointer(): 1} // only keybench check sets it
	flags[reflect.ValueOf(&s.Attempts.TrainData).Pointer()] = 1              // only a scorecard has it
	for _, flag := range s.Flags() {
		flags[reflect.ValueOf(flag.Field).Pointer()]++
	}
	for _, group := range []any{&s, &s.Attempts} {
		for field, value := range reflect.ValueOf(group).Elem().Fields() {
			if n := flags[value.Addr().Pointer()]; n != 1 && field.Type != reflect.TypeFor[datasets.Options]() {
				t.Errorf("%s has %d flags", field.Name, n)
			}
		}
	}
}

func TestTheCommandHasWhatDiffersFromTheDefaults(t *testing.T) {
	s := DefaultSettings()
	s.Seed, s.Timeout, s.SandboxMemory, s.Sandbox, s.Env = 7, time.Hour, 1<<29, true, []string{"A=secret", "B_*"}
	want := []string{"run", "--seed", "7", "--timeout", "1h0m0s", "--env", "A", "--env", "B_*", "--sandbox", "--sandbox-memory", "0.5"}
	if got := s.command(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
