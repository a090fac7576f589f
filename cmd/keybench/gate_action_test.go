//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// action runs the composite action's last step as GitHub would, and returns its summary and its folder of reports.
func (u *user) action(code int, inputs map[string]string) (summary, reports string) {
	u.t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Env map[string]string
				Run string
			}
		}
	}
	text, err := os.ReadFile(filepath.Join(repository, "action.yml"))
	if err == nil {
		err = yaml.Unmarshal(text, &action)
	}
	if err != nil {
		u.t.Fatal(err)
	}
	expressions := []string{"${{ github.action_ref }}", "v9.9.9"}
	for name, input := range action.Inputs {
		value, given := inputs[name]
		if !given {
			value = input.Default
		}
		expressions = append(expressions, "${{ inputs."+name+" }}", value)
	}
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	cmd := exec.Command("bash", "-c", step.Run)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), "GITHUB_ACTION_PATH="+repository, "RUNNER_TEMP="+u.t.TempDir(),
		"GITHUB_OUTPUT="+u.write("output", ""), "GITHUB_STEP_SUMMARY="+u.write("summary", ""))
	for name, value := range step.Env {
		cmd.Env = append(cmd.Env, name+"="+strings.NewReplacer(expressions...).Replace(value))
	}
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("the action with %v: %v, want exit %d\n%s", inputs, err, code, output)
	}
	return u.read("summary"), strings.TrimSpace(strings.TrimPrefix(u.read("output"), "reports="))
}

func TestTheGitHubAction(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("keybench.yaml", "source: "+smallData+"\nmethod: distance-vector,as=mine")
	u.write("worse $x.yaml", "source: "+smallData+"\nmethod: euclidean,as=mine")
	summary, _ := u.action(2, map[string]string{"keybench": binary})
	mustContain(t, summary, "could not judge", "    keybench: open baseline.json")

	u.exits(0, "run", "--out", "first run")
	u.exits(0, "gate", "--update", "baseline.json", "first run")
	summary, _ = u.action(0, map[string]string{"keybench": binary, "new": "first run"})
	mustContain(t, summary, "The gate passed: 2 compared")

	summary, reports := u.action(1, map[string]string{"keybench": binary, "config": "worse $x.yaml"})
	mustContain(t, summary, "The gate FAILED", "EER went from")
	kept := &user{t: t, dir: reports}
	mustContain(t, kept.read("junit.xml"), "<failure")
	mustContain(t, kept.read("gate.json"), `"passed": false`)
	mustContain(t, kept.read("scorecard.json"), `"euclidean"`)
}
