package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/scorecards"
)

// embeddingScript writes a method whose class has this body.
func embeddingScript(u *user, body string) string {
	u.t.Helper()
	pythontest.Interpreter(u.t)
	return u.write("mine.py", "import keybench, numpy as np\nclass Mine(keybench.Embedding):"+body+"\nkeybench.serve(Mine)\n")
}

// printsWhatItEmbeds is manhattan.
const printsWhatItEmbeds = `
    enrolls_on_one = True
    def embed(self, attempts):
        print("".join(f"embedded {hash(row.tobytes())}\n" for row in attempts.features), end="")
        return attempts.features
    def enroll(self, embeddings): return embeddings.mean(axis=0)
    def score(self, center, embeddings): return -np.abs(embeddings - center).sum(axis=1)`

// logged returns, for each log in the folder "run", the lines that begin so.
func (u *user) logged(prefix string) (logs [][]string) {
	paths, _ := filepath.Glob(u.path("run/logs/*/*"))
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err != nil {
			u.t.Fatal(err)
		}
		lines := strings.Split(string(log), "\n")
		logs = append(logs, slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, prefix) }))
	}
	return logs
}

func TestAnAttemptIsEmbeddedOnceInAProcessAndScoredAsItself(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	script := embeddingScript(u, printsWhatItEmbeds+"\n    def train(self, background): pass")
	card := u.scorecard(0, "run", "--source", sentences, "--protocol", "typenet", "--protocol", "imitation", "--jobs", "1", "--out", "run",
		"--method", script, "--method", "manhattan")
	results := func(method string) []*scorecards.Result {
		return card.Select(func(r *scorecards.Result) bool { return r.Method == method })
	}
	for i, got := range results("mine") {
		if want := results("manhattan")[i]; !(math.Abs(got.SubjectEERMean.Float()-want.SubjectEERMean.Float()) < 1e-9) || got.Audit != scorecards.AuditPassed {
			t.Errorf("%v: subject EER %v and audit %s, want the built-in's %v", got.Case, got.SubjectEERMean, got.Audit, want.SubjectEERMean)
		}
	}
	logs := u.logged("embedded ")
	if len(slices.Concat(logs...)) < 16*15 {
		t.Fatalf("only %d attempts were embedded", len(slices.Concat(logs...)))
	}
	for _, lines := range logs {
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(lines)))); distinct != len(lines) {
			t.Errorf("a process made %d embeddings of %d attempts", len(lines), distinct)
		}
	}
}

func TestOnlyTheDefaultTemplateEnrollsOnOneAttemptUndeclared(t *testing.T) {
	t.Parallel()
	const embed = "\n    def embed(self, attempts): return attempts.padded(9).values"
	for body, want := range map[string]scorecards.Status{
		embed: scorecards.OK, embed + "\n    def enroll(self, rows): return rows.mean(axis=0)": scorecards.NotApplicable,
	} {
		u := newUser(t)
		card := u.scorecard(0, "run", "--source", sentences, "--protocol", "typenet", "--no-audit", "--method", embeddingScript(u, body))
		if one, two := card.Results[0], card.Results[1]; one.Variant != "1" || one.Status != want || two.Status != scorecards.OK {
			t.Errorf("%s\ngot %s at G = %s, and then %s", body, one.Status, one.Variant, two.Status)
		}
	}
}
