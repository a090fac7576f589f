package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

func TestClaimsAreJudgedBySubjects(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	splitTyping(u, map[string][2]int{"background": {0, 5}, "two": {3, 7}})
	for _, name := range []string{"background", "two"} {
		u.exits(0, commandLine("data digests --data all.csv --subjects %s.txt --out plugins/%[1]s.digests", name)...)
	}
	u.write("plugins/cut.digests", u.read("plugins/two.digests")[:200])
	fingerprint := u.scorecard(0, commandLine("run --data all.csv --method manhattan")...).Dataset.Fingerprint
	claims := []struct{ claim, mark string }{
		{`pretrained_on = ["background.digests"]`, ""},
		{`pretrained_on = ["background.digests", HERE / "two.digests"]`, "pretrained on this dataset it has seen typing of 2 of the 5 tested subjects true"},
		{fmt.Sprintf("pretrained_on = %q", fingerprint), "pretrained on this dataset"},
		{fmt.Sprintf("pretrained_on = %.12q", fingerprint), "pretrained on this dataset"},
		{`pretrained_on = ["events"]`, "pretraining not checked"},
		{`tuned_on = ["cmu", "two.digests"]`, "tuned on this dataset it has seen typing of 2 of the 5 tested subjects false"},
	}
	run := commandLine("run --data all.csv --protocol typenet --no-audit")
	for i, c := range claims {
		run = append(run, "--method", u.write(fmt.Sprintf("plugins/m%d.py", i), u.read(strings.TrimPrefix(auditedScript(u, "    "+c.claim), u.dir))))
	}
	card := u.scorecard(exitPluginFailed, append(run, "--method", auditedScript(u, `    pretrained_on = "cut.digests"`))...)
	for i, c := range claims {
		method := card.Methods[i]
		marks := card.Marks(method.Label)[1:] // after "not audited"
		ranked := slices.ContainsFunc(card.Ranking.Methods, func(p scorecards.Place) bool { return p.Method == method.Label && p.Rank > 0 })
		if !strings.Contains(fmt.Sprint(marks), c.mark) || (c.mark == "") != (len(marks) == 0) || ranked == strings.HasPrefix(c.mark, "pretrained") {
			t.Errorf("%s: the marks are %v, and ranked is %v", c.claim, marks, ranked)
		}
	}
	mustContain(t, fmt.Sprint(card.Methods[0].Files), "background.digests")
	mustContain(t, resultOf(t, card, "mine", "typenet").Reason, "cut.digests")
}
