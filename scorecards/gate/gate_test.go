package gate_test

import (
	"cmp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/keybench/keybench/internal/document"
	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/gate"
	"github.com/keybench/keybench/scorecards/metrics"
)

type card = scorecards.Scorecard

var of = scorecards.Of

// baseline has an external method's results on same-keyboard, attempt-count and continuous, in that order.
func baseline() *card {
	c := &card{Schema: scorecards.Schema, Dataset: scorecards.Dataset{Fingerprint: "aa"}, Methods: []scorecards.Method{{Label: "mine", Plugin: scorecards.Plugin{Version: "1", External: true}}}}
	for _, protocol := range []string{protocols.SameKeyboard, protocols.AttemptCount, protocols.Continuous} {
		c.Protocols = append(c.Protocols, protocols.Identity{Name: protocol})
		c.Results = append(c.Results, scorecards.Result{
			Method: "mine", Case: scorecards.Case{Protocol: protocol}, Status: scorecards.OK, Audit: scorecards.AuditPassed, Deterministic: true,
			Figures: scorecards.Figures{
				EER: of(0.1), FAR: of(0.1), FRR: of(0.1), FER: of(0), FTA: of(0.01), AUC: of(0.9), EN50133: &scorecards.EN50133{Verdict: metrics.Unproven},
				FRRAtFAR: &scorecards.FRRAtFAR{OneIn100: of(0.4)}, Folds: []scorecards.Fold{{Threshold: of(-1)}, {Threshold: of(-1.05)}},
			},
		})
	}
	for k := 1; k <= 3; k++ {
		c.Results[1].Attempts = append(c.Results[1].Attempts, scorecards.Login{K: k, FAR: of(0.2), FRR: of(0.05)})
	}
	c.Results[2].More = map[string]scorecards.Figure{"impostor_keystrokes_to_lock": of(150), "impostors_never_locked": of(0.02), "owner_locks_per_10000": of(3)}
	return c
}

func judge(config string, before, after *card) (*gate.Report, error) {
	var rules gate.Config
	if err := yaml.Unmarshal([]byte(config), &rules); err != nil {
		return nil, err
	}
	return gate.Judge(gate.OfRun(before), gate.OfRun(after), rules)
}

func TestRules(t *testing.T) {
	unchanged := func(*card) {}
	eer := func(x float64) func(*card) { return func(c *card) { c.Results[0].EER = of(x) } }
	far3 := func(x float64) func(*card) { return func(c *card) { c.Results[1].Attempts[2].FAR = of(x) } }
	verdict := func(v metrics.Verdict) func(*card) { return func(c *card) { c.Results[0].EN50133.Verdict = v } }
	trade := func(c *card) { c.Results[0].FAR, c.Results[0].FRR = of(0.15), of(0.05) }
	locks := func(c *card) { c.Results[2].More["owner_locks_per_10000"] = of(5) }
	frrAtFAR := func(x float64) func(*card) { return func(c *card) { c.Results[0].FRRAtFAR.OneIn100 = of(x) } }
	moved := func(c *card) { c.Results[0].Folds[1].Threshold = of(-1.07) }
	mark := func(m scorecards.Mark) func(*card) {
		return func(c *card) { c.Methods[0].Marks = []scorecards.Mark{m} }
	}
	crashedNewcomer := func(c *card) {
		c.Methods = append(c.Methods, scorecards.Method{Label: "other"})
		c.Results = append(c.Results, scorecards.Result{Method: "other", Case: c.Results[0].Case, Status: scorecards.Failed, Reason: "crash"})
	}
	for _, test := range []struct {
		config string
		change func(*card)
		passes bool
		says   string
	}{
		{"", unchanged, true, "3 compared"},
		{"", eer(0.105), true, "10.00 to 10.50%"},
		{"", eer(0.1051), false, "EER went from 10.00% to 10.51%, beyond the tolerance of 0.50%"},
		{"", eer(0.09), true, "1 improved"},
		{"", func(c *card) { c.Results[0].FER = of(0.006) }, false, "FER went"},
		{"", func(c *card) { c.Results[0].FTA = of(0.016) }, false, "FTA went"},
		{"", frrAtFAR(0.42), true, "40.00 to 42.00%"},
		{"", frrAtFAR(0.421), false, "FRR@1% went from 40.00% to 42.10%, beyond the tolerance of 2.00%"},
		{"", func(c *card) { frrAtFAR(1)(c); c.Results[0].Unresolved = []string{"frr_at_far_0.01"} }, true, ""},
		{"tolerance: {eer: 1%}", frrAtFAR(0.44), true, ""},
		{"tolerance: {eer: 0}", frrAtFAR(0.42), true, ""},
		{"tolerance: {eer: 5%, frr_at_far_0.01: 1%}", frrAtFAR(0.42), false, "tolerance of 1.00%"},
		{"", moved, true, "the thresholds went from [-1, -1.05] to [-1, -1.07]"},
		{"tolerance: {threshold: 0.02}", moved, true, "the thresholds went"},
		{"tolerance: {threshold: 0.01}", moved, false, "beyond the tolerance of 0.01"},
		{"tolerance: {threshold: 9}", func(c *card) { c.Results[0].Folds = nil }, false, "to []"},
		{"", mark(scorecards.Mark{Name: "not confined", Detail: "it saw all"}), true, "mine, all results: not confined: it saw all."},
		{"", mark(scorecards.Mark{Name: "holds the data", Unranked: true}), false, "unranked: holds the data"},
		{"", func(c *card) { c.Methods[0].Pretrained = true }, false, "unranked: pretrained"},
		{"", func(c *card) { c.Methods[0].Control = true }, false, "has become a control"},
		{"limit: {far_at_3: 22%}", far3(0.221), false, "FAR at k = 3 is 22.10%"},
		{"limit: {far_at_4: 22%}", unchanged, false, "limit on far_at_4 was not checked"},
		{"tolerance: {hter_at_3: 2%}", far3(0.239), true, ""},
		{"", far3(0.23), true, ""},
		{"", far3(0.231), false, "at k = 3 went from 12.50% to 14.05%, beyond the tolerance of 1.50%"},
		{"tolerance: {eer: 1%}", far3(0.231), true, ""},
		{"tolerance: {eer: 1%, hter: 0}", far3(0.201), false, "at k = 3"},
		{"", func(c *card) { c.Results[1].Attempts = nil }, false, "at k = 3 is undefined"},
		{"", trade, true, "10.00 to 15.00%"},
		{"tolerance: {far: 1%}", trade, false, "FAR went"},
		{"", locks, true, "3 to 5"},
		{"tolerance: {owner_locks_per_10000: 1}", locks, false, "Owner locks per 10,000 went from 3 to 5"},
		{"limit: {impostor_keystrokes_to_lock: 100}", unchanged, false, "is 150, beyond the limit of 100"},
		{"", verdict(metrics.Fails), false, "fell from unproven to fails"},
		{"", verdict(metrics.Meets), true, "rose from unproven to meets"},
		{"en50133: meets", unchanged, false, `requires "meets"`},
		{"en50133: unproven", unchanged, true, ""},
		{"{en50133: meets, methods: {mine: {en50133: off}}}", unchanged, true, ""},
		{"limit: {eer: 10%}", unchanged, true, ""},
		{"limit: {eer: 9%}", unchanged, false, "mine, all results: EER is 10.00%, beyond the limit of 9.00%"},
		{"limit: {auc: 95%}", unchanged, false, "AUC is 90.00%"},
		{"limit: {auc: 85%}", unchanged, true, ""},
		{"protocols: {aging: {limit: {eer: 50%}}}", unchanged, false, "aging limit on eer was not checked"},
		{"methods: {mine: {tolerance: {eer: 2%}}}", eer(0.115), true, ""},
		{"protocols: {continuous: {tolerance: {eer: 2%}}}", eer(0.115), false, "EER went"},
		{"{protocols: {same-keyboard: {tolerance: {eer: 2%}}}, methods: {mine: {tolerance: {eer: 1%}}}}", eer(0.115), false, "tolerance of 1.00%"},
		{"tolerance: {eer: off, fer: off, fta: off}", unchanged, false, "Nothing was compared"},
		{"", func(c *card) { c.Results = c.Results[1:] }, false, "missing from the new run"},
		{"", func(c *card) { c.Results[0].Variant = "5" }, false, "missing from the new run"},
		{"", func(c *card) { c.Results[0].Status = scorecards.NotApplicable }, false, "no longer applicable"},
		{"", func(c *card) { c.Results[0].Status = scorecards.Failed }, false, "the plugin failed"},
		{"", func(c *card) { c.Results[0].EER = scorecards.Figure{} }, false, "EER is undefined"},
		{"", func(c *card) { c.Results[0].Audit = scorecards.AuditNotRun }, false, "not audited"},
		{"", func(c *card) { c.Results[0].Audit = scorecards.AuditFailed }, false, "failed the audit"},
		{"", func(c *card) { c.Results[0].Audit, c.Methods[0].External = scorecards.AuditNotRun, false }, true, "external went from true to false"},
		{"", crashedNewcomer, true, "other, same-keyboard: the plugin failed: crash"},
		{"limit: {eer: 50%}", crashedNewcomer, false, "the plugin failed: crash"},
		{"", func(c *card) { c.Methods[0].Version, c.Methods[0].Parameters = "2", map[string]any{"C": 3} }, true, "version went from 1 to 2; parameter C went from none to 3"},
	} {
		after := baseline()
		test.change(after)
		report, err := judge(test.config, baseline(), after)
		if err != nil {
			t.Fatal(err)
		}
		var text, junit strings.Builder
		if err := report.Write(&text, document.Text); err != nil {
			t.Fatal(err)
		}
		if report.Passed != test.passes || !strings.Contains(strings.Join(strings.Fields(text.String()), " "), test.says) {
			t.Errorf("config %q: want passed = %v and %q, got:\n%s", test.config, test.passes, test.says, &text)
		}
		if err := report.Write(&junit, gate.JUnit); err != nil || strings.Contains(junit.String(), "<failure") == test.passes {
			t.Errorf("config %q, %q: JUnit disagrees (%v):\n%s", test.config, test.says, err, &junit)
		}
	}
}

func TestComparingNothingNeverPasses(t *testing.T) {
	empty, inapplicable, undefined := baseline(), baseline(), baseline()
	empty.Results = nil
	for i := range inapplicable.Results {
		inapplicable.Results[i].Status, inapplicable.Results[i].Figures = scorecards.NotApplicable, scorecards.Figures{}
		undefined.Results[i].EER = scorecards.Figure{}
	}
	for i, before := range []*card{empty, inapplicable, undefined} {
		for _, after := range []*card{before, baseline()} {
			if report, err := judge("", before, after); err != nil || report.Passed {
				t.Errorf("baseline %d: %+v, %v", i, report, err)
			}
		}
		if gate.OfRun(before).FitAsBaseline() == nil {
			t.Errorf("baseline %d is accepted", i)
		}
	}
}

func TestAResultWithoutAnEERDoesNotPass(t *testing.T) {
	partial := baseline()
	partial.Results[0].EER = scorecards.Figure{}
	report, err := judge("", partial, partial)
	if err != nil {
		t.Fatal(err)
	}
	if e := report.Results[0]; e.Outcome != gate.Undefined || e.Checks[0].Outcome != gate.Undefined || report.Summary() != "2 compared, 1 undefined" {
		t.Errorf("%s: %+v", report.Summary(), e)
	}
	var junit strings.Builder
	if err := report.Write(&junit, gate.JUnit); err != nil || strings.Count(junit.String(), "<skipped>") != 1 {
		t.Errorf("want one skipped test (%v):\n%s", err, &junit)
	}
}

func TestAnEditedBaselineHidesNoRegression(t *testing.T) {
	for want, edit := range map[string]func(*card){
		"EER is 10, but rates are fractions": func(c *card) { c.Results[0].EER = of(10) },
		"rates are fractions":                func(c *card) { c.Results[1].Attempts[2].FAR = of(1.5) },
		`status "OK" is unknown`:             func(c *card) { c.Results[0].Status = "OK" },
		`not among the "methods"`:            func(c *card) { c.Methods = nil },
		`not among the "protocols"`:          func(c *card) { c.Protocols = c.Protocols[1:] },
		"two such results":                   func(c *card) { c.Results = append(c.Results, c.Results[0]) },
	} {
		edited := baseline()
		edit(edited)
		for _, cards := range [][2]*card{{edited, baseline()}, {baseline(), edited}} {
			if _, err := judge("", cards[0], cards[1]); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	for i, edit := range []func(*card){
		func(c *card) { c.Results[0].EER = scorecards.Figure{} },
		func(c *card) { c.Results[0].FTA = scorecards.Figure{} },
		func(c *card) { c.Results = c.Results[1:] },
		func(c *card) { c.Results[0].Status = scorecards.NotApplicable },
		func(c *card) { c.Results[1].Attempts = c.Results[1].Attempts[:2] },
	} {
		partial := baseline()
		edit(partial)
		if report, err := judge("", partial, baseline()); err != nil || report.Passed {
			t.Errorf("partial baseline %d: %+v, %v", i, report, err)
		}
	}
}

func TestEveryMetricCanBeGated(t *testing.T) {
	for _, m := range scorecards.Metrics {
		before, after, worse := baseline(), baseline(), 0.31
		if m.HigherIsBetter {
			worse = 0.29
		}
		for c, value := range map[*card]float64{before: 0.3, after: worse} {
			c.Protocols[0].Name = cmp.Or(m.Protocol, protocols.SameKeyboard)
			c.Results = c.Results[:1]
			c.Results[0].Protocol = c.Protocols[0].Name
			m.Set(&c.Results[0].Figures, value)
		}
		if report, err := judge("tolerance: {"+m.Name+": 0}", before, after); err != nil || report.Passed {
			t.Errorf("%s: %+v, %v", m.Name, report, err)
		}
	}
}

func TestMarksShowInEveryFormat(t *testing.T) {
	marked := baseline()
	marked.Methods[0].SelfReported, marked.Methods[0].Control = true, true
	report, err := judge("", marked, marked)
	if err != nil || !report.Passed {
		t.Fatalf("%+v, %v", report, err)
	}
	for _, format := range gate.Formats {
		var text strings.Builder
		if err := report.Write(&text, format); err != nil || !strings.Contains(text.String(), "reported") || !strings.Contains(text.String(), "control") {
			t.Errorf("%s (%v):\n%s", format, err, &text)
		}
	}
}

func TestConfigMistakes(t *testing.T) {
	for config, want := range map[string]string{
		"tolerance:\n  err: 1%":                         `line 2: unknown metric "err": did you mean "eer"?`,
		"tolerance: {eer: 0.5}":                         "percent sign",
		"tolerance: {eer: -1%}":                         "0% to 100%",
		"tolerance: {eer: NaN%}":                        "0% to 100%",
		"tolerance: {eer: }":                            "0% to 100%",
		"tolerance: 1%":                                 "expected metrics",
		"limit: {owner_locks_per_10000: 1%}":            "plain number",
		"limit: {threshold: 1}":                         "takes a tolerance",
		"en50133: meet":                                 `did you mean "meets"?`,
		"methods: {mien: {}}":                           `did you mean "mine"?`,
		"methods: {mine: {protocols: {ageing: {}}}}":    `did you mean "aging"?`,
		"protocols: {samekeyboard: {limit: {eer: 1%}}}": `did you mean "same-keyboard"?`,
	} {
		if _, err := judge(config, baseline(), baseline()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", config, err, want)
		}
	}
}

func TestTheGatePassesExactlyWithinTheTolerance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after, within := baseline(), baseline(), true
		for i := range before.Results {
			// In hundredths of a point, where the arithmetic is exact.
			was, step := rapid.IntRange(100, 9000).Draw(t, "was"), rapid.IntRange(-100, 60).Draw(t, "step")
			before.Results[i].EER, after.Results[i].EER = of(float64(was)/1e4), of(float64(was+step)/1e4)
			within = within && step <= 50
		}
		after.Results = rapid.Permutation(after.Results).Draw(t, "order")
		if report, err := judge("", before, after); err != nil || report.Passed != within {
			t.Fatalf("want passed = %v, got %+v, %v", within, report, err)
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("{tolerance: {eer: 1%, far: off}, methods: {mine: {en50133: meets, limit: {owner_locks_per_10000: 4}}}}")
	f.Fuzz(func(t *testing.T, config string) {
		dropped := baseline()
		dropped.Results = dropped.Results[1:]
		if report, err := judge(config, baseline(), dropped); err == nil && report.Passed {
			t.Errorf("%q lets a dropped result pass", config)
		}
	})
}
