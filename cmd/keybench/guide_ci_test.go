//go:build linux && slow

package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheGitHubActionBuildsItsOwnRelease(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("keybench.yaml", "source: "+smallData+"\nmethod: manhattan")
	u.exits(0, "run", "--out", "run")
	_, reports := u.action(0, map[string]string{"baseline": "run"})
	mustContain(t, (&user{t: t, dir: reports}).read("scorecard.json"), `"keybench": "v9.9.9"`)
}

// The guide is followed in a scratch repository, and then each change is judged against what git has.
func TestCIRecipe(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		missingTool(t, "git")
	}
	d := &driver{T: t, user: newUser(t)}
	mustContain(t, d.follow("guide-ci.md"), "The gate passed: 12 compared\n", "parameter scale went from sd to none", "exit code 1",
		"6 improved", "keybench gate --update baseline.json runs/better")
	mustContain(t, d.read("runs/junit.xml"), `tests="13" failures="0"`)

	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", d.dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	git("commit", "-qm", "Add the baseline") // the first one, which the guide staged
	for _, change := range []struct {
		name, from, to string
		exit           int
	}{
		{"unchanged", "", "", 0},
		{"improved", "distance-vector", "likelihood-ratio", 0},
		{"reseeded", "method:", "seed: 7\nmethod:", 0},
		{"worsened", "random-forest", "random-forest,trees=2", 1},
		{"dropped", "  - random-forest\n", "", 1},
	} {
		git("reset", "-q", "--hard")
		d.write("keybench.yaml", strings.Replace(d.read("keybench.yaml"), change.from, change.to, 1))
		d.exits(0, "run", "--out", "runs/"+change.name)
		report := d.exits(change.exit, "gate", "baseline.json", "runs/"+change.name).stdout
		if outdated := strings.Contains(report, "gate --update"); outdated != (change.exit == 0 && change.name != "unchanged") {
			t.Errorf("%s:\n%s", change.name, report)
		}
	}
}
