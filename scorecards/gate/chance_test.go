package gate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/gate"
)

// simulation is a method's scores on fixed typing. Each template, and each score, gets noise from the seed.
type simulation struct {
	subjects, genuine int
	seed              uint64
	// noise is 0 for a method that draws no random numbers. gain is added to every genuine score.
	noise, gain float64
	// shift is added to all scores against these subjects' templates.
	shift map[int32]float64
}

func (s simulation) Outline() *scorecards.Outline {
	o := &scorecards.Outline{
		Protocols: []protocols.Identity{{Name: protocols.SameKeyboard, Version: 1}},
		Entrants:  []scorecards.Entrant{{Method: scorecards.Method{Label: "mine"}}},
		Results:   []protocols.Planned{{Protocol: protocols.SameKeyboard, Set: "all", Thresholds: "all"}},
	}
	o.Dataset.Fingerprint = fmt.Sprint(s.subjects, s.genuine)
	for i := range s.subjects {
		o.Subjects = append(o.Subjects, strconv.Itoa(i))
	}
	return o
}

func (s simulation) Outcome(int, string) (*scorecards.Outcome, error) {
	typing, draws, scored := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(s.seed, 1)), &trials.Scored{}
	for claimed := range int32(s.subjects) {
		scored.Claimed = append(scored.Claimed, claimed)
		offset := 0.3*typing.NormFloat64() + s.noise*draws.NormFloat64() + s.shift[claimed]
		for next := range int32(min(10, s.subjects/2)) {
			stream, mean := trials.Stream{Claimed: claimed, Typist: (claimed + 2*next) % int32(s.subjects), Count: int32(s.genuine)}, offset
			if scored.Streams = append(scored.Streams, stream); stream.Genuine() {
				mean += 2.5 + s.gain
			}
			for range stream.Count {
				scored.Scores = append(scored.Scores, mean+typing.NormFloat64()+s.noise*draws.NormFloat64())
			}
		}
	}
	return &scorecards.Outcome{Scored: scored, Deterministic: s.noise == 0}, nil
}

func (simulation) Audit(int) (scorecards.Audit, error) { return scorecards.Audit{}, nil }
func (simulation) Probes() ([]trials.Probe, error)     { return nil, nil }

// card goes through JSON, as the gate's inputs do.
func (s simulation) card(t *testing.T) *card {
	computed, err := scorecards.Compute(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := computed.JSON()
	if len(text) > 50_000 {
		t.Errorf("the scorecard of %d subjects has %d bytes", s.subjects, len(text))
	}
	parsed, err := scorecards.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func mustJudge(t *testing.T, config string, before, after *card) *gate.Report {
	t.Helper()
	report, err := judge(config, before, after)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

var sizes = []simulation{{subjects: 10, genuine: 5}, {subjects: 10, genuine: 200}, {subjects: 60, genuine: 10}, {subjects: 2000, genuine: 5}}

func TestOtherRandomNumbersRarelyFail(t *testing.T) {
	t.Parallel()
	var alarms, exactAlarms, changes int
	for _, s := range sizes {
		var cards []*card
		for s.noise = 0.2; s.seed < 6; s.seed++ {
			cards = append(cards, s.card(t))
		}
		for i, before := range cards {
			for _, after := range slices.Concat(cards[:i], cards[i+1:]) {
				if changes++; !mustJudge(t, "", before, after).Passed {
					alarms++
				}
				if !mustJudge(t, "tolerance: {eer: 0.5%}", before, after).Passed {
					exactAlarms++
				}
			}
		}
	}
	if 20*alarms > changes || 10*exactAlarms < changes {
		t.Errorf("of %d changes %d fail, and %d at an exact tolerance", changes, alarms, exactAlarms)
	}
}

func TestHarmedSubjectsAreNamed(t *testing.T) {
	t.Parallel()
	for _, s := range sizes {
		for _, s.noise = range []float64{0, 0.2} {
			before, last := s.card(t), int32(s.subjects-1)
			s.seed, s.shift = 1, map[int32]float64{last: 9, last - 3: -9}
			after := s.card(t)
			s.seed, s.shift = 0, nil
			var named []string
			for _, h := range mustJudge(t, "", before, after).Results[0].HarmedSubjects {
				named = append(named, h.Metric+" "+h.Subject)
			}
			// Among ten, these two move the thresholds so far that others are harmed too.
			want := []string{fmt.Sprint("subject_far ", last), fmt.Sprint("subject_frr ", last-3)}
			if !slices.Contains(named, want[0]) || !slices.Contains(named, want[1]) || s.subjects > 10 && len(named) > 2 {
				t.Errorf("%+v: named %v, want %v", s, named, want)
			}
			if harmed := mustJudge(t, "tolerance: {subject_far: off, subject_frr: 100%}", before, after).Results[0].HarmedSubjects; harmed != nil {
				t.Errorf("%+v: the config is ignored: %v", s, harmed)
			}
		}
	}
}

func TestOnlyRandomNumbersGetAnAllowance(t *testing.T) {
	t.Parallel()
	s := simulation{subjects: 60, genuine: 10, noise: 0.2}
	before := s.card(t)
	s.seed = 1
	after := s.card(t)
	after.Results[0].EER = of(before.Results[0].EER.Float() + 0.006)
	if report := mustJudge(t, "", before, after); !report.Passed || report.Results[0].WithinChance == nil {
		t.Errorf("random: %+v", report)
	}
	if after.Methods[0].SelfReported = true; mustJudge(t, "", before, after).Passed {
		t.Error("scores from a file got one")
	}
	after.Methods[0].SelfReported = false
	if before.Results[0].NoDraws, after.Results[0].NoDraws = true, true; mustJudge(t, "", before, after).Passed {
		t.Error("a method that drew nothing got one under the same seed")
	}
	if after.Seed = 1; !mustJudge(t, "", before, after).Passed {
		t.Error("it got none under another seed, which it may have read")
	}
	before.Results[0].NoDraws, after.Results[0].NoDraws = false, false
	if before.Results[0].Deterministic, after.Results[0].Deterministic = true, true; mustJudge(t, "", before, after).Passed {
		t.Error("a method that draws none got one")
	}
	s.gain = -0.5
	if before.Results[0].Deterministic = false; mustJudge(t, "", before, s.card(t)).Passed {
		t.Error("a real loss passed")
	}
}

func TestFewTrialsExcuseNoLargeLoss(t *testing.T) {
	t.Parallel()
	s := simulation{subjects: 10, genuine: 5, noise: 0.2}
	before := s.card(t)
	for s.seed = 1; s.seed < 20; s.seed++ {
		s.gain = -0.05 * float64(s.seed)
		after := s.card(t)
		was, is := before.Results[0], after.Results[0]
		lost := is.EER.Float()-was.EER.Float() > 0.051 || is.FRRAtFAR.OneIn100.Float()-was.FRRAtFAR.OneIn100.Float() > 0.301
		if lost && mustJudge(t, "", before, after).Passed {
			t.Errorf("an EER of %v passes after %v", is.EER, was.EER)
		}
	}
}

func TestSubjectsDeletedFromTheBaselineFail(t *testing.T) {
	s := simulation{subjects: 12, genuine: 5}
	partial := s.card(t)
	if delete(partial.Results[0].BySubject.Sample, "3"); mustJudge(t, "", partial, s.card(t)).Passed {
		t.Error("one is gone, and the gate passes")
	}
	if partial.Results[0].BySubject = nil; mustJudge(t, "", partial, s.card(t)).Passed {
		t.Error("all are gone, and the gate passes")
	}
}

// A trained model is better or worse for all subjects at once, which pairing them cannot tell from a change.
func TestSeedsShowWhatPairingCannot(t *testing.T) {
	t.Parallel()
	study := func(gains ...float64) *gate.Study {
		d := &gate.Dataset{Name: "d"}
		for _, gain := range gains {
			if err := d.Add("label", simulation{subjects: 60, genuine: 50, noise: 0.02, gain: gain}.card(t)); err != nil {
				t.Fatal(err)
			}
		}
		return &gate.Study{Format: gate.StudyFormat, Datasets: []*gate.Dataset{d}}
	}
	for i, test := range []struct {
		before, after *gate.Study
		passes        bool
	}{
		{study(0.1), study(-0.1), false},
		{study(0.1, -0.1, 0), study(-0.1), true},
		{study(0.1, -0.1, 0), study(-0.1, -0.15, 0.05), true},
		{study(0.1, -0.1, 0), study(-0.8, -0.7, -0.9), false},
		{study(0.02, -0.02, 0), study(0.1, -0.15, -0.1), true},
		// Training that has become unstable must not excuse itself.
		{study(0.05, -0.05, 0), study(0.05, -2.4, 0), false},
		{study(0.1, -0.1, 0), study(-0.8, -2, -1.4), false},
	} {
		if report, err := gate.Judge(test.before, test.after, gate.Config{}); err != nil || report.Passed != test.passes {
			t.Errorf("%d: %+v, %v", i, report, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"study_baseline": 1, "datasets": [{"name": "d", "scorecard": {"schema": 2, "methods": [{"label": "m"}], "protocols": [{"name": "aging"}],
		"results": [{"method": "m", "protocol": "aging", "status": "ok", "eer": 0.1, "by_subject": {"sample": {"a": "1/5 2/9 1 2 3 0 0.1 0.2"}}}]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if study, err := gate.Parse([]byte(text)); err == nil {
			if report, err := gate.Judge(study, study, gate.Config{}); err == nil && report.Passed && report.Compared == 0 {
				t.Errorf("%q passes with nothing compared", text)
			}
		}
	})
}
