package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var commands = []string{
	"run", "study", "show", "plugins", "data inspect", "data export", "data fetch", "new", "check",
	"score", "export", "compare", "analyze", "gate", "report", "verify", "reproduce",
}

// The flags are taken from the help, so that a new one is tested too.
func TestNoFlagTakesAnEmptyValueOrDropsOneOfTwo(t *testing.T) {
	t.Parallel()
	withValue := regexp.MustCompile(`(?m)^ +(--[a-z-]+) \S+  +(.*)$`)
	operands := map[string]int{"data fetch": 1, "check": 1, "export": 1, "compare": 1, "analyze": 1, "gate": 2, "report": 1, "verify": 1, "reproduce": 1, "show": 1}
	try := func(args ...string) string {
		var said strings.Builder
		if code := execute(t.Context(), args, &said, &said); (code == 0) != (args[len(args)-1] == "--help") {
			t.Errorf("%v: exit %d", args, code)
		}
		return said.String()
	}
	for _, command := range commands {
		args := strings.Fields(command + strings.Repeat(" absent", operands[command]))
		flags := withValue.FindAllStringSubmatch(try(append(args, "--help")...), -1)
		if len(flags) == 0 {
			t.Errorf("found no flag of %s", command)
		}
		for _, match := range flags {
			flag := match[1]
			if !strings.Contains(match[2], "repeatable") {
				mustContain(t, try(append(args, flag, "1", flag, "2")...), flag+" takes only one value")
			}
			if command != "export" || flag == "--out" || flag == "--method" {
				mustContain(t, try(append(args, flag+"=")...), flag+" is empty")
			}
		}
	}
}

func TestBadValuesAreRefusedFromEveryPlace(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ args, variable, file, want string }{
		{args: "--data a --data b", want: "--data takes only one value, and has 2: keybench study takes several"},
		{args: "--seed 1 --seed 2", want: "keybench study takes several"},
		{args: "--no-audit --no-audit --sandbox --sandbox=false", want: "--sandbox takes only one value"},
		{args: "--seed 0x10", want: `"0x10" is not a whole decimal number`},
		{args: "--seed 1_0", want: "decimal"},
		{args: "--seed -1", want: `--seed: "-1"`},
		{args: "--sandbox-memory 0x1p2", want: "decimal"},
		{variable: "KEYBENCH_DATA=", want: "KEYBENCH_DATA is empty"},
		{variable: "KEYBENCH_RUN_METHOD= ", file: "method: manhattan", want: "KEYBENCH_RUN_METHOD is empty"},
		{variable: "KEYBENCH_CONFIG=", want: "KEYBENCH_CONFIG is empty"},
		{file: "seed: 1\ndata:", want: "keybench.yaml:2: data is empty"},
		{file: "data: ~", want: "data is empty"},
		{file: `run: {data: ""}`, want: "data is empty"},
		{file: "no-audit:", want: "no-audit is empty"},
		{file: "method: []", want: "method is empty"},
		{file: "method: {name: oc-svm, nu: }", want: "nu is empty"},
		{file: "data: [a, b]", want: "keybench study takes several"},
		{file: "seed: [1, 2]", want: "keybench study takes several"},
		{file: "seed: 1\nseed: 2", want: `"seed" already defined`},
		{file: "data: {path: a}", want: "expected a plain value"},
		{args: "--on slurm", file: "slurm:\n  partition:", want: "keybench.yaml:2: partition is empty"},
		{args: "--on slurm", file: "slurm: {cpus: 04097}", want: "slurm.cpus is 4097"},
	} {
		u := newUser(t, c.variable)
		u.write("keybench.yaml", c.file)
		mustContain(t, u.exits(exitBadInput, strings.Fields("run "+c.args)...).stderr, c.want)
		if left, _ := os.ReadDir(u.dir); len(left) > 1 {
			t.Errorf("%+v left %v", c, left)
		}
	}
}

func TestNumbersAreDecimal(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("keybench.yaml", "seed: 010\nsource: "+smallData+"\nmethod: manhattan\nprotocol: same-keyboard\nfeatures: [hold, press-to-press]\n")
	fromFile, fromFlag := u.scorecard(0, "run"), u.scorecard(0, "run", "--seed", "09")
	if fromFile.Seed != 10 || fromFlag.Seed != 9 || fromFile.CustomSettings.Features != "hold,press-to-press" {
		t.Errorf("seeds %d and %d, %+v", fromFile.Seed, fromFlag.Seed, fromFile.CustomSettings)
	}
}
