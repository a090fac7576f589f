package main

import (
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

const drawingMethod = `
import random, keybench, numpy as np

class Drawing(keybench.Method):
    how = keybench.param("none", "")

    def train(self, background):
        self.shift = np.random.rand() if self.how == "train" else 0

    def save(self, folder): np.save(folder / "shift.npy", self.shift)
    def load(self, folder): self.shift = np.load(folder / "shift.npy")

    def enroll(self, attempts):
        draw = {"seed": lambda: self.seed % 2, "rng": lambda: self.rng.random(), "stdlib": random.random}.get(self.how, int)
        return attempts.features.mean(axis=0) + self.shift + draw()

    def score(self, template, attempts):
        noise = [rng.random() for rng in attempts.rngs] if self.how == "score" else 0
        return noise - np.abs(attempts.features - template).sum(axis=1)

keybench.serve(Drawing)
`

func TestOnlyAMethodThatDrawsNothingIsDeterministic(t *testing.T) {
	t.Parallel()
	u := newUser(t, "KEYBENCH_PYTHON="+pythontest.Interpreter(t))
	u.write("drawing.py", drawingMethod)
	want := map[string]bool{"manhattan": true, "random-forest": false, "none": true, "train": false, "seed": false, "rng": false, "stdlib": false, "score": false}
	args := []string{"run", "--source", "abm,subjects=4,keystrokes=200,keyboards=laptop", "--protocol", "same-keyboard", "--no-audit"}
	for label := range want {
		if label != "manhattan" && label != "random-forest" {
			label = "./drawing.py,how=" + label + ",as=" + label
		}
		args = append(args, "--method", label)
	}
	for _, r := range u.scorecard(0, args...).Results {
		if r.Deterministic != want[r.Method] {
			t.Errorf("%s: deterministic is %v", r.Method, r.Deterministic)
		}
	}
}
