package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/keybench/keybench/internal/pythontest"
)

const markerPassword = "zqxjvkwy"

// spellsMarker also finds the password as a list of keys or in feature names, such as "H.z,H.q".
func spellsMarker(text string) bool {
	var keys strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) == 1 && strings.Contains(markerPassword, word) && !strings.HasSuffix(keys.String(), word) {
			keys.WriteString(word)
		}
	}
	return strings.Contains(strings.ToLower(text), markerPassword[:6]) || strings.Contains(keys.String(), markerPassword)
}

func TestNoCommandShowsOrStoresThePassword(t *testing.T) {
	t.Parallel()
	generated := "abm,subjects=10,samples=5,text=" + markerPassword
	owner := newUser(t)
	owner.exits(0, "data", "export", "--source", generated, "--out", "typing.csv")
	typing := owner.read("typing.csv")
	if !spellsMarker(typing) {
		t.Fatal("the search does not find the password in the data itself")
	}
	// With two passwords, the error has to list them.
	_, other, _ := strings.Cut(strings.NewReplacer(",z,", ",a,", ",q,", ",b,", ",x,", ",c,", ",j,", ",d,", ",v,", ",e,", ",laptop,", ",tablet,", ",mechanical,", ",phone,").Replace(typing), "\n")
	mixed, broken := owner.write("mixed.csv", typing+other), owner.write("broken.csv", typing+markerPassword+",,,\n")

	for _, data := range [][]string{{"--source", generated}, {"--data", owner.path("typing.csv")}} {
		u := newUser(t)
		check := func(code int, args ...string) {
			t.Helper()
			if got := u.exits(code, args...); spellsMarker(got.stdout + got.stderr) {
				t.Errorf("%q prints the password:\n%.2000s", args, got.stderr+got.stdout)
			}
		}
		run := append([]string{"run", "--method", "median-vector", "--method", "random-forest,trees=5", "--out", "run"}, data...)
		check(0, append(run, "--shard", "1/2")...)
		for _, format := range []string{"table", "json", "markdown", "csv", "latex"} {
			check(0, append(run, "--resume", "--format", format)...)
			check(0, "compare", "run", "--format", format)
		}
		check(0, "gate", "--update", "baseline.json", "run")
		for _, format := range []string{"table", "json", "markdown", "junit"} {
			check(0, "gate", "baseline.json", "run", "--format", format)
		}
		check(0, append([]string{"data", "inspect"}, data...)...)
		check(0, append([]string{"data", "inspect", "--format", "json"}, data...)...)
		check(0, append([]string{"check", "median-vector"}, data...)...)
		check(0, "report", "run", "--out", "report.html")
		check(0, "verify", "run")
		check(0, "export", "run", "--out", "scores.csv")
		check(0, "score", "scores.csv", "--out", "scored")
		check(exitBadInput, "run", "--data", mixed)
		check(exitBadInput, "run", "--data", broken)
		check(exitBadInput, "score", broken)
		check(exitBadInput, "score", "--genuine", broken, "--impostor", broken)
		for _, name := range u.filesIn(".") {
			if content, err := os.ReadFile(u.path(name)); err != nil || spellsMarker(name+" "+string(content)) {
				t.Errorf("%s holds the password, or cannot be read: %v", name, err)
			}
		}
	}
}

func TestAPluginsOutputIsShownWithoutThePassword(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	data := []string{"--source", "abm,subjects=4,samples=5,text=" + markerPassword}
	for _, c := range []struct {
		step, mistake, kept string
		code                int
	}{
		{"train(self, background)", "{}[tuple(background.keystrokes[0].keys)]", `blurts.py", line 4, in train`, exitPluginFailed},
		{"train(self, background)", `print(*background.keystrokes[0].keys, sep="\n"); 1 / 0`, "ZeroDivisionError", exitPluginFailed},
		{"configure(self, setup)", `raise keybench.InputError("` + markerPassword + `")`, "withheld", exitBadInput},
	} {
		u := newUser(t)
		u.write("blurts.py", "import keybench\nclass Blurts(keybench.Method):\n  def "+c.step+":\n    "+c.mistake+
			"\n  def enroll(self, attempts): pass\n  def score(self, template, attempts): pass\nkeybench.serve(Blurts)\n")
		run := u.exits(c.code, append([]string{"run", "--method", "./blurts.py"}, data...)...)
		check := u.exits(exitCheckFailed, append([]string{"check", "./blurts.py"}, data...)...)
		for _, got := range []string{run.stdout + run.stderr, check.stdout + check.stderr} {
			if spellsMarker(got) || !strings.Contains(got, c.kept) {
				t.Errorf("after %s, want %q and no password in:\n%s", c.mistake, c.kept, got)
			}
		}
		if n := strings.Count(run.stderr, c.kept); n != 1 {
			t.Errorf("the fault is shown %d times:\n%s", n, run.stderr)
		}
	}
}

func TestAPluginsMessageIsLoggedAndNeverStored(t *testing.T) {
	t.Parallel()
	const message = "cannot train on"
	pythontest.Interpreter(t)
	u := newUser(t)
	args := []string{"run", "--source", "abm,subjects=4,samples=5,text=" + markerPassword, "--protocol", "same-keyboard", "--out", "run"}
	for name, body := range map[string]string{
		"asserts": `    def train(self, background): assert False, "cannot " + "train on"`,
		"refuses": `    def enroll(self, attempts): raise keybench.InputError("cannot " + "train on")`,
		"audited": `    def score(self, t, attempts): return super().score(t, attempts) if len(attempts) > 1 else {}["cannot " + "train on"]`,
		"starts":  `    raise SystemError("cannot " + "train on")`,
	} {
		args = append(args, "--method", u.write(name+".py", auditedBase+body+"\nkeybench.serve(Mine)\n"))
	}
	args = append(args, "--method", goPlugin(t, "leaky")+",leak=error,as=errs", "--method", goPlugin(t, "leaky")+",leak=panic,as=panics")
	mustContain(t, u.exits(exitPluginFailed, args...).stderr, message)
	u.exits(0, "report", "run", "--out", "report.html")
	mustContain(t, u.read("run/scorecard.json"), "train: AssertionError at asserts.py:9", "enroll: InputError at refuses.py:9", "score: KeyError at audited.py:9",
		"start-up: SystemError at starts.py:9", "train: the plugin returned an error (*errors.errorString)", "train: panic (*errors.errorString) at main.go:")
	logged := map[string]bool{}
	for _, name := range u.filesIn(".") {
		if !strings.Contains(u.read(name), message) || strings.HasPrefix(name, filepath.Join("run", "plugins")) {
			continue
		}
		if logged[filepath.Dir(name)] = true; !strings.HasPrefix(name, filepath.Join("run", "logs")) {
			t.Errorf("%s holds the message", name)
		}
	}
	if len(logged) != 6 {
		t.Errorf("the message is in %v, and should be in each method's log", logged)
	}
}

func TestAReasonForDecliningIsStoredUnlessItNamesKeys(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	u := newUser(t)
	args := []string{"run", "--source", "abm,subjects=4,samples=5,text=" + markerPassword, "--protocol", "same-keyboard", "--method", "manhattan"}
	for name, reason := range map[string]string{"lists": "no layout for {setup.key_names}", "counts": "{len(setup.key_names)} keys are too few"} {
		args = append(args, "--method", u.write(name+".py", auditedBase+`    def configure(self, setup): raise keybench.Decline(f"`+reason+"\")\nkeybench.serve(Mine)\n"))
	}
	card := u.scorecard(0, args...)
	mustContain(t, resultOf(t, card, "counts", "same-keyboard").Reason, " keys are too few")
	mustContain(t, resultOf(t, card, "lists", "same-keyboard").Reason, "may name typed keys")
}
