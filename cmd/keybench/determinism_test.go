//go:build slow

package main

import (
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const smallPopulation = "abm,subjects=10,sessions=4,keystrokes=300"

func TestScorecardBytesDependOnNeitherJobsNorOrder(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "data", "export", "--source", smallPopulation, "--out", "typing.csv")
	run := func(out, jobs string) string {
		u.exits(0, "run", "--data", "typing.csv", "--protocol", "all", "--out", out, "--jobs", jobs,
			"--method", "random-forest,trees=5", "--method", "oc-svm", "--method", "median-vector", "--method", "distance-vector")
		return u.read(out + "/scorecard.json")
	}
	want := run("one", "1")
	for _, jobs := range []string{"2", "7"} {
		if run(jobs, jobs) != want {
			t.Errorf("--jobs %s gives other bytes than --jobs 1", jobs)
		}
	}

	header, rows, _ := strings.Cut(u.read("typing.csv"), "\n")
	var recordings []string
	var previous []string
	for row := range strings.Lines(rows) {
		if labels := strings.Split(row, ",")[:4]; !slices.Equal(labels, previous) {
			recordings, previous = append(recordings, ""), labels
		}
		recordings[len(recordings)-1] += row
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(recordings), reflect.Swapper(recordings))
	u.write("typing.csv", header+"\n"+strings.Join(recordings, ""))
	if run("shuffled", "2") != want {
		t.Error("recordings in another order give other bytes")
	}
}

func exportRunsLikeItsSource(t *testing.T, u *user, source ...string) {
	u.exits(0, append([]string{"data", "export", "--out", "export.csv"}, source...)...)
	u.exits(0, "data", "export", "--data", "export.csv", "--out", "again.csv")
	if u.read("export.csv") != u.read("again.csv") {
		t.Error("the export is read in another order than it was written")
	}
	if info, err := os.Stat(u.path("export.csv")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("others may read the export: %v, %v", info, err)
	}
	run := []string{"run", "--method", "distance-vector", "--protocol", "all"}
	want, got := u.scorecard(0, append(run, source...)...), u.scorecard(0, append(run, "--data", "export.csv")...)
	if got.Dataset.Synthetic != want.Dataset.Synthetic {
		t.Errorf("the export has synthetic %v, unlike its source", got.Dataset.Synthetic)
	}
	if got.Dataset.Fingerprint != want.Dataset.Fingerprint || !reflect.DeepEqual(got.Results, want.Results) {
		t.Errorf("the export has fingerprint %s and EER %v, and its source %s and %v",
			got.Dataset.Fingerprint, got.Results[0].EER, want.Dataset.Fingerprint, want.Results[0].EER)
	}
}

func TestAnExportRunsLikeItsSource(t *testing.T) {
	t.Parallel()
	t.Run("generated", func(t *testing.T) { exportRunsLikeItsSource(t, newUser(t), "--source", smallPopulation) })
	t.Run("awkward labels", func(t *testing.T) {
		u := newUser(t)
		text := strings.NewReplacer("\n0,", "\n007,", "\n1,", "\n7,", "\n2,", "\n=1+1,", "\n3,", "\n\"'-a, \"\"b\"\"\",", ",a,", ",\",\",", ",b,", ",',", ",c,", ",-,").
			Replace(typistsCSV(rising, rising, steady, steady))
		exportRunsLikeItsSource(t, u, "--data", u.write("awkward.csv", text))
	})
	for _, name := range []string{"aalto", "mobikey", "monaco/mobile.csv"} {
		t.Run(name, func(t *testing.T) { exportRunsLikeItsSource(t, newUser(t), "--data", shared(t, "data/"+name)) })
	}
}
