//go:build slow

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

func TestAuditVerdicts(t *testing.T) {
	const leak = "leak: an attempt's score depends"
	for _, c := range []struct{ name, reason, body string }{
		{"normalizes over the batch", leak, pythonLeaks["batch"]},
		{"learns from probes", leak, pythonLeaks["probes"]},
		{"uses other enrollments", leak, pythonLeaks["enrollments"]},
		{"counts sightings", leak, pythonLeaks["sightings"]},
		{"normalizes among huge scores", leak, `
    def score(self, template, attempts):
        scores = super().score(template, attempts)
        return np.where(scores < -200, -1e9, scores - scores.max())`},
		{"counts sightings under the tolerance", leak, strings.Replace(pythonLeaks["sightings"], "self.seen[row]", "self.seen[row] / 50", 1)},
		{"loads too little", "have load restore", `
    def train(self, background): self.scale = background.features.std(axis=0)
    def save(self, folder): pass
    def load(self, folder): pass`},
		{"unseeded", "not repeatable: the same calls gave other scores in a fresh process; put a network in evaluation mode", `
    def enroll(self, attempts): return super().enroll(attempts) + np.random.default_rng().normal(0, 20, 5)`},
		{"shared generator in score", "own generator", `
    def score(self, template, attempts): return super().score(template, attempts) + np.random.normal(0, 10, len(attempts))`},
		{"needs a batch", "one attempt at a time", `
    def score(self, template, attempts): return super().score(template, attempts) + 0 * attempts.features[1, 0]`},

		{"ignores the background", "", "    def train(self, background): pass"},
		{"random for each attempt", "", `
    def enroll(self, attempts): return super().enroll(attempts) + np.random.normal(0, 5, 5) + self.rng.normal(0, 5, 5)
    def score(self, template, attempts): return super().score(template, attempts) + [rng.normal(0, 10) for rng in attempts.rngs]`},
		{"scores whose squares overflow", "", "    def score(self, template, attempts): return 1e200 * super().score(template, attempts)"},
		{"constant but for rounding", "", "    def score(self, template, attempts): return np.full(len(attempts), 1 + 1e-7 * (len(attempts) == 1))"},
		{"0 but for rounding", "", `
    def score(self, template, attempts):
        scores = super().score(template, attempts)
        return np.minimum(scores + 100, 0) + 1e-5 * np.sin(scores * len(attempts))`},
		{"changes its input", "", `
    def score(self, template, attempts):
        attempts.features -= template
        return -np.abs(attempts.features).sum(axis=1)`},
		{"scikit-learn forest", "", `
    pass
from sklearn.ensemble import RandomForestClassifier
class Mine(keybench.TwoClass):
    def estimator(self): return RandomForestClassifier(5)`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			expectAudit(t, auditedScript(newUser(t), c.body), c.reason)
		})
	}
}

// Under imitation a template meets its genuine probes three times, and the others once.
func TestAuditCoversATemplatesLaterCalls(t *testing.T) {
	t.Parallel()
	expectAudit(t, auditedScript(newUser(t), `
    def enroll(self, attempts): return super().enroll(attempts), set()
    def score(self, template, attempts):
        (center, seen), rows = template, [row.tobytes() for row in attempts.features]
        scores = super().score(center, attempts) + [100 * (row in seen) for row in rows]
        seen.update(rows)
        return scores`), "leak: an attempt's score depends", "--protocol", "imitation", "--protocol", "enrollment-size")
}

// The recorded times are whole milliseconds, and retimed ones are not.
func TestAuditCoversRetimedProbes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	script := auditedScript(u, `
    def score(self, template, attempts):
        return super().score(template, attempts) - [len(attempts) * (k.press % 1).any() for k in attempts.keystrokes]`)
	u.exits(0, "data", "export", "--source", smallData, "--out", "fine.csv")
	u.write("whole.csv", regexp.MustCompile(`\.\d+`).ReplaceAllString(u.read("fine.csv"), ""))
	u.exits(0, "run", "--data", "whole.csv", "--method", script, "--protocol", "same-keyboard")
	mustContain(t, u.exits(1, "run", "--data", "whole.csv", "--method", script, "--protocol", "imitation").stdout, "leak: an attempt's score depends")
}

// A shard that loaded the model has the most templates here, and agrees with the audit, which loads it too.
func TestAuditComparesALoadedModelWithTheTrainedOne(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	script := auditedScript(u, `
    def train(self, background): self.scale = background.features.std(axis=0)
    def save(self, folder): pass
    def load(self, folder): pass`)
	for _, shard := range []string{"1/6", "4/6"} {
		u.exits(0, "run", "--source", smallData, "--protocol", "same-keyboard", "--method", script, "--out", "run", "--shard", shard)
	}
	mustContain(t, u.scorecard(1, "run", "--resume", "--out", "run", "--jobs", "1").Results[0].AuditReason, "have load restore")
}

// A checkpoint either cannot be written, or is found by no other process.
func TestACheckpointCannotReachTheOtherFold(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	u, args := newUser(t), []string{"--jobs", "1", "--no-audit"}
	for name, path := range map[string]string{
		"relative": `"model.npy"`, "temporary": `tempfile.gettempdir(), "model.npy"`, "beside": `HERE, "model.npy"`,
		"clean": `f"{os.urandom(8).hex()}.model.npy"`,
	} {
		script := auditedBase + checkpointInTraining + "PATH = pathlib.Path(" + path + ")\nkeybench.serve(Mine)\n"
		args = append(args, "--method", u.write(name+".py", script))
	}
	leaky := goPlugin(t, "leaky")
	args = append(args, "--method", leaky+",as=go-clean", "--method", leaky+",leak=checkpoint,as=go-beside")
	for flag, exit := range map[string]int{"--no-sandbox=false": exitPluginFailed, "--no-sandbox": 0} {
		card := smallRun(t, exit, append(args, flag)...)
		for _, got := range card.Results {
			want := resultOf(t, card, "clean", "same-keyboard")
			if strings.HasPrefix(got.Method, "go-") {
				want = resultOf(t, card, "go-clean", "same-keyboard")
			}
			if exit != 0 && strings.HasSuffix(got.Method, "beside") {
				mustContain(t, got.Reason, "writes only in its working folder")
			} else if !got.EER.Defined() || got.SubjectEERMean != want.SubjectEERMean {
				t.Errorf("%s %s: got %v (%s), but %v without the checkpoint", got.Method, flag, got.SubjectEERMean, got.Reason, want.SubjectEERMean)
			}
			if marked := slices.Contains(scorecards.MarkNames(card.Marks(got.Method)), "not sandboxed"); marked != (exit == 0) {
				t.Errorf("%s %s has the marks %v", got.Method, flag, card.Marks(got.Method))
			}
		}
	}
}

func TestAuditPassesANetworkThatTrainsOnce(t *testing.T) {
	t.Parallel()
	script := auditedScript(newUser(t), `
    def hidden(self, attempts):
        x = ((attempts.features - self.w["mean"]) / self.w["sd"]).astype(np.float32)
        return x, np.tanh(x @ self.w["inner"])

    def train(self, background):
        print("trained")
        features, labels = background.features, np.eye(background.typist.max() + 1, dtype=np.float32)[background.typist]
        inner, outer = (self.rng.normal(0, 0.3, shape).astype(np.float32) for shape in [(5, 64), (64, labels.shape[1])])
        self.w = {"mean": features.mean(axis=0), "sd": features.std(axis=0), "inner": inner}
        for _ in range(30):
            x, hidden = self.hidden(background)
            odds = np.exp(hidden @ outer)
            error = (odds / odds.sum(axis=1, keepdims=True) - labels) / len(x)
            inner -= 0.1 * x.T @ (error @ outer.T * (1 - hidden**2))
            outer -= 0.1 * hidden.T @ error

    def save(self, folder): np.savez(folder / "w.npz", **self.w)
    def load(self, folder): self.w = dict(np.load(folder / "w.npz"))
    def enroll(self, attempts): return self.hidden(attempts)[1].mean(axis=0)
    def score(self, template, attempts): return -np.linalg.norm(self.hidden(attempts)[1] - template, axis=1)`)
	out := t.TempDir()
	card := expectAudit(t, script, "", "--jobs", "2", "--out", out)
	logs, _ := filepath.Glob(filepath.Join(out, "logs", "*", "*"))
	trainings := 0
	for _, path := range logs {
		log, _ := os.ReadFile(path)
		trainings += strings.Count(string(log), "trained")
	}
	// A result is one keyboard, with a background for each fold.
	if trainings != 2*len(card.Results) {
		t.Errorf("it trained %d times for %d backgrounds", trainings, 2*len(card.Results))
	}
}

func TestUnauditedAndPretrainedMethodsAreMarked(t *testing.T) {
	t.Parallel()
	card := smallRun(t, 0, "--no-audit", "--method", auditedScript(newUser(t), "    pass"))
	if card.Results[0].Audit != scorecards.AuditNotRun || !strings.Contains(card.Ranking.Methods[0].Note, "audit") {
		t.Errorf("got audit %s, %+v", card.Results[0].Audit, card.Ranking.Methods[0])
	}
	for dataset, marked := range map[string]bool{card.Dataset.Source: false, card.Dataset.Fingerprint: true} {
		card := smallRun(t, 0, "--no-audit", "--method", auditedScript(newUser(t), fmt.Sprintf("    pretrained_on = [%q]", dataset)))
		if place := card.Ranking.Methods[0]; card.Methods[0].Pretrained != marked || (place.Rank == 0) != marked {
			t.Errorf("pretrained on %s: got %+v", dataset, place)
		}
		if row := render.Records(card, "").Rows[0]; strings.Contains(strings.Join(row, ","), "pretrained on this dataset") != marked {
			t.Errorf("pretrained on %s: the CSV has %q", dataset, row)
		}
	}
}

func TestABuiltinDoesNotStandInForAPluginOfItsName(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	mine := u.write("plugins/oc_svm.py", "")
	for _, command := range []string{"run --method oc-svm", "check oc_svm"} {
		got := u.exits(exitBadInput, strings.Fields(command+" --plugins plugins")...)
		mustContain(t, got.stderr, "the built-in one or "+mine)
	}
	u.exits(0, "run", "--plugins", "plugins", "--source", "abm,subjects=4") // the defaults are meant as built in
}

func TestPluginFoundByNameIsHashedWithItsFiles(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	auditedScript(u, `
    version, assets, k = "3", ["weights"], keybench.param(1)
    def train(self, background):
        import helper
        (HERE / "weights" / "w.txt").read_text()`)
	config := u.write("keybench.yaml", "plugins: [plugins]\n")
	u.write("plugins/helper.py", "")
	u.write("plugins/weights/w.txt", strings.Repeat("0", 100))
	method := expectAudit(t, "mine,k=2", "", "--config", config).Methods[0]
	if got := fmt.Sprint(method.Name, " ", method.Version, " ", method.Parameters, len(method.Files)); got != "mine 3 map[k:2] 3" {
		t.Errorf("recorded %q", got)
	}
	for file, counts := range map[string]bool{"helper.py": true, "weights/w.txt": true, "unused.py": false, "weights/__pycache__/w.pyc": false} {
		u.write("plugins/"+file, "# changed")
		before := method.Hash
		if method = smallRun(t, 0, "--no-audit", "--config", config, "--method", "mine").Methods[0]; (method.Hash != before) != counts {
			t.Errorf("after a change to %s the hash went from %s to %s", file, before, method.Hash)
		}
	}
}
