package slurm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestArrayLimit(t *testing.T) {
	for config, want := range map[string]int{
		"MaxArraySize            = 1001\nSchedulerParameters     = (null)\n":                        100,
		"MaxArraySize            = 10\n":                                                            10,
		"MaxArraySize            = 100001\nSchedulerParameters     = defer,max_array_tasks=50,bf\n": 50,
		"MaxArraySize            = 0\n":                                                             0,
	} {
		if got := arrayLimit(config, 100); got != want {
			t.Errorf("%q: got %d, want %d", config, got, want)
		}
	}
}

func TestUnknownStatesCountAsActive(t *testing.T) {
	var active []string
	for _, task := range parseQueue("CLUSTER: x\ntask|7|0|COMPLETING|None\ntask|7|1|TIMEOUT|TimeLimit\ntask|7|2|NEW_STATE|a|b\ntask|7|N/A|CANCELLED|None\n") {
		if task.active() {
			active = append(active, task.index)
		}
	}
	if !slices.Equal(active, []string{"0", "2"}) {
		t.Errorf("active tasks: %v", active)
	}
}

func TestRanges(t *testing.T) {
	if got := ranges([]int{0, 1, 2, 5, 7, 8}); got != "0-2,5,7-8" {
		t.Error(got)
	}
}

func TestBadConfigs(t *testing.T) {
	for want, change := range map[string]func(*Config){
		"slurm.tasks":     func(c *Config) { c.Tasks = 0 },
		"long flag":       func(c *Config) { c.Flags = []string{"-A lab"} },
		"--job-n cannot":  func(c *Config) { c.Flags = []string{"--job-n=mine"} },
		"cannot be given": func(c *Config) { c.Flags = []string{"--job-name=mine"} },
	} {
		config := DefaultConfig()
		change(&config)
		if err := config.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheLaterFollowerTakesOver(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	first, err := takeOver(dir, DefaultConfig())
	if err != nil {
		t.Fatal(err)
	}
	second, err := takeOver(dir, DefaultConfig())
	if err != nil {
		t.Fatal(err)
	}
	if second.Name != first.Name || !first.takenOver() || second.takenOver() {
		t.Errorf("first %+v, second %+v", first, second)
	}
}

func TestARecordCannotNameAnotherFileForRemoval(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, recordFile), []byte(`{"Name": "keybench-a", "Prepared": "thesis.tex"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := takeOver(dir, DefaultConfig()); err == nil {
		t.Error("the record was accepted")
	}
}
