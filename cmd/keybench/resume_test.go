//go:build linux

package main

import (
	"os"
	"strings"
	"testing"
)

// stagedRun has jobs that wait for others' scores. With an external method it has audits too.
var stagedRun = words("--source abm,subjects=10,keystrokes=300,keyboards=laptop --protocol same-keyboard --protocol relearning --method median-vector --method random-forest,trees=10")

func TestResumeRetriesFailedJobsAndNoOthers(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	methods := words("--allow-read switches --method manhattan --method ./unruly.py,fault=exit,switch=" + d.path("switches/on"))
	d.must(os.Mkdir(d.path("switches"), 0o755))
	d.start(fourTypists, methods, words("--out whole")).exits(0)
	d.write("switches/on", "")
	d.start(fourTypists, methods, words("--out run")).exits(4)
	finished := map[string]os.FileInfo{}
	for _, job := range d.glob("run/scores/*/*.bin") {
		finished[job], _ = os.Stat(job)
	}
	d.must(os.Remove(d.path("switches/on")))
	d.start(words("--resume --out run --allow-read switches --allow-read unruly.py")).exits(exitBadInput).says("differs in the paths of --allow-read")
	d.start(words("--resume --out run --allow-read switches")).exits(0)
	d.sameScorecard("whole", "run")
	if len(finished) == 0 {
		t.Error("no job had finished")
	}
	for job, before := range finished {
		if after, err := os.Stat(job); err != nil || !after.ModTime().Equal(before.ModTime()) {
			t.Errorf("%s was done again", job)
		}
	}
}

func TestAnotherRunCannotJoinAFolder(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	first := words("--out run --no-audit --protocol same-keyboard --method ./unruly.py")
	d.start(first, words("--source abm,subjects=4 --shard 1/2")).exits(0)
	d.start(first, words("--source abm,subjects=5 --shard 2/2")).exits(2).says("the data")
	d.start(first, words("--source abm,subjects=4 --resume --seed 99")).exits(2).says("the seed")
	d.write("unruly.py", d.read("unruly.py")+"# changed\n")
	d.start(words("--resume --out run --no-audit")).exits(0).says("as they were when it began")
}

func TestResumeAsksForTheValuesOfVariables(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.start(fourTypists, words("--method manhattan --env MODE=secretly-large --shard 1/2 --out run")).exits(0)
	if strings.Contains(d.read("run/run.json"), "secretly") {
		t.Error("the run keeps the value")
	}
	d.start(words("--resume --out run --env MODEL=other")).exits(2).says("give --env MODE=VALUE again")
	d.start(words("--resume --out run --env MODE=secretly-large")).exits(0)
}
