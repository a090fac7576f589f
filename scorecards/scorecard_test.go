package scorecards_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// evidence is one method's scores under one protocol.
type evidence struct {
	outline scorecards.Outline
	scored  trials.Scored
}

func (e *evidence) Outline() *scorecards.Outline { return &e.outline }
func (e *evidence) Probes() ([]trials.Probe, error) {
	return make([]trials.Probe, len(e.scored.Scores)), nil
}
func (e *evidence) Outcome(int, string) (*scorecards.Outcome, error) {
	return &scorecards.Outcome{Scored: &e.scored}, nil
}
func (e *evidence) Audit(int) (scorecards.Audit, error) {
	return scorecards.Audit{Status: scorecards.AuditNotRun}, nil
}

// fourSubjects gives each two genuine and two impostor scores. Fold B's are 100 higher than fold A's.
func fourSubjects(protocol string, trains bool) *evidence {
	e := &evidence{outline: scorecards.Outline{
		Protocols: []protocols.Identity{{Name: protocol, Version: 1}},
		Entrants:  []scorecards.Entrant{{Method: scorecards.Method{Label: "mine"}, Trains: trains}},
		Results:   []protocols.Planned{{Protocol: protocol, Set: "all", Thresholds: "all", Background: true}},
		Subjects:  []string{"a", "b", "c", "d"},
	}}
	for subject := range int32(4) {
		base := 100 * float64(subject%2)
		e.scored.Claimed = append(e.scored.Claimed, subject)
		e.scored.Streams = append(e.scored.Streams, trials.Stream{Claimed: subject, Typist: subject, Count: 2}, trials.Stream{Claimed: subject, Typist: (subject + 2) % 4, Count: 2})
		e.scored.Scores = append(e.scored.Scores, base+3, base+4, base+1, base+2)
	}
	return e
}

func ExampleCompute() {
	for _, trains := range []bool{false, true} {
		card, err := scorecards.Compute(context.Background(), fourSubjects(protocols.SameKeyboard, trains))
		if err != nil {
			panic(err)
		}
		fmt.Println("models:", card.Results[0].Models, "EER:", card.Results[0].EER.Float())
	}
	// Output:
	// models: 1 EER: 0.5
	// models: 2 EER: 0
}

func computed(t *testing.T, e *evidence) *scorecards.Scorecard {
	t.Helper()
	card, err := scorecards.Compute(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

func TestEveryMetricSurvivesJSON(t *testing.T) {
	card := computed(t, fourSubjects(protocols.Continuous, true))
	for i, m := range scorecards.Metrics {
		m.Set(&card.Results[0].Figures, float64(i))
	}
	text, err := card.JSON()
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := scorecards.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	for i, m := range scorecards.Metrics {
		if got := m.Of(&parsed.Results[0]).Float(); got != float64(i) {
			t.Errorf("%s came back as %v, not %d", m.Name, got, i)
		}
	}
}

func TestSchema1StaysPooledAndGainsNoMetric(t *testing.T) {
	e := fourSubjects(protocols.SameKeyboard, false)
	e.outline.Schema, e.outline.Keybench = 1, "v1"
	text, err := computed(t, e).JSON()
	for _, field := range []string{"keybench", "models", "eer_scored", "unresolved"} {
		if err != nil || strings.Contains(string(text), `"`+field+`"`) {
			t.Errorf("it has %s (%v)", field, err)
		}
	}
}

func TestFailuresThatDecideTheEERAreNamed(t *testing.T) {
	e := fourSubjects(protocols.SameKeyboard, true)
	e.scored.Scores[0], e.scored.Scores[4] = math.NaN(), math.NaN()
	r := &computed(t, e).Results[0]
	if r.EER.Float() != 0.25 || r.More["eer_scored"].Float() != 0 || !strings.Contains(r.Warnings[0], "25.00% of genuine trials have no score") {
		t.Errorf("EER %v, scored %v, warnings %q", r.EER, r.More["eer_scored"], r.Warnings)
	}
	if m, _ := scorecards.MetricNamed("frr_at_far_0.01"); m.Resolved(r) {
		t.Error("four impostor trials resolve a FAR of 1 %")
	}
}
