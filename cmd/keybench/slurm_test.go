//go:build linux && slurm

package main

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// awkward is a run folder's name that a shell, or sbatch, would make something else of.
const awkward = `run %j \ '$(touch pwned)"`

func newSlurmDriver(t *testing.T, config string) *driver {
	if os.Getenv("KEYBENCH_TEST_CLUSTER") == "" {
		t.Fatal("these tests must run under .ci/slurm-cluster, and never on a real cluster")
	}
	d := newDriver(t)
	d.write("keybench.yaml", "slurm: "+config+"\n")
	return d
}

// waitingRun has a method that waits in its first job for as long as the file "switch" exists.
// It writes to that file, so it is not confined.
func (d *driver) waitingRun() []string {
	return slices.Concat(fourTypists, words("--no-sandbox --protocol relearning --method median-vector --method ./unruly.py,fault=wait,switch="+d.path("switch")))
}

func (d *driver) submitAndWait(out string) *launched {
	d.write("switch", "")
	run := d.start(d.waitingRun(), []string{"--on", "slurm", "--out", out})
	d.await("a task to reach the waiting method", func() bool { return d.read("switch") != "" })
	return run
}

func (d *driver) squeue(flags string) []string {
	return words(d.startProgram("squeue", words("--noheader --array "+flags)...).exits(0).stdout.String())
}

func (d *driver) clusterIsClean() {
	d.Helper()
	d.await("the queue to empty", func() bool { return len(d.squeue("--format=%i")) == 0 })
	if left := slices.Concat(d.glob(".keybench-*"), d.glob("*/slurm.json"), d.glob("pwned")); len(left) > 0 {
		d.Errorf("left behind: %q", left)
	}
	d.nothingIsLeft()
}

func TestSlurmGivesTheSameScorecard(t *testing.T) {
	d := newSlurmDriver(t, "{}") // asks for more tasks than the cluster's MaxArraySize
	d.start(stagedRun, words("--method ./unruly.py --out whole")).exits(0)
	run := d.start(stagedRun, words("--method ./unruly.py --sandbox --on slurm --format json --out"), []string{awkward}).exits(0)
	d.sameScorecard("whole", awkward)
	if run.stdout.String() != d.read("whole/scorecard.json") {
		t.Error("it printed another scorecard")
	}
	if nodes := d.squeue("--states=all --format=%N"); !slices.Contains(nodes, "node1") || !slices.Contains(nodes, "node2") {
		t.Errorf("the tasks ran on %v", nodes)
	}
	d.clusterIsClean()
}

func TestSlurmTasksGetTheTrainingData(t *testing.T) {
	d := newSlurmDriver(t, "{tasks: 2}")
	d.exits(0, words("data export --source abm,subjects=4,keystrokes=200,seed=9 --out others.csv")...)
	run := words("--source abm,subjects=4,keystrokes=200 --train-data others.csv --method svm-rbf --out")
	d.start(run, words("whole")).exits(0)
	d.start(run, words("cluster --on slurm")).exits(0)
	d.sameScorecard("whole", "cluster")
}

func TestSlurmResubmitsAKilledTask(t *testing.T) {
	d := newSlurmDriver(t, `{tasks: 2, gpus: 1, partition: main, time: "5:00", memory: 1G, flags: [--comment=it's mine]}`)
	d.start(d.waitingRun(), words("--out whole")).exits(0)
	run := d.submitAndWait("run")
	if !strings.Contains(d.read("switch"), "GPUs 0") {
		t.Errorf("the plugin is %s", d.read("switch"))
	}
	prepared := d.glob(".keybench-*.data")
	if len(prepared) != 1 {
		t.Fatalf("prepared data: %v", prepared)
	} else if info, err := os.Stat(prepared[0]); err != nil || info.Mode() != 0o600 {
		t.Errorf("the prepared data: %v, %v", info, err)
	}
	d.startProgram("scancel", "--signal=KILL", "--full", d.squeue("--states=running --format=%i")[0]).exits(0)
	d.await("the task to end", func() bool { return len(d.squeue("--format=%i")) < 2 })
	d.must(os.Remove(d.path("switch")))
	run.exits(0).says("submitting them again")
	d.sameScorecard("whole", "run")
	d.clusterIsClean()
}

func TestSlurmGivesUpOnATaskThatIsAlwaysLost(t *testing.T) {
	d := newSlurmDriver(t, "{tasks: 1, retries: 1}")
	run := d.submitAndWait("run")
	for range 2 {
		d.await("the task to wait", func() bool { return d.read("switch") != "" })
		d.write("switch", "")
		// As at a time limit, every process of the task gets SIGTERM.
		d.startProgram("scancel", d.squeue("--states=running --format=%i")...).exits(0)
	}
	run.exits(2).says("slurm.retries (1) is used up")
	if blamed := d.glob("run/scores/*/*.failed"); len(blamed) > 0 {
		t.Errorf("the plugin was blamed: %v", blamed)
	}
	d.clusterIsClean()
}

func TestSlurmDoesNotResubmitAPluginsFailure(t *testing.T) {
	d := newSlurmDriver(t, "{tasks: 2}")
	failing := slices.Concat(fourTypists, words("--method manhattan --method ./unruly.py,fault=raise"))
	d.start(failing, words("--out whole")).exits(4)
	run := d.start(failing, words("--out run --on slurm")).exits(4)
	run.says("Traceback")
	if n := strings.Count(run.stderr.String(), "submitted"); n != 1 {
		t.Errorf("%d arrays were submitted", n)
	}
	d.sameScorecard("whole", "run")
	d.clusterIsClean()
}

func TestSlurmArrayIsCancelledByCtrlC(t *testing.T) {
	d := newSlurmDriver(t, "{}")
	run := d.submitAndWait("run")
	d.must(run.Process.Signal(syscall.SIGINT))
	if run.Wait() == nil {
		t.Error("an interrupted run exited with 0")
	}
	d.clusterIsClean()
}

func TestSlurmArrayIsFoundAgainAfterADroppedLogin(t *testing.T) {
	d := newSlurmDriver(t, "{tasks: 1}")
	d.start(d.waitingRun(), words("--out whole")).exits(0)
	before := len(d.squeue("--states=all --format=%i"))
	dropped := d.submitAndWait("run")
	d.must(dropped.Process.Signal(syscall.SIGHUP))
	dropped.exits(-1)

	d.env = []string{"SQUEUE_PARTITION=other"} // a user's defaults must not hide the array
	resumed := d.start(words("--resume --out run --no-sandbox"))
	d.env = nil
	d.await("the array to be found", func() bool { return strings.Contains(resumed.stderr.String(), "following Slurm array") })
	d.must(os.Remove(d.path("switch")))
	resumed.exits(0)
	if tasks := len(d.squeue("--states=all --format=%i")) - before; tasks != 1 {
		t.Errorf("%d tasks were submitted", tasks)
	}
	d.sameScorecard("whole", "run")
	d.clusterIsClean()
}

func TestSlurmRefusalIsShown(t *testing.T) {
	d := newSlurmDriver(t, "{partition: nowhere}")
	d.start(fourTypists, words("--on slurm --out run")).exits(2).says("invalid partition")
	d.clusterIsClean()
}

func TestSlurmGivesTheSameBoard(t *testing.T) {
	d := newSlurmDriver(t, "{tasks: 3}")
	d.exits(0, "data", "export", "--source", studyPassword, "--out", "typing.csv")
	line := "--data typing.csv --data source=" + studyText + " --seed 1,2 --method random-forest,trees=3 --method oc-svm,nu=0.1|0.9 --method ./unruly.py,fault=raise --out "
	if sweeps := 2; d.study(exitPluginFailed, line+"there --on slurm").made(t, sweeps).stdout != d.study(exitPluginFailed, line+"here").stdout {
		t.Error("the boards differ")
	}
	d.exits(0, "verify", "there")
	d.clusterIsClean()
}
