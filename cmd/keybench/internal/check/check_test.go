//go:build slow

package check_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/cmd/keybench/internal/check"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/plugins/params"
)

const method = `
import keybench, numpy as np
class Base(keybench.Method):
    def enroll(self, attempts): return attempts.features.mean(axis=0)
    def score(self, template, attempts): return -np.abs(attempts.features - template).sum(axis=1)
class Mine(Base):
`

const trained = `
    scale = 1
    def train(self, background): self.scale = background.features.std()
    def score(self, template, attempts): return super().score(template, attempts) / self.scale
    def save(self, folder): np.save(folder / "scale.npy", self.scale)
`

const source = `
import keybench, numpy as np
class Mine(keybench.Source):
    def read(self, path):
`

// failures checks a script, and returns what is printed for each check that fails.
func failures(t *testing.T, script string) (names []string, printed string) {
	t.Helper()
	pythontest.Interpreter(t)
	path := filepath.Join(t.TempDir(), "mine.py")
	if err := os.WriteFile(path, []byte(script+"\nkeybench.serve(Mine)\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	passed, err := check.Run(t.Context(), nil, params.Spec{Name: path}, harness.Settings{}, func(f check.Finding) error {
		if f.Status == check.Failed {
			if names = append(names, f.Check); f.Fix == "" {
				t.Errorf("%s does not say how to fix it", f.Check)
			}
		}
		return f.Print(&output)
	})
	if err != nil || passed != (len(names) == 0) {
		t.Fatalf("passed %v, error %v:\n%s", passed, err, &output)
	}
	return names, output.String()
}

func TestEachMistakeFailsItsOwnCheck(t *testing.T) {
	for _, c := range []struct{ name, script, fails, says string }{
		{"sound", method + trained + `    def load(self, folder): self.scale = np.load(folder / "scale.npy")`, "", "a loaded model gives the same"},
		{"free text with a channel", method + `    needs = keybench.Needs(text="free", channels=["pressure"])`, "", "generated free text"},
		{"crash on import", method + "    1 / 0", "handshake", "ZeroDivisionError"},
		{"default out of range", method + "    k = keybench.param(0, between=(1, 2))", "parameters", "at least 1"},
		{"declines everything", method + `    def configure(self, setup): raise keybench.Decline("never")`, "setup", "--data"},
		{"broken choice", method + `
    mode = keybench.param("a", choices=["a", "b"])
    def configure(self, setup): {"a": 1}[self.mode]`, "choices", "with mode=b"},
		{"one score for all", method + "    def score(self, template, attempts): return 1", "scoring", "1 numbers"},
		{"needs three attempts", method + "    def enroll(self, attempts): return attempts.features[2]", "empty input", "IndexError"},
		{"divides by zero", method + `
    def enroll(self, attempts): return attempts.features.mean(axis=0), attempts.features.std(axis=0).round(6)
    def score(self, t, attempts): return -np.abs((attempts.features - t[0]) / t[1]).sum(axis=1)`, "constant input", "1e-9"},
		{"unseeded", method + `
    def score(self, template, attempts):
        return super().score(template, attempts) + np.random.default_rng().normal(0, 50, len(attempts))`, "repeatability,audit", "not repeatable"},
		{"incomplete load", method + trained + "    def load(self, folder): pass", "save and load,audit", "restore all"},
		{"distance", method + "    def score(self, t, attempts): return -super().score(t, attempts)", "score direction", "negate"},
		{"constant score", method + "    def score(self, t, attempts): return np.zeros(len(attempts))", "score direction", "apart"},
		{"batch", method + "    def score(self, t, attempts): return (s := super().score(t, attempts)) - s.mean()", "audit", "leak"},
		{"sound source", source + `        yield keybench.Recording("s", "ab", [0, 200], [90, 290])` + "\n    synthetic = True", "", "same fingerprint"},
		{"seconds", source + `        yield keybench.Recording("s", "ab", [0, 0.2], [0.09, 0.29])` + "\n    synthetic = True", "reading", "milliseconds"},
		{"random source", source + `        yield keybench.Recording("s", "a", [0], [np.random.default_rng().uniform(9, 999)])` + "\n    synthetic = True", "repeatability", "seed"},
		{"source without a header", source + "        return path.read_text().split()[0]", "empty input", "IndexError"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			names, printed := failures(t, c.script)
			if !slices.Equal(names, strings.FieldsFunc(c.fails, func(r rune) bool { return r == ',' })) || !strings.Contains(printed, c.says) {
				t.Errorf("want %q to fail, saying %q:\n%s", c.fails, c.says, printed)
			}
		})
	}
}
