//go:build linux && slow

package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards"
)

func TestASweepCannotTuneChance(t *testing.T) {
	t.Parallel()
	u, seeds := newUser(t), 4
	line := "--source " + studyText + " --no-audit --no-sandbox --seed 1,2,3,4 --out study --method " + goPlugin(t, "chance") + ",salt=0"
	for salt := range 49 {
		line += fmt.Sprint("|", salt+1)
	}
	cell := u.study(0, line).cell(t, "chance", 0)
	folder, err := studyfolder.Open(u.path("study"))
	if err != nil {
		t.Fatal(err)
	}
	hindsight := 0.0
	for _, swept := range folder.Datasets[0].Cells[:seeds] {
		best := 1.0
		for _, setting := range swept.Sweep {
			summary, err := folder.Summary(t.Context(), setting.Run)
			if err != nil {
				t.Fatal(err)
			}
			best = min(best, summary.Sample.EER.Float())
		}
		hindsight += best / float64(seeds)
	}
	t.Logf("the sweep has the EER %.3f, and the best setting in hindsight %.3f", cell.EER.Float(), hindsight)
	if math.Abs(cell.EER.Float()-0.5) > 0.04 || hindsight > 0.46 {
		t.Fail()
	}
}

const weighted = `import glob, os
import keybench, numpy as np
FOLDER = os.path.join(os.path.dirname(__file__), "weights")
class Mine(keybench.Method):
    assets = ["weights"]
    def enroll(self, attempts):
        return attempts.features.mean(axis=0)
    def score(self, template, attempts):
        power = sum(float(open(name).read()) for name in glob.glob(FOLDER + "/*"))
        return -(np.abs(attempts.features - template) ** power).sum(axis=1)
keybench.serve(Mine)
`

func TestAStudyNoticesEachEditOfAPlugin(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("mine/mine.py", weighted)
	d.write("mine/weights/a", "1.0")
	line := "--source " + studyText + " --source " + studyPassword + " --method ./mine --seed 1 --seed 2 --out study"
	first := d.study(0, line)
	if copies := d.glob("study/plugins/*"); len(copies) != 1 || len(d.glob("study/runs/*/plugins")) > 0 {
		t.Errorf("the plugin is stored in %v", copies)
	}
	d.must(os.RemoveAll(d.path("study/plugins")))
	d.study(0, line+" --source "+smallData).made(t, 3)
	d.write("mine/README", "")
	d.study(0, line).made(t, 0)

	info, err := os.Stat(d.path("mine/weights/a"))
	d.must(err)
	d.write("mine/weights/a", "0.1")
	d.must(os.Chtimes(d.path("mine/weights/a"), info.ModTime(), info.ModTime()))
	if d.study(0, line).made(t, 2).cell(t, "mine", 0).EER == first.cell(t, "mine", 0).EER {
		t.Error("the figure is stale")
	}
	d.write("mine/weights/b", "0.5")
	d.study(0, line).made(t, 2)
	d.must(os.Remove(d.path("mine/weights/b")))
	d.write("mine/weights/a", "1.0")
	d.must(os.Rename(d.path("mine"), d.path("moved")))
	if d.study(0, strings.Replace(line, "./mine", "./moved/mine.py", 1)).made(t, 0).stdout != first.stdout {
		t.Error("the first board is not back")
	}
}

func TestFailuresAreLastAndAreTriedAgain(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("switch", "")
	d.write("broken.py", "import absent_library\n")
	line := "--source " + studyPassword + " --no-sandbox --seed 1 --seed 2 --out study --method manhattan --method ./broken.py,k=1|2 --method ./unruly.py,fault=none|raise,switch=" + d.path("switch")
	s := d.study(exitPluginFailed, line)
	mustContain(t, s.stderr, "absent_library", "unruly on abm failed")
	for _, method := range []string{"broken", "unruly"} {
		if cell := s.cell(t, method, 0); cell.Status != scorecards.Failed || cell.Rank.Float() != 2.5 {
			t.Errorf("%s: %+v", method, cell)
		}
	}
	d.exits(0, "verify", "study")
	d.must(os.Remove(d.path("switch")))
	if cell := d.study(exitPluginFailed, line).made(t, 2).cell(t, "unruly", 0); cell.Status != scorecards.OK {
		t.Errorf("%+v", cell)
	}
}

func TestASweepHasTheWorstAuditOfItsSettings(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("leaks.py", `import keybench, numpy as np
class Leaks(keybench.Method):
    leak = keybench.param(0)
    def enroll(self, attempts):
        return attempts.features.mean(axis=0)
    def score(self, template, attempts):
        scores = -np.abs(attempts.features - template).sum(axis=1)
        return scores.mean() - scores if self.leak else scores
keybench.serve(Leaks)
`)
	cell := d.study(exitCheckFailed, "--source "+studyPassword+" --method ./leaks.py,leak=0|1 --out study").cell(t, "leaks", 0)
	if !slices.Equal(cell.Runs[0].Chosen, []string{"leak=0", "leak=0"}) || !scorecards.Unranked(cell.Marks) {
		t.Errorf("%+v", cell)
	}
	d.exits(0, "verify", "study")
}

func TestNoMethodSeesAStudysDataScoresOrFolder(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.exits(0, "data", "export", "--source", studyText, "--out", "open/a.csv")
	d.exits(0, "data", "export", "--source", studyPassword, "--out", "open/b.csv", "--trials", "trials.csv")
	d.write("open/scores.csv", scoreByHolds(t, d.read("open/b.csv"), d.read("trials.csv")))
	d.write("open/allowed.txt", "x")
	d.write("peeks.py", fmt.Sprintf(`import os, keybench
class Peeks(keybench.Method):
    def enroll(self, attempts):
        seen = []
        for folder, _, names in os.walk(%q):
            for name in names:
                try:
                    seen += [name] * bool(open(os.path.join(folder, name), "rb").read(1))
                except OSError:
                    pass
        assert sorted(seen) == ["allowed.txt", "peeks.py"], seen
        return 0
    def score(self, template, attempts):
        return attempts.features[:, 0]
keybench.serve(Peeks)
`, d.path("open")))
	d.study(0, "--data open/a.csv --data open/b.csv --scores open/scores.csv,data=b --method ./peeks.py --allow-read open --out open/study")
}

func TestAnEndlessTrainingKeepsNoMethodWaitingAndAKillLosesNothing(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("endless.py", `import time, keybench
class Endless(keybench.Method):
    def train(self, background):
        time.sleep(900)
    def enroll(self, attempts):
        return 0
    def score(self, template, attempts):
        return attempts.features[:, 0]
keybench.serve(Endless)
`)
	line := "--source " + studyPassword + " --source " + studyText + " --method random-forest,trees=3 --seed 1,2,3 --jobs 1 --out study"
	running := d.startProgram(binary, words("study --method ./endless.py "+line)...)
	d.await("the other methods, on both datasets", func() bool { return len(d.glob("study/runs/*/scorecard.json")) == 10 })
	d.must(running.Process.Signal(syscall.SIGKILL))
	running.exits(-1)
	d.study(0, line).made(t, 0)
}

func TestASourceThatReadsOtherFilesIsNeverTakenForUnchanged(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("lists.py", fmt.Sprintf(`import random, keybench
class Lists(keybench.Source):
    synthetic = True
    def read(self, path):
        rng = random.Random(open(%q).read())
        for subject in range(4):
            for sample in range(4):
                press = [200 * i + rng.randrange(90) for i in range(4)]
                yield keybench.Recording(subject=str(subject), sample=str(sample), keys=list("abcd"), press=press, release=[t + 70 for t in press])
keybench.serve(Lists)
`, d.write("other/seed", "1")))
	line := "--source ./lists.py --allow-read other --method manhattan --out study"
	first := d.study(0, line)
	d.study(0, line).made(t, 0)
	if d.write("other/seed", "2"); d.study(0, line).Datasets[0].Fingerprint == first.Datasets[0].Fingerprint {
		t.Error("the figures are of the earlier data")
	}
}
