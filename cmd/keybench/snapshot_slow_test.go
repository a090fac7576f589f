//go:build linux && slow

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

func TestEditsDuringARunChangeNothing(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		const body = "    assets = ['scales.txt']\n    def configure(self, setup): self.scale = np.loadtxt(HERE / 'scales.txt')"
		d.submit("mine/mine.py", body)
		d.write("mine/scales.txt", "1 2 3 4 5")
		args := slices.Concat(fourTypists, words("--method mine/mine.py --no-audit"))
		d.start(args, words("--out whole")).exits(0)
		d.start(args, words("--out parts --shard 1/2")).exits(0)
		d.write("mine/scales.txt", "500 4 3 2 1")
		d.submit("mine/mine.py", body+"\n# edited")
		d.start(words("--out parts --resume --no-audit")).exits(0).says("as they were when it began")
		d.sameScorecard("whole", "parts")
		d.start(args, words("--out parts --resume")).exits(2).says("holds another run")
	})
}

func TestAnAssetWithRecordingsOfTheDatasetLeavesAMethodUnranked(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		d.submit("copy/copy.py", "    assets = ['typing.csv']")
		d.submit("others/others.py", "    assets = ['typing.csv']")
		for path, seed := range map[string]string{"copy/typing.csv": "1", "others/typing.csv": "2"} {
			d.startProgram(binary, words("data export --source abm,subjects=4,keystrokes=300,keyboards=laptop,seed="+seed+" --out "+path)...).exits(0)
		}

		// Forty keystrokes from the middle of one recording, under another id, packed and misnamed.
		rows := strings.SplitAfter(d.read("copy/typing.csv"), "\n")
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = fmt.Fprint(writer, rows[0], "someone"+strings.Join(rows[105:145], "someone"))
		d.must(writer.Close())
		d.write("part/weights/layer.bin", packed.String())
		d.submit("part/part.py", "    assets = ['weights']")

		d.start(words("--data copy/typing.csv --protocol same-keyboard --no-audit --out run --method ./copy --method ./part --method ./others")).exits(0)
		card := d.card("run")
		for _, place := range card.Ranking.Methods {
			if holds := place.Method != "others"; (place.Rank == 0) != holds || strings.Contains(place.Note, "holds the dataset") != holds {
				d.Errorf("got %+v", place)
			}
		}
		mustContain(d, fmt.Sprint(card.Marks("part")), "weights/layer.bin")
	})
}

func TestAnEndlessTrainingKeepsNoOtherMethodWaiting(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		d.submit("endless.py", "    def train(self, background):\n        import time; time.sleep(1e6)")
		d.submit("quick.py", "    def train(self, background): pass")
		run := d.start(fourTypists, words("--out run --jobs 1 --method ./endless.py --method ./quick.py"))
		d.await("the other method's audits", func() bool { return len(d.glob("run/scores/2-quick/*.audit")) == 2 })
		d.must(run.Process.Signal(os.Interrupt))
		run.exits(exitInterrupted)
		d.start(words("--out run --resume --train-timeout 200ms")).exits(4).says("endless failed: train: timed out after 200ms")
		if got := resultOf(d, d.card("run"), "quick", "same-keyboard"); got.Audit != scorecards.AuditPassed {
			d.Errorf("got %+v", got)
		}
	})
}

func TestEachLeakIsCaughtOrImpossible(t *testing.T) {
	leaky := goPlugin(t, "leaky")
	eachConfinement(t, func(d *driver) {
		args := words("--source " + smallData + " --protocol same-keyboard --out run")
		for name, body := range pythonLeaks {
			args = append(args, "--method", d.submit("py-"+name+".py", body), "--method", leaky+",as=go-"+name+",leak="+name)
		}
		d.start(args, words("--method "+leaky+",as=checkpoint,leak=checkpoint")).exits(4)
		for _, got := range d.card("run").Results {
			if got.Method == "checkpoint" {
				mustContain(d, got.Reason, "writes only in its working folder")
			} else {
				mustContain(d, got.Method+": "+got.AuditReason, "leak: ")
			}
		}
	})
}

func TestAnEnvironmentInThePluginsFolderIsPartOfIt(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	site := d.makeVenv("bo/.venv")
	d.submit("bo/method.py", "    from weights import scale")
	install := func() {
		d.write(site+"/weights.py", "scale = 1")
		d.write(site+"/weights-1.dist-info/RECORD", "weights.py,sha256=uFlOYsUU2-XvlkZPGc1G9Wq5yT-YYPEBN6QmTtsPK2c,9\n")
	}
	runs := 0
	hash := func() string {
		runs++
		d.start(fourTypists, commandLine("--no-audit --method bo/method.py --out %d", runs)).exits(0)
		return d.card(fmt.Sprint(runs)).Methods[0].Hash
	}
	install()
	first := hash()
	if install(); hash() != first {
		t.Error("the same package, installed again, changes the hash")
	}
	if d.write(site+"/weights.py", "scale = 1"); hash() != first {
		t.Error("a copy of the package, which is newer than its list, changes the hash")
	}
	shard := slices.Concat(fourTypists, words("--no-audit --method bo/method.py --out shards --shard"))
	d.start(shard, words("1/3")).exits(0)
	d.write(site+"/unrelated.py", "")
	d.start(shard, words("2/3")).exits(0)
	d.must(os.Remove(d.path(site + "/unrelated.py")))
	d.write(site+"/weights.py", "scale = 2")
	d.start(shard, words("3/3")).exits(4).says(`"weights.py" in its Python environment has changed`)
	if hash() == first {
		t.Error("other weights have the same hash")
	}
}

func TestAStudyFollowsTheLibraries(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	own, other := d.makeVenv("bo/.venv"), d.makeVenv("elsewhere")
	d.submit("bo/method.py", "    from library import scale")
	d.submit("cy/method.py", "    from library import scale")
	cells := func() int {
		d.exits(0, append([]string{"study", "--no-audit", "--out", "study", "--method", "bo/method.py", "--method", "cy/method.py,python=elsewhere/bin/python"}, fourTypists...)...)
		return len(d.glob("study/runs/[bc][oy]-*"))
	}
	install := func(site, library string) {
		d.must(os.Rename(d.write("download", library), d.path(site+"/library.py")))
	}
	install(own, "scale = 1")
	install(other, "scale, __version__ = 1, '1'")
	before := cells()
	d.write(other+"/unrelated.py", "")
	unchanged := cells()
	install(own, "scale = 2")
	install(other, "scale, __version__ = 2, '2'")
	if after := cells(); before != 2 || unchanged != 2 || after != 4 {
		t.Errorf("there were %d, %d and %d cells", before, unchanged, after)
	}
}

func TestADeclaredFileThatIsOpenedFromTheWorkingFolderGetsItsOwnAdvice(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("bo/config.json", "{}")
	d.submit("bo/method.py", "    assets = ['config.json']\n    def configure(self, setup): open('config.json')")
	d.start(fourTypists, words("--method bo/method.py")).exits(4).says("open Path(__file__).parent / 'config.json'")
}

func TestListingAPluginsFilesShowsItNoOtherSubmission(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		d.submit("subs/rival.py", "    pass")
		d.submit("subs/bo/method.py", "    pass")
		d.submit("subs/parent.py", "    pass")
		d.write("subs/helper.py", "import parent")
		d.write("subs/weights.txt", "1")
		d.submit("subs/spy.py", fmt.Sprintf(`
    import helper
    assets, weights = ["weights.txt"], (HERE / "weights.txt").read_text()
    for folder in HERE, pathlib.Path(%q):
        for file in "rival.py", "bo/method.py":
            try: (folder / file).read_text()
            except OSError: continue
            raise RuntimeError(file)`, d.path("subs")))
		d.start(fourTypists, words("--no-audit --out run --method subs/spy.py")).exits(0)
		mustContain(d, fmt.Sprint(d.card("run").Marks("spy")), "includes another plugin", "parent.py")
	})
}

func TestWhatAPluginMayDeclare(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.needSandbox()
	secret := d.write("secret.txt", "1 2 3 4 5")
	d.write("subs/.env", "")
	own := d.write("subs/own.txt", "1 2 3 4 5")
	d.must(os.Symlink(secret, d.path("subs/link")))
	d.submit("subs/other.py", "    pass")
	args := slices.Concat(fourTypists, words("--no-audit"))
	reasons := map[string]string{"../secret.txt": "outside", secret: "outside", "link": "outside", ".env": "starts with a dot", "absent": "does not exist", own: "", "other.py": ""}
	labels := map[string]string{}
	for asset := range reasons {
		labels[asset] = fmt.Sprint("m", len(labels))
		body := fmt.Sprintf("    assets = [%q]\n    def configure(self, setup): (HERE / self.assets[0]).read_text()", asset)
		args = append(args, "--method", d.submit("subs/"+labels[asset]+".py", body))
	}
	d.start(args, words("--out run")).exits(4)
	card := d.card("run")
	for asset, reason := range reasons {
		if got := resultOf(t, card, labels[asset], "same-keyboard"); !strings.Contains(got.Reason, reason) || (got.Status == scorecards.OK) != (reason == "") {
			t.Errorf("%s: got %s, %s", asset, got.Status, got.Reason)
		}
	}
	mustContain(t, fmt.Sprint(card.Marks(labels["other.py"])), "includes another plugin", "other.py")

	d.start(fourTypists, words("--no-audit --out allowed --allow-read secret.txt --method subs/"+labels["../secret.txt"]+".py --method subs/"+labels["link"]+".py")).exits(0)
	if card := d.read("allowed/scorecard.json"); !strings.Contains(card, "--allow-read") || strings.Contains(card, d.dir) {
		t.Error("the scorecard should have the mark, and not the path")
	}
	mustContain(t, d.read("allowed/run.json"), secret)
}
