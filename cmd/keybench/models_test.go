package main

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

// trainedBody completes auditedBase.
const trainedBody = `    epochs = keybench.param(1)
    def train(self, background):
        print("epoch 1\repoch 2")
        self.scale = background.features.std(axis=0) + 1
    def save(self, folder): np.save(folder / "scale.npy", self.scale)
    def load(self, folder): self.scale = np.load(folder / "scale.npy")
`

func trainings(u *user, run string) int {
	var times struct {
		Methods []struct {
			Trainings int
			Training  float64 `json:"train_seconds"`
			Scoring   float64 `json:"score_seconds"`
		}
	}
	if err := json.Unmarshal([]byte(u.read(run+"/times.json")), &times); err != nil {
		u.t.Fatal(err)
	}
	m := times.Methods[0]
	if m.Scoring <= 0 || (m.Training > 0) != (m.Trainings > 0) {
		u.t.Errorf("the times are %+v", m)
	}
	return m.Trainings
}

func TestModelsOfAnEarlierRunAreReused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	splitTyping(u, map[string][2]int{"train": {0, 5}, "test": {5, 10}, "fewer": {1, 10}})
	script := auditedScript(u, trainedBody)
	run := func(format string, args ...any) []string {
		return append(commandLine("run --no-audit --jobs 1 "+format, args...), "--method", script)
	}
	first := u.exits(0, run("--data all.csv --protocol typenet --verbose --out first")...)
	mustContain(t, first.stderr, "mine is training; its prints are kept in first", "mine | epoch 1\n", "mine | epoch 2\n", "mine trained for")
	trained := u.scorecard(0, "show", "first")

	auditedScript(u, trainedBody+"    def train(self, background): raise RuntimeError\n")
	// The same five people are the background, from another file.
	reused := u.scorecard(0, run("--data test.csv --train-data train.csv --protocol identification --protocol typenet --models first --out second")...)
	results := reused.Select(func(r *scorecards.Result) bool { return r.Protocol == "typenet" })
	if want := trained.Results[2].EER; !want.Defined() || results[2].EER != want || trainings(u, "first") != 1 || trainings(u, "second") != 0 {
		t.Errorf("the EER is %v, want %v with no training", results[2].EER, want)
	}
	if marks := reused.Marks("mine"); !slices.Contains(scorecards.MarkNames(marks), "reused models") || reused.Ranking.Methods[0].Rank != 1 {
		t.Errorf("the marks are %v", marks)
	}
	for args, want := range map[string]string{
		"--data fewer.csv --protocol typenet":               "no model from the background",
		"--data all.csv --protocol typenet,length=20":       "no model from the background",
		"--data all.csv --protocol typenet --features hold": "no model from the background",
		"--data all.csv --protocol typenet --seed 2":        "--seed 0",
	} {
		mustContain(t, u.exits(exitBadInput, run("--models first %s", args)...).stderr, want)
	}
	other := u.write("plugins/other.py", u.read("plugins/mine.py"))
	for method, want := range map[string]string{other: `no method with the name "other"`, script + ",epochs=2": "trained with epochs=1", "svm-rbf": "no model to use"} {
		mustContain(t, u.exits(exitBadInput, append(commandLine("run --data all.csv --protocol typenet --models first --method"), method)...).stderr, want)
	}
}
