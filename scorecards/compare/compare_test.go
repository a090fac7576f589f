package compare_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/metrics"
)

var small = population{subjects: 20, methods: 2, keyboards: 2, attempts: 10, gap: 2.4}

func TestComparableNamesWhatDiffers(t *testing.T) {
	card := func() *scorecards.Scorecard {
		return &scorecards.Scorecard{Dataset: scorecards.Dataset{Fingerprint: "aa"}, Protocols: []protocols.Identity{{Name: "aging", Version: 1}}}
	}
	for want, change := range map[string]func(*scorecards.Scorecard){
		"fingerprint differs (aa against bb)":     func(c *scorecards.Scorecard) { c.Dataset.Fingerprint = "bb" },
		"protocol aging differs (1 against 2)":    func(c *scorecards.Scorecard) { c.Protocols[0].Version = 2 },
		"impostors of protocol aging differs":     func(c *scorecards.Scorecard) { c.Protocols[0].Custom = map[string]string{"impostors": "3"} },
		"--cut differs (standard against 20)":     func(c *scorecards.Scorecard) { c.CustomSettings.Cut = "20" },
		"--text differs (standard against free)":  func(c *scorecards.Scorecard) { c.CustomSettings.Text = "free" },
		"--dither differs (standard against 1ms)": func(c *scorecards.Scorecard) { c.CustomSettings.Dither = "1ms" },
		"--features differs":                      func(c *scorecards.Scorecard) { c.CustomSettings.Features = "hold" },
	} {
		other := card()
		change(other)
		if err, ok := errors.AsType[*compare.NotComparableError](compare.Comparable(card(), other)); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	other := card()
	other.Seed, other.Protocols = 7, append(other.Protocols, protocols.Identity{Name: "imitation", Version: 3})
	if err := compare.Comparable(other, card()); err != nil {
		t.Errorf("another seed and a further protocol: %v", err)
	}
}

func TestOneRunKeepsItsRankingAndIntervals(t *testing.T) {
	p := small
	p.methods, p.keyboards = 3, 1
	s := p.study(1)
	s.outline.Entrants[0].Control = true
	run := finish(t, "run", s)
	c := compared(t, run)
	for i, m := range c.Methods {
		result := run.Card.Select(func(r *scorecards.Result) bool { return r.Method == m.Method })[0]
		if m.Place != run.Card.Ranking.Methods[i] || *m.Interval != *result.EERInterval {
			t.Errorf("got %+v, want %+v within %v", m, run.Card.Ranking.Methods[i], result.EERInterval)
		}
	}
	if len(c.Pairs) != 1 || c.Methods[2].Note != "control" {
		t.Errorf("the control takes part: %+v", c)
	}
}

func TestEqualScoresArePairedWhateverTheRunsSeeds(t *testing.T) {
	reseeded := small.study(1)
	reseeded.outline.Seed, reseeded.outline.Entrants[0].Version = 99, "2"
	c := compared(t, finish(t, "a", small.study(1)), finish(t, "b", reseeded))
	i := slices.IndexFunc(c.Pairs, func(p compare.Pair) bool { return p.A == "m0 (a)" && p.B == "m0 (b)" })
	if i < 0 || *c.Pairs[i].Interval != [2]float64{} || c.Pairs[i].Separated {
		t.Fatalf("%+v", c.Pairs)
	}
	if !strings.Contains(strings.Join(c.Findings, " "), "cannot separate m0 (a) from m0 (b)") {
		t.Error(c.Findings)
	}
}

func TestMoreComparisonsWidenEachInterval(t *testing.T) {
	width := func(methods int) float64 {
		p := small
		p.methods = methods
		pairs := compared(t, finish(t, "run", p.study(1))).Pairs
		pair := pairs[slices.IndexFunc(pairs, func(p compare.Pair) bool { return p.A+p.B == "m0m1" || p.A+p.B == "m1m0" })]
		return pair.Interval[1] - pair.Interval[0]
	}
	// The smaller keyboard has 18 subjects. From a table of t with 16 degrees of freedom, at 0.5 % and 5 %:
	if got, want := width(5)/width(2), 3.252/2.120; math.Abs(got-want) > 0.001 {
		t.Errorf("ten comparisons widen by %v, want %v", got, want)
	}
}

func TestKeyboardsWithDifferentSubjectsShareTheirDraws(t *testing.T) {
	p := small
	p.subjects, p.attempts = 60, 40
	var drawn [2][]float64
	for i, set := range []string{"0", "1"} {
		outcome, err := p.study(1).Outcome(0, set)
		if err != nil {
			t.Fatal(err)
		}
		drawn[i] = metrics.Sort(outcome.Scored, 1).ResampleAmong(1, p.subjects).EERs
	}
	if r := stat.Correlation(drawn[0], drawn[1], nil); r < 0.7 {
		t.Errorf("the same typists' EERs on two keyboards correlate at %.2f over the draws", r)
	}
}

// altered changes a study's outcomes.
type altered struct {
	*study
	change func(method int, outcome *scorecards.Outcome)
}

func (a altered) Outcome(method int, set string) (*scorecards.Outcome, error) {
	outcome, err := a.study.Outcome(method, set)
	a.change(method, outcome)
	return outcome, err
}

func TestNoIntervals(t *testing.T) {
	few := small
	few.subjects = 10 // and eight on the second keyboard
	for want, evidence := range map[string]scorecards.Evidence{
		"needs 10 subjects": few.study(1),
		"no subject ids":    altered{small.study(1), func(_ int, o *scorecards.Outcome) { o.Scored.Anonymous = true }},
	} {
		c := compared(t, finish(t, "run", evidence))
		if c.Methods[0].Interval != nil || c.Pairs[0].Interval != nil || c.Pairs[0].Separated || !strings.Contains(c.Findings[0], want) {
			t.Errorf("%s: %+v", want, c)
		}
	}
}

func TestFlawlessMethodsAreNotProvenEqual(t *testing.T) {
	p := small
	p.gap = 100
	if pair := compared(t, finish(t, "run", p.study(1))).Pairs[0]; pair.Separated || pair.Interval[1] < 0.1 {
		t.Errorf("%+v within %v", pair, pair.Interval)
	}
}

func TestAFailedMethodIsUnranked(t *testing.T) {
	c := compared(t, finish(t, "run", altered{small.study(1), func(method int, o *scorecards.Outcome) {
		if method == 0 {
			*o = scorecards.Outcome{Failure: "it crashed"}
		}
	}}))
	if last := c.Methods[1]; last.Rank != 0 || last.Note != "failed" || len(c.Pairs) != 0 || !strings.Contains(c.Notes[0], "it crashed") {
		t.Errorf("%+v", c)
	}
}

func TestAnEditedScorecardIsRefused(t *testing.T) {
	for name, edit := range map[string]func(*scorecards.Scorecard){
		"EER":         func(c *scorecards.Scorecard) { c.Results[0].EER = scorecards.Of(c.Results[0].EER.Float() - 1e-6) },
		"null":        func(c *scorecards.Scorecard) { c.Results[0].EER = scorecards.Figure{} },
		"status":      func(c *scorecards.Scorecard) { c.Results[0].Status = scorecards.Failed },
		"audit":       func(c *scorecards.Scorecard) { c.Results[0].Audit = scorecards.AuditPassed },
		"result":      func(c *scorecards.Scorecard) { c.Results = c.Results[1:] },
		"method":      func(c *scorecards.Scorecard) { c.Methods = c.Methods[1:] },
		"fingerprint": func(c *scorecards.Scorecard) { c.Dataset.Fingerprint = "another" },
		"protocols":   func(c *scorecards.Scorecard) { c.Protocols = nil },
	} {
		run := finish(t, "run", small.study(1))
		edit(run.Card)
		if _, err := compare.Compare(t.Context(), []compare.Run{run}, compare.Options{}); err == nil || !strings.Contains(err.Error(), "disagrees") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOnlyOneSetIsHeldAtATime(t *testing.T) {
	run := finish(t, "run", small.study(1))
	var earlier []weak.Pointer[trials.Scored]
	run.Evidence = altered{small.study(1), func(_ int, o *scorecards.Outcome) {
		runtime.GC()
		if slices.ContainsFunc(earlier, func(p weak.Pointer[trials.Scored]) bool { return p.Value() != nil }) {
			t.Error("an earlier set is still in memory")
		}
		earlier = append(earlier, weak.Make(o.Scored))
	}}
	if compared(t, run); len(earlier) != small.methods*small.keyboards {
		t.Errorf("%d sets were loaded", len(earlier))
	}
}
