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
