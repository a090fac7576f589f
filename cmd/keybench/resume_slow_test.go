//go:build linux && slow

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"
)

func TestKilledRunsResumeToTheSameScorecard(t *testing.T) {
	for kills, external := range map[int]string{16: "", 4: "--method ./unruly.py"} {
		t.Run(external, func(t *testing.T) {
			t.Parallel()
			d := newDriver(t)
			began := time.Now()
			d.start(stagedRun, words(external+" --out whole")).exits(0)
			longest, random := time.Since(began), rand.New(rand.NewPCG(1, uint64(kills)))
			for try, killed := 0, 0; killed < kills; try++ {
				out := fmt.Sprint("killed", try)
				run := d.start(stagedRun, words(external+" --out "+out))
				delay := time.Duration(random.Int64N(int64(longest)))
				time.Sleep(delay)
				_ = run.Process.Kill()
				if run.Wait() == nil {
					longest = delay // too late
					continue
				}
				killed++
				settings := words("--resume --out " + out)
				if d.read(out+"/run.json") == "" { // too early for the folder to know them
					settings = slices.Concat(settings, stagedRun, words(external))
				}
				d.start(settings).exits(0)
				d.sameScorecard("whole", out)
			}
			d.nothingIsLeft()
		})
	}
}

func TestAFullDiskGivesAClearErrorAndARunThatResumes(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.needSandbox() // bubblewrap mounts a small disk without being root
	d.start(stagedRun, words("--out whole")).exits(0)
	const page = 4096
	needed := 0
	for _, file := range slices.Concat(d.glob("whole/*.json"), d.glob("whole/trials/*"), d.glob("whole/scores/*/*")) {
		info, err := os.Stat(file)
		d.must(err)
		needed += (int(info.Size()) + page - 1) / page
	}
	for _, pages := range []int{1, needed / 4, needed / 2, needed * 3 / 4, needed - 1} {
		out := fmt.Sprint("rescued", pages)
		const script = `out=$1; shift; "$@" --out disk/run; code=$?; cp -R disk/run "$out"; exit $code`
		d.startProgram("bwrap", slices.Concat(
			[]string{"--dev-bind", "/", "/", "--size", strconv.Itoa(pages * page), "--tmpfs", d.path("disk"), "sh", "-c", script, "sh", out, binary, "run"},
			stagedRun)...).exits(2).says("no space left on device")
		d.start(stagedRun, words("--resume --out "+out)).exits(0)
		d.sameScorecard("whole", out)
	}
}

func TestShardsGiveTheSameScorecard(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	run := slices.Concat(stagedRun, words("--method ./unruly.py"))
	d.start(run, words("--out whole")).exits(0)

	var shards []*launched
	for _, shard := range words("3/3 1/3 2/3 1/3") {
		shards = append(shards, d.start(run, words("--out shared --shard "+shard)))
	}
	for _, shard := range shards {
		shard.exits(0)
	}
	d.start(words("--resume --out shared")).exits(0)
	d.sameScorecard("whole", "shared")

	for _, shard := range words("1 2 3") {
		d.start(run, words("--out part"+shard+" --shard "+shard+"/3")).exits(0)
		d.startProgram("cp", "-R", "part"+shard+"/.", "copied").exits(0)
	}
	d.start(words("--resume --out copied")).exits(0)
	d.sameScorecard("whole", "copied")
}
