//go:build slow

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/scorecards"
)

func TestARunEmbedsAtMostTwiceTheAttempts(t *testing.T) {
	t.Parallel()
	const attempts = 51 * 400
	data := shared(t, "data/cmu/DSL-StrongPasswordData.csv")
	for _, train := range []string{"", "\n    def train(self, background): pass"} {
		u := newUser(t)
		u.exits(0, "run", "--data", data, "--jobs", "16", "--out", "run", "--method", embeddingScript(u, printsWhatItEmbeds+train))
		count := len(slices.Concat(u.logged("embedded ")...))
		if t.Logf("%d embeddings", count); count < attempts || count > 2*attempts {
			t.Errorf("there are %d attempts", attempts)
		}
	}
}

func TestPyTorchExample(t *testing.T) {
	t.Parallel()
	u, method := newUser(t), example("pytorch-method/network.py,epochs=8,python="+pythontest.Torch(t))
	card := u.scorecard(0, "run", "--source", "abm,subjects=120,sessions=3,keystrokes=300,keyboards=laptop", "--protocol", "typenet",
		"--method", method, "--out", "run")
	for _, r := range card.Results {
		if eer := r.SubjectEERMean.Float(); r.Audit != scorecards.AuditPassed || !(eer < 0.2) {
			t.Errorf("G = %s: %s, audit %s, subject EER %v", r.Variant, r.Status, r.Audit, eer)
		}
	}
	if trainings := len(slices.Concat(u.logged("epoch 1 of")...)); trainings != 1 {
		t.Errorf("it trained %d times", trainings)
	}
}

func TestPyTorchExamplePastedIntoACell(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile(example("pytorch-method/network.py"))
	if err != nil {
		t.Fatal(err)
	}
	newUser(t).python(pythontest.Torch(t), "-c", string(script)+`
card = keybench.evaluate(Network, keybench.load(source="`+sentences+`", protocol="typenet"), parameters={"epochs": 2})
assert [r["audit"] for r in card["results"]] == 5 * ["passed"], card`)
}

// Both return tensors with gradients. Only evaluation mode tells them apart.
func TestAuditFindsBatchNormInTrainingMode(t *testing.T) {
	t.Parallel()
	for mode, reason := range map[string]string{"train": "leak: an attempt's score depends", "eval": ""} {
		script := embeddingScript(newUser(t), `
    def configure(self, setup):
        import torch
        self.net = torch.nn.Sequential(torch.nn.BatchNorm1d(20), torch.nn.Flatten(), torch.nn.Linear(60, 8)).`+mode+`()
    def embed(self, attempts): return self.net(attempts.padded(20).to("cpu").values)`)
		expectAudit(t, script+",python="+pythontest.Torch(t), reason)
	}
}

// The default score comes with the template. One that is inherited through an override has a call of its own.
func TestScoresThatComeWithTheTemplateAreTheSame(t *testing.T) {
	t.Parallel()
	const embed = "\n    def embed(self, attempts): return np.where(attempts.features[:, :1] // 1 % 9, attempts.features, np.nan)"
	var results [2][]byte
	for i, body := range []string{embed, embed + "\n    def score(self, template, rows): return super().score(template, rows)"} {
		u := newUser(t)
		results[i], _ = json.Marshal(u.scorecard(0, "run", "--source", sentences, "--protocol", "all", "--method", embeddingScript(u, body)).Results)
	}
	if len(results[0]) < 1000 || !bytes.Equal(results[0], results[1]) {
		t.Errorf("got %.2000s\nand %.2000s", results[0], results[1])
	}
}

func TestAuditOfAnEmbedding(t *testing.T) {
	const leak = "leak: an attempt's score depends"
	for _, c := range []struct{ name, reason, body string }{
		{"centers on the batch", leak, `
    def embed(self, attempts): return attempts.features - attempts.features.mean(axis=0)`},
		{"keeps a running mean", leak, `
    mean = 0
    def embed(self, attempts):
        self.mean += 0.5 * (attempts.features.mean(axis=0) - self.mean)
        return attempts.features - self.mean`},
		{"trains, and centers on the batch", leak, `
    def train(self, background): self.scale = background.features.std(axis=0)
    def embed(self, attempts): return (attempts.features - attempts.features.mean(axis=0)) / self.scale`},
		{"random for each attempt", "", `
    def embed(self, attempts): return attempts.features + [rng.normal(0, 10, 5) for rng in attempts.rngs]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			card := expectAudit(t, embeddingScript(newUser(t), c.body), c.reason)
			if random := c.reason == ""; card.Results[0].Deterministic == random {
				t.Errorf("deterministic is %v", card.Results[0].Deterministic)
			}
		})
	}
}
