//go:build linux && slow

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

// follow runs the python blocks of a guide as one program, then its sh blocks, and returns what they printed.
func (d *driver) follow(guide string) string {
	d.Helper()
	text, err := os.ReadFile(filepath.Join(repository, "docs", guide))
	d.must(err)
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?ms)^```(sh|python)\n(.*?)^```$").FindAllStringSubmatch(string(text), -1) {
		blocks[block[1]] += block[2]
	}
	script := blocks["sh"]
	if blocks["python"] != "" {
		script = "\"$KEYBENCH_PYTHON\" - <<'END'\n" + blocks["python"] + "END\n" + script
	}
	shell := exec.CommandContext(d.Context(), "bash", "-e", "-c", script)
	shell.Dir, shell.Env = d.dir, append(append(os.Environ(), d.env...), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	if err != nil || script == "" {
		d.Fatalf("%s: %v\n%s", guide, err, output)
	}
	return string(output)
}

// provide puts a real dataset where a guide expects it, or generated typing where there is none.
func (d *driver) provide(name, dataset string) {
	d.must(os.MkdirAll(d.path("data"), 0o777))
	dataset = filepath.Join(repository, "..", "shared", "data", dataset)
	if _, err := os.Stat(dataset); err == nil {
		d.must(os.Symlink(dataset, d.path("data/"+name)))
		return
	}
	d.exits(0, "data", "export", "--source", "abm,subjects=12,keyboards=laptop,text=stand-in,seed="+strconv.Itoa(len(d.glob("data/*"))), "--out", "data/"+name)
}

func TestAuthorsGuide(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.env = append(d.env, "KEYBENCH_PYTHON="+pythontest.Torch(t), "XDG_CACHE_HOME="+t.TempDir())
	d.must(os.CopyFS(d.dir, os.DirFS(example("pytorch-method"))))
	d.must(os.Mkdir(d.path("data"), 0o777))
	// Training on the real datasets would take many minutes.
	d.exits(0, "data", "export", "--source", "abm,subjects=24,sessions=3,keystrokes=300,keyboards=laptop", "--out", "data/aalto")
	d.exits(0, "data", "export", "--source", "abm,subjects=8,keyboards=laptop,text=stand-in", "--out", "data/mobikey")
	mustContain(t, d.follow("guide-author.md"), "Cosine", "not sealed", "12 subjects")
	mustContain(t, d.read("table.tex"), `\begin{tabular}`, "network", "likelihood-ratio", "mobikey")
	mustContain(t, d.read("typenet.tex"), `\begin{tabular}`, "network")
	mustContain(t, d.read("runs/aalto/scorecard.json"), `"audit": "passed"`)
	if len(d.glob("plots/*det*.pdf")) == 0 {
		t.Errorf("no DET plot among %v", d.glob("plots/*"))
	}
}

func TestReviewersGuide(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.needSandbox()
	d.must(os.CopyFS(d.path("submissions"), os.DirFS("testdata/submissions")))
	d.write(d.makeVenv("submissions/delta/.venv")+"/only_in_delta.py", "FLOOR = 1\n")
	d.provide("keypad.csv", "monaco/keypad.csv")
	d.provide("mobile.csv", "monaco/mobile.csv")
	d.exits(0, "data", "export", "--data", "data/keypad.csv", "--out", "theirs/attempts.csv", "--trials", "theirs/trials.csv")
	d.write("submissions/zeta.csv", scoreByHolds(t, d.read("theirs/attempts.csv"), d.read("theirs/trials.csv")))

	mustContain(t, d.follow("guide-reviewer.md"), "exit code 4", "Traceback", "runs made: 6;", "exit code 1", "Verified")
	var s studied
	d.must(json.Unmarshal([]byte(d.exits(0, "show", "contest", "--format", "json").stdout), &s.Board))
	if s.cell(t, "epsilon", 1).Seeds != 3 || !s.cell(t, "delta", 0).Rank.Defined() || !s.cell(t, "zeta", 0).Rank.Defined() || s.cell(t, "gamma", 0).Rank.Defined() {
		t.Errorf("%+v", s.Methods)
	}
	if mustContain(t, d.read("board.html"), "alpha", "failed the audit", "self-reported"); strings.Contains(d.read("board.html"), "beta") {
		t.Error("the withdrawn entry is on the page")
	}
}
