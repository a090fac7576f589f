package compare_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

var studies = flag.Int("studies", 0, "simulate this many studies of every scenario, instead of a few hundred of the first two")

// The SDs of a simulated score's parts, and the shift of a goat's genuine scores and a wolf's impostor scores.
const (
	ownerSD, targetSD, impostorSD, pairSD, attemptSD = 0.6, 0.35, 0.35, 0.3, 0.7
	outlierShift                                     = 1.5
)

// population is typists with a known EER, the same for every method and keyboard.
type population struct {
	subjects, methods, keyboards, attempts int
	// gap lies between the means of genuine and impostor scores.
	gap float64
	// outliers is the share of goats, and that of wolves.
	outliers float64
	// edge widens the gap for the first method.
	edge float64
	// seedSD is that of the change in the gap from one run of a method to the next, except for the first so many fixed methods.
	seedSD float64
	fixed  int
}

func (p population) trueEER() float64 {
	below := func(x, mean, sd, shift float64) float64 {
		return (1-p.outliers)*distuv.UnitNormal.CDF((x-mean)/sd) + p.outliers*distuv.UnitNormal.CDF((x-mean-shift)/sd)
	}
	frr := func(x float64) float64 { return below(x, p.gap, math.Hypot(ownerSD, attemptSD), -outlierShift) }
	sd := math.Sqrt(targetSD*targetSD + impostorSD*impostorSD + pairSD*pairSD + attemptSD*attemptSD)
	low, high := -10.0, 10.0
	for range 60 {
		if middle := (low + high) / 2; frr(middle) < 1-below(middle, 0, sd, outlierShift) {
			low = middle
		} else {
			high = middle
		}
	}
	return frr(low)
}

// study is evidence that makes its scores on demand.
type study struct {
	population
	seed    uint64
	outline scorecards.Outline
}

func (p population) study(seed uint64) *study {
	s := &study{p, seed, scorecards.Outline{
		Dataset: scorecards.Dataset{Fingerprint: "simulated", Subjects: p.subjects}, Seed: seed, Trials: map[string]int{},
		Protocols: []protocols.Identity{{Name: protocols.SameKeyboard, Version: 1}},
	}}
	for subject := range p.subjects {
		s.outline.Subjects = append(s.outline.Subjects, strconv.Itoa(subject))
	}
	for method := range p.methods {
		s.outline.Entrants = append(s.outline.Entrants, scorecards.Entrant{Method: scorecards.Method{Label: fmt.Sprint("m", method)}})
	}
	for keyboard := range p.keyboards {
		name := strconv.Itoa(keyboard)
		s.outline.Results = append(s.outline.Results, protocols.Planned{Protocol: protocols.SameKeyboard, EnrollKeyboard: name, ProbeKeyboard: name, Set: name, Thresholds: name})
		s.outline.Trials[name] = s.set(keyboard).Len()
	}
	return s
}

// set leaves the first two subjects off the second keyboard, so that the keyboards' subjects differ.
func (s *study) set(keyboard int) *trials.Set {
	set := &trials.Set{}
	first := int32(2 * keyboard)
	for claimed := first; claimed < int32(s.subjects); claimed++ {
		set.Claimed = append(set.Claimed, claimed)
		for typist := first + claimed%2; typist < int32(s.subjects); typist += 2 {
			set.Streams = append(set.Streams, trials.Stream{Claimed: claimed, Typist: typist, Count: int32(s.attempts)})
		}
	}
	return set
}

func (s *study) Outline() *scorecards.Outline    { return &s.outline }
func (s *study) Probes() ([]trials.Probe, error) { return nil, nil }
func (s *study) Audit(int) (scorecards.Audit, error) {
	return scorecards.Audit{Status: scorecards.AuditNotRun}, nil
}

// Outcome gives each subject traits that last across keyboards, and of which the methods share half the variance.
func (s *study) Outcome(method int, name string) (*scorecards.Outcome, error) {
	keyboard, err := strconv.Atoi(name)
	stream := func(n int) *rand.Rand {
		return rand.New(rand.NewChaCha8([32]byte([]byte(fmt.Sprintf("%16d%16d", s.seed, n)))))
	}
	shared, own, noise := stream(0), stream(1+method), stream(1000*(1+keyboard)+method)
	trait := func() float64 { return (shared.NormFloat64() + own.NormFloat64()) / math.Sqrt2 }
	outlier := func() float64 {
		if distuv.UnitNormal.CDF(trait()) < s.outliers {
			return outlierShift
		}
		return 0
	}
	luck := 0.0
	if method >= s.fixed {
		luck = s.seedSD * stream(1_000_000*int(1+s.outline.Seed%1000)+method).NormFloat64()
	}
	owner, target, impostor := make([]float64, s.subjects), make([]float64, s.subjects), make([]float64, s.subjects)
	for i := range s.subjects {
		owner[i], target[i], impostor[i] = s.gap+luck+ownerSD*trait()-outlier(), targetSD*trait(), impostorSD*trait()+outlier()
		if method == 0 {
			owner[i] += s.edge
		}
	}
	scored := &trials.Scored{Set: *s.set(keyboard), Scores: make([]float64, 0, s.outline.Trials[name])}
	for _, pair := range scored.Streams {
		mean := owner[pair.Claimed]
		if !pair.Genuine() {
			mean = target[pair.Claimed] + impostor[pair.Typist] + pairSD*noise.NormFloat64()
		}
		for range pair.Count {
			scored.Scores = append(scored.Scores, mean+attemptSD*noise.NormFloat64())
		}
	}
	return &scorecards.Outcome{Scored: scored}, err
}

func finish(t testing.TB, name string, evidence scorecards.Evidence) compare.Run {
	t.Helper()
	card, err := scorecards.Compute(t.Context(), evidence)
	if err != nil {
		t.Fatal(err)
	}
	return compare.Run{Name: name, Card: card, Evidence: evidence}
}

func compared(t testing.TB, runs ...compare.Run) *compare.Comparison {
	t.Helper()
	c, err := compare.Compare(t.Context(), runs, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}
