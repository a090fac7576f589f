//go:build linux

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/scorecards"
)

// submit writes a method whose class ends with this body.
func (d *driver) submit(path, body string) string {
	return d.write(path, auditedBase+body+"\nkeybench.serve(Mine)\n")
}

func (d *driver) card(run string) *scorecards.Scorecard {
	d.Helper()
	card, err := scorecards.Parse([]byte(d.read(run + "/scorecard.json")))
	d.must(err)
	return card
}

func fileNames(method scorecards.Method) (names []string) {
	for _, file := range method.Files {
		names = append(names, file.Name)
	}
	return names
}

func TestAMethodSeesOnlyWhatItDeclares(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		d.submit("subs/bo/method.py", `
    assets = [path.name for path in HERE.glob("*.txt")]
    scale = np.loadtxt(HERE / "scales.txt")
    # What the process that lists the assets can see must not reach the others.
    seen = keybench.param(" ".join(sorted(os.listdir(HERE))))
    version = seen.default
    def train(self, background):
        from parts import lazy
        assert self.seen == "method.py parts scales.txt" and os.listdir(HERE / "parts") == ["lazy.py"]`)
		d.write("subs/bo/scales.txt", "1 2 3 4 5")
		d.write("subs/bo/parts/lazy.py", "")
		d.write("subs/bo/parts/unused.py", "")
		d.write("subs/bo/typing.csv", "a copy of the data")
		d.submit("subs/cheat.py", `    def train(self, background): (HERE / "typing.csv").read_text()`)
		d.write("subs/typing.csv", "a copy of the data")
		d.submit("subs/spy.py", `    version = (HERE / "cheat.py").read_text()`)
		d.submit("subs/keeper.py", checkpointInTraining+`PATH = HERE / "model.npy"`)
		d.start(fourTypists, words("--out run --method subs/bo/method.py --method subs/cheat.py --method subs/spy.py --method subs/keeper.py")).exits(4)

		card := d.card("run")
		if bo := card.Method("bo"); resultOf(d, card, "bo", "same-keyboard").Audit != scorecards.AuditPassed ||
			bo.Version != "method.py parts scales.txt" || !slices.Equal(fileNames(bo), words("method.py parts/lazy.py scales.txt")) {
			d.Errorf("got %+v\n%+v", bo, card.Results)
		}
		for _, name := range words("cheat spy keeper") {
			mustContain(d, resultOf(d, card, name, "same-keyboard").Reason, " at "+name+".py:", "assets")
		}
		d.nothingIsLeft()
	})
}

func TestTheDatasetIsFoundInAnEnvironmentOrAMixedArchive(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.exits(0, words("data export --source abm,subjects=4,keystrokes=300,keyboards=laptop --out typing.csv")...)
	d.write(d.makeVenv("bo/.venv")+"/bo/table.bin", d.read("typing.csv"))
	d.write(d.makeVenv("di/.venv")+"/di/part.csv", strings.Join(slices.Collect(strings.Lines(d.read("typing.csv")))[:200], ""))
	d.submit("di/method.py", "    pass")
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	d.must(archive.AddFS(fstest.MapFS{
		"answers.csv": {Data: []byte("eer\n0.1\n")}, "data/no-unit.csv": {Data: []byte(strings.ReplaceAll(d.read("typing.csv"), "_ms", ""))},
	}))
	d.must(archive.Close())
	d.write("cy/handout.zip", packed.String())
	d.submit("cy/method.py", "    assets = ['handout.zip']")
	d.submit("bo/method.py", "    pass")
	d.start(words("--data typing.csv --protocol same-keyboard --no-audit --out run --method bo/method.py --method cy/method.py --method di/method.py")).exits(0)
	mustContain(t, fmt.Sprint(d.card("run").Marks("cy")), "holds the dataset", "handout.zip")
	mustContain(t, fmt.Sprint(d.card("run").Marks("bo")), "holds the dataset", "site-packages/bo/table.bin")
	mustContain(t, fmt.Sprint(d.card("run").Marks("di")), "holds the dataset", "part.csv")
}

func TestEachMethodHasItsOwnInterpreter(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.env = append(d.env, "KEYBENCH_PYTHON=no-such-python")
	d.submit("mine.py", "    def importances(self, template):\n        import sklearn")
	d.start(fourTypists, words("--no-audit --out run --shard 1/2 --method ./mine.py,python="+pythontest.Interpreter(t))).exits(0)
	d.start(words("--out run --resume --no-audit")).exits(0)
	mustContain(t, d.read("run/run.json"), `"python": "3.`, `"numpy": "`, `"sklearn": "`)
}
