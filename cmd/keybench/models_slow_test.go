//go:build slow

package main

import (
	"testing"
)

func TestAReusedModelIsJudgedByWhatItWasTrainedWith(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	splitTyping(u, map[string][2]int{"train": {0, 2}, "a": {2, 6}, "b": {6, 10}})
	u.exits(0, commandLine("data digests --data b.csv --out plugins/b.digests")...)
	u.write("plugins/weights.bin", "1")
	const claim, asset = "    pretrained_on = 'b.digests'\n", "    assets = ['weights.bin']\n"
	run := func(declared, args string) []string {
		return append(commandLine("run --train-data train.csv --protocol typenet --no-audit %s --method", args), auditedScript(u, trainedBody+declared))
	}
	u.exits(0, run(claim+asset, "--data a.csv --out first")...)
	u.exits(0, run(claim, "--data a.csv --models first --out second")...)
	mustContain(t, u.exits(exitBadInput, run(asset, "--data b.csv --models second")...).stderr, "trained with pretrained_on b.digests")
	mustContain(t, u.exits(exitBadInput, run(claim, "--data b.csv --models second")...).stderr, "trained with the asset weights.bin")
	if card := u.scorecard(0, run(claim+asset, "--data b.csv --models second")...); !card.Methods[0].Pretrained || card.Ranking.Methods[0].Rank != 0 {
		t.Errorf("it is ranked, with the marks %v", card.Marks("mine"))
	}
}
