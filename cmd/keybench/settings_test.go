package main

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

const tinyRun = "run --source abm,subjects=4,keystrokes=300,keyboards=laptop --protocol same-keyboard "

func TestOnlyTheUserCanLoosenProtection(t *testing.T) {
	t.Parallel()
	for key, value := range map[string]string{
		"no-sandbox": "true", "no-audit": "true", "allow-read": "cache", "env": "PATH", "sandbox-gpus": "true", "sandbox-memory": "64",
	} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			u, run := newUser(t), tinyRun+"--method manhattan --shard 1/9 --out run"
			u.write("cache/weights", "")
			u.write("keybench.yaml", "seed: 1\n"+key+": "+value)
			if strings.HasPrefix(key, "sandbox-") {
				if run += " --sandbox"; u.try(strings.Fields(tinyRun+"--method manhattan --sandbox --sandbox-gpus=false --sandbox-memory 1")...).code != 0 {
					missingTool(t, "bubblewrap")
				}
			}
			mustContain(t, u.exits(exitBadInput, strings.Fields(run)...).stderr, "keybench.yaml:2: "+key+" loosens protection", "--config")
			said := u.exits(0, strings.Fields(run+" --config keybench.yaml")...).stderr
			mustContain(t, said, "using the config file keybench.yaml")

			u.write("keybench.yaml", "")
			mustContain(t, u.exits(exitBadInput, "run", "--resume", "--out", "run").stderr, "give them again: --"+key)
			_, advised, _ := strings.Cut(said, "with: keybench ")
			u.exits(0, strings.Fields(advised)...)
			u.env = []string{"KEYBENCH_" + strings.ToUpper(strings.ReplaceAll(key, "-", "_")) + "=" + value}
			u.exits(0, "run", "--resume", "--out", "run")
		})
	}
}

func TestAFoundFileCanTightenProtection(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("keybench.yaml", "no-audit: no\nno-sandbox: false\nsandbox-memory: 2\n")
	u.exits(0, strings.Fields(tinyRun+"--method manhattan")...)
	mustContain(t, u.exits(exitBadInput, "run", "--sandbox", "--no-sandbox").stderr, "cannot be given together")
	mustContain(t, u.exits(exitBadInput, "run", "--allow-read", "absent").stderr, "--allow-read", "absent")
}

func TestTheReportsCommandRepeatsARunWithExternalPlugins(t *testing.T) {
	t.Parallel()
	if pythontest.Interpreter(t); runtime.GOOS != "linux" {
		t.Skip("needs a shell, and confinement")
	}
	u := newUser(t, "COLUMN=1")
	u.write("my plugins/column.py", `import os, keybench
class Column(keybench.Method):
    def enroll(self, attempts): return attempts.features.mean(axis=0)
    def score(self, template, attempts): return -abs(attempts.features - template)[:, int(os.environ["COLUMN"])]
keybench.serve(Column)
`)
	u.exits(0, append(strings.Fields(tinyRun+"--method column,as=it's --env COLUMN --seed 3 --timeout 9m --out first --plugins"), "my plugins")...)
	u.exits(0, "report", "first", "--out", "report.html")
	printed := html.UnescapeString(regexp.MustCompile(`keybench run [^<]*`).FindString(u.read("report.html")))

	shell := exec.Command("sh", "-c", strings.TrimSpace(printed)+" --out second")
	shell.Dir, shell.Env = u.dir, append(os.Environ(), "COLUMN=1", "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", printed, err, output)
	}
	if u.read("first/scorecard.json") != u.read("second/scorecard.json") {
		t.Errorf("%s gave another scorecard", printed)
	}
	u.env = nil
	mustContain(t, u.exits(0, strings.Fields(tinyRun+"--method manhattan --env COLUMN")...).stderr, "plugins do not get COLUMN")
}
