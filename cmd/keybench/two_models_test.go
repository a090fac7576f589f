package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/scorecards"
)

// Each background gives the model a scale and a shift of its own, which are exact in floating point.
const rescaledMethod = `
import keybench, numpy as np

class Rescaled(keybench.Method):
    rescale = keybench.param(False, "")

    def train(self, background):
        lot = int(background.features.sum()) % 997
        self.scale, self.shift = (2.0 ** (lot % 9), 64.0 * lot) if self.rescale else (1, 0)
        self.spread = background.features.std(axis=0)

    def enroll(self, attempts):
        return attempts.features.mean(axis=0)

    def score(self, template, attempts):
        distance = np.abs((attempts.features - template) / self.spread).sum(axis=1)
        return -np.round(distance * 4096) * self.scale + self.shift

keybench.serve(Rescaled)
`

func TestEachModelsScaleChangesNoFigure(t *testing.T) {
	t.Parallel()
	u := newUser(t, "KEYBENCH_PYTHON="+pythontest.Interpreter(t))
	u.write("rescaled.py", rescaledMethod)
	card := u.scorecard(0, "run", "--source", "abm,subjects=12,keystrokes=200", "--protocol", "all", "--no-audit",
		"--method", "./rescaled.py,as=plain", "--method", "./rescaled.py,rescale=true")
	withoutThresholds := func(r scorecards.Result) string {
		r.Method, r.Folds = "", append([]scorecards.Fold{}, r.Folds...)
		for i := range r.Folds {
			r.Folds[i].Threshold, r.Folds[i].Thresholds = scorecards.Figure{}, nil
		}
		return mustJSON(t, r)
	}
	for i := 0; i < len(card.Results); i += 2 {
		if diff := cmp.Diff(withoutThresholds(card.Results[i]), withoutThresholds(card.Results[i+1])); diff != "" {
			t.Errorf("%+v (-plain +rescaled):\n%s", card.Results[i].Case, diff)
		}
	}
	plain, rescaled := card.Results[0], card.Results[1]
	if plain.Models != 2 || plain.Folds[0].Thresholds[0] == rescaled.Folds[0].Thresholds[0] || card.Ranking.Methods[1].Rank != 1 {
		t.Errorf("%+v\n%+v\n%+v", plain.Folds, rescaled.Folds, card.Ranking)
	}
}
