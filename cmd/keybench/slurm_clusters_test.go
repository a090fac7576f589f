//go:build linux

package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

// mockSlurm stands in for all four commands. Only the cluster "far" has the array, which never starts.
const mockSlurm = `#!/bin/sh
cd "$(dirname "$0")/.."
cluster=${SLURM_CLUSTERS:-near} command=$(basename "$0")
[ "$command" = sbatch ] && cluster=${SBATCH_CLUSTERS:-$cluster}
for word; do case $word in --clusters=*) cluster=${word#*=};; esac; done
echo "$command $cluster" >>calls
case "$command $cluster" in
  sbatch\ *far) touch queued; echo "7;far";;
  sbatch*) exit 1;;
  scontrol*,*) exit 1;;
  scontrol*) echo "MaxArraySize = 2";;
  squeue\ *far) echo "CLUSTER: far"; [ ! -e queued ] || echo "task|7|0|PENDING|Priority";;
  scancel\ *far) rm queued;;
esac
`

func newMockSlurmDriver(t *testing.T, flags string, env ...string) *driver {
	d := &driver{T: t, user: newUser(t), temp: t.TempDir()}
	d.write("mock", mockSlurm)
	d.must(os.Chmod(d.path("mock"), 0o700))
	d.must(os.Mkdir(d.path("bin"), 0o700))
	for _, command := range words("sbatch squeue scancel scontrol") {
		d.must(os.Symlink("../mock", d.path("bin/"+command)))
	}
	d.write("keybench.yaml", "slurm: {flags: "+flags+"}")
	d.env = append([]string{"PATH=" + d.path("bin") + ":" + os.Getenv("PATH"), "SLURM_CONF=" + d.write("slurm.conf", "")}, env...)
	return d
}

// untilFollowed starts a run, and signals it once it has asked the far cluster for its array.
func (d *driver) untilFollowed(args string, signal syscall.Signal) *launched {
	d.Helper()
	before := strings.Count(d.read("calls"), "squeue")
	run := d.start(words(args))
	d.await("a question to squeue", func() bool { return strings.Count(d.read("calls"), "squeue") > before })
	d.must(run.Process.Signal(signal))
	return run
}

const runOnSlurm = "--source abm,subjects=4 --method manhattan --on slurm --out run"

// The subtests are not parallel, since a script cannot be started while another test's fork holds it open for writing.
func TestAnArrayOnAnotherClusterIsFollowedAndCancelledThere(t *testing.T) {
	for flags, variable := range map[string]string{
		"[--cluster=far]": "", `["--clusters=other,far"]`: "", "[-M, far]": "", "[-Mfar]": "SBATCH_CLUSTERS=other",
		"[--account=a]": "SBATCH_CLUSTERS=far", "[--account=b]": "SLURM_CLUSTERS=far",
	} {
		d := newMockSlurmDriver(t, flags, variable)
		d.untilFollowed(runOnSlurm, syscall.SIGKILL).exits(-1)
		// The next login knows the cluster from the run folder alone.
		d.env[2] = "SLURM_CLUSTERS=other"
		d.write("keybench.yaml", "")
		d.untilFollowed("--resume --out run", syscall.SIGINT).exits(exitInterrupted).says("keybench show run")
		calls := d.read("calls")
		if _, after, _ := strings.Cut(calls, "sbatch"); strings.Count(after, "far\n") != strings.Count(after, "\n") ||
			strings.Contains(after, "sbatch") || !strings.HasSuffix(calls, "scancel far\n") || len(d.glob("queued")) > 0 {
			t.Errorf("with %s %s, the calls were:\n%s", flags, variable, calls)
		}
	}
}

func TestSbatchFlagsThatCanRunAProgramNeedANamedConfig(t *testing.T) {
	d := newMockSlurmDriver(t, "[--cluster=far, --export=NONE]")
	d.start(words(runOnSlurm)).exits(exitBadInput).says("slurm.flags: --export=NONE loosens protection")
	d.untilFollowed(runOnSlurm+" --config keybench.yaml", syscall.SIGKILL).exits(-1)
	d.write("keybench.yaml", "")
	d.start(words("--resume --out run")).exits(exitBadInput).says("submitted with --export=NONE")
}
