//go:build slow

package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/scorecards"
)

func example(path string) string { return filepath.Join(repository, "examples", path) }

// The test types what "keybench new" prints, but for the plugin's own test, which package scaffold runs.
func TestNewPluginRunsAsItStands(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	var eers []float64
	for _, language := range []string{"go", "python"} {
		u := newUser(t)
		for line := range strings.Lines(u.exits(0, "new", language, "mine").stdout) {
			switch words := strings.Fields(line); {
			case strings.HasPrefix(line, "  go build"):
				u.runTool(words)
			case strings.HasPrefix(line, "  keybench check"):
				mustContain(t, u.exits(0, words[1:]...).stdout, "ok    audit")
			case strings.HasPrefix(line, "  keybench run"):
				eers = append(eers, resultOf(t, u.scorecard(0, append(words[1:], "--source", smallData)...), "mine", "same-keyboard").EER.Float())
			}
		}
		u.exits(0, "plugins", "./mine")
		mustContain(t, u.exits(2, "new", language, "mine").stderr, "nothing was written")
	}
	if len(eers) != 2 || !(math.Abs(eers[0]-eers[1]) < 1e-9 && eers[0] < 0.4) {
		t.Errorf("the two languages should give one EER, better than chance: %v", eers)
	}
}

func TestExampleMethods(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	inGo, err := build("go-method", example("go-method"))
	if err != nil {
		t.Fatal(err)
	}
	card := newUser(t).scorecard(0, "run", "--source", smallData, "--method", "manhattan", "--method", inGo,
		"--method", example("python-method/mean_distance.py"), "--method", example("sklearn-method/forest.py,trees=5"))
	want := resultOf(t, card, "manhattan", "same-keyboard").EER.Float()
	for _, name := range []string{"go-method", "mean_distance"} {
		if got := resultOf(t, card, name, "same-keyboard"); !(math.Abs(got.EER.Float()-want) < 1e-9) || got.Audit != scorecards.AuditPassed {
			t.Errorf("%s: EER %v and audit %s, want the built-in's %v", name, got.EER, got.Audit, want)
		}
	}
	if got := resultOf(t, card, "forest", "same-keyboard"); !(got.EER.Float() < 0.4) || len(got.Importances) == 0 {
		t.Errorf("forest: EER %v, importances %v", got.EER, got.Importances)
	}
}

func TestExampleSource(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	u, source, lines := newUser(t), example("python-source/json_lines.py"), ""
	for i := range 24 {
		lines += fmt.Sprintf(`{"user": "u%d", "day": %d, "keys": [["h", 0, %d], ["i", 200, 290.5]]}`+"\n", i%4, i/12, 50+30*(i%4)+i/4)
	}
	u.write("typing.jsonl", lines)
	card := u.scorecard(0, "run", "--source", source, "--data", "typing.jsonl", "--method", "manhattan")
	if eer := card.Results[0].EER.Float(); card.Dataset.Subjects != 4 || card.Dataset.Keystrokes != 48 || eer != 0 {
		t.Errorf("got %d subjects, %d keystrokes, EER %v", card.Dataset.Subjects, card.Dataset.Keystrokes, eer)
	}
	mustContain(t, u.exits(0, "check", source, "--data", "typing.jsonl").stdout, "24 recordings of 4 subjects")
	u.write("typing.jsonl", lines+"{broken\n")
	mustContain(t, u.exits(2, "run", "--source", source, "--data", "typing.jsonl").stderr, "typing.jsonl:25")
}

func TestEveryBuiltinPassesTheChecks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, method := range plugins.Methods() {
		mustContain(t, u.exits(0, "check", method.Name).stdout, "ok    audit")
	}
	for _, source := range plugins.Sources() {
		u.exits(0, "check", source.Name)
	}
}

func TestAGoMethodThatDeclinesIsNotApplicable(t *testing.T) {
	t.Parallel()
	card := smallRun(t, 0, "--method", "manhattan", "--method", goPlugin(t, "leaky")+",leak=declines")
	if got := resultOf(t, card, "leaky", "same-keyboard"); got.Status != scorecards.NotApplicable || got.Reason != "it needs more than 5 features" {
		t.Errorf("got %s: %s", got.Status, got.Reason)
	}
}

func TestCheckExitCodes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	mustContain(t, u.exits(2, "check", "oc-svn").stderr, `did you mean "oc-svm"`)
	mustContain(t, u.exits(2, "check", "oc-svm,mu=1").stderr, `did you mean "nu"`)
	mustContain(t, u.exits(2, "check", "./mine.py,k").stderr, `"k" is not key=value`)
	script := auditedScript(u, "    def score(self, template, attempts): return -super().score(template, attempts)")
	mustContain(t, u.exits(1, "check", script).stdout, "FAIL  score direction", "Fix: ")
}

// The shortest Python method on the CMU data, audit included.
func BenchmarkPythonMethodOnCMU(b *testing.B) {
	pythontest.Interpreter(b)
	u, data := newUser(b), shared(b, "data/cmu/DSL-StrongPasswordData.csv")
	for b.Loop() {
		u.exits(0, "run", "--data", data, "--protocol", "same-keyboard", "--method", example("python-method/mean_distance.py"))
	}
}
