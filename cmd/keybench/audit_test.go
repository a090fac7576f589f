package main

import (
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/scorecards"
)

// auditedBase ends inside the class Mine, which each test completes.
const auditedBase = `
import collections, os, pathlib, tempfile, keybench, numpy as np
HERE = pathlib.Path(__file__).parent
class Base(keybench.Method):
    scale = 1
    def enroll(self, attempts): return attempts.features.mean(axis=0)
    def score(self, template, attempts): return -np.abs((attempts.features - template) / self.scale).sum(axis=1)
class Mine(Base):
`

func auditedScript(u *user, body string) string {
	u.t.Helper()
	pythontest.Interpreter(u.t)
	return u.write("plugins/mine.py", auditedBase+body+"\nkeybench.serve(Mine)\n")
}

func smallRun(t *testing.T, exit int, args ...string) *scorecards.Scorecard {
	t.Helper()
	return newUser(t).scorecard(exit, append([]string{"run", "--source", smallData, "--protocol", "same-keyboard"}, args...)...)
}

// expectAudit runs a method on a few typists. An empty reason means that it must pass.
func expectAudit(t *testing.T, script, reason string, more ...string) *scorecards.Scorecard {
	t.Helper()
	status, exit := scorecards.AuditPassed, 0
	if reason != "" {
		status, exit = scorecards.AuditFailed, 1
	}
	card := smallRun(t, exit, append(more, "--method", script)...)
	for _, result := range card.Results {
		if result.Audit != status || !strings.Contains(result.AuditReason, reason) || !result.EER.Defined() {
			t.Errorf("got audit %s (%s) and EER %v, want %s (%s) with figures", result.Audit, result.AuditReason, result.EER, status, reason)
		}
	}
	if place := card.Ranking.Methods[0]; reason != "" && (place.Rank != 0 || !strings.Contains(place.Note, "audit")) {
		t.Errorf("a failed audit should be marked and unranked: %+v", place)
	}
	return card
}

// pythonLeaks have the names of the same leaks in testdata/leaky.
var pythonLeaks = map[string]string{
	"batch": `
    def score(self, template, attempts):
        scores = super().score(template, attempts)
        return (scores - scores.mean()) / (scores.std() or 1)`,
	"probes": `
    def score(self, template, attempts):
        scores = super().score(template, attempts)
        template += 0.05 * (attempts.features[scores.argmax()] - template)
        return scores`,
	"enrollments": `
    cohort = []
    def enroll(self, attempts):
        self.cohort.append(super().enroll(attempts))
        return self.cohort[-1]
    def score(self, template, attempts):
        return super().score(template, attempts) - np.mean([Base.score(self, t, attempts) for t in self.cohort], axis=0)`,
	"sightings": `
    seen = collections.Counter()
    def score(self, template, attempts):
        rows = [row.tobytes() for row in attempts.features]
        self.seen.update(rows)
        return super().score(template, attempts) - [self.seen[row] for row in rows]`,
}

func TestAuditOfAGoMethod(t *testing.T) {
	const leak = "leak: an attempt's score depends"
	for given, reason := range map[string]string{
		"none": "", "batch": leak, "probes": leak, "enrollments": leak, "sightings": leak, "edits": "do not write to the attempts",
	} {
		t.Run(given, func(t *testing.T) {
			t.Parallel()
			expectAudit(t, goPlugin(t, "leaky")+",leak="+given, reason, "--jobs", "1")
		})
	}
}

const checkpointInTraining = `
    def train(self, background):
        if not PATH.exists():
            draft = PATH.with_name(f"{os.getpid()}.npy")
            np.save(draft, background.features.std(axis=0))
            draft.replace(PATH)
        self.scale = np.load(PATH)
`
