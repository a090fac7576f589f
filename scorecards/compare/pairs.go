package compare

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// Pair is two ranked methods, of which A is not behind B.
type Pair struct {
	A string `json:"a"`
	B string `json:"b"`
	Difference
}

// BoardPairs are the Pairs as a board has them.
func (c *Comparison) BoardPairs() []BoardPair {
	pairs := []BoardPair{}
	for _, p := range c.Pairs {
		pairs = append(pairs, BoardPair{p.A, p.B, p.Difference})
	}
	return pairs
}

// entry is one method under all its seeds.
type entry struct {
	name    string
	samples []*Sample
}

// results has the mean EER of each case, and the worst that any seed met.
func (e entry) results() []scorecards.Result {
	results := slices.Clone(e.samples[0].Results)
	for i := range results {
		r := &results[i]
		var eers []float64
		for _, s := range e.samples {
			own := s.Results[i]
			if eers = append(eers, own.EER.Float()); own.Status != scorecards.OK {
				r.Status, r.Reason = own.Status, own.Reason
			}
			if own.Audit != scorecards.AuditPassed && r.Audit != scorecards.AuditFailed {
				r.Audit, r.AuditReason = own.Audit, own.AuditReason
			}
		}
		r.Method, r.EER = e.name, scorecards.Of(stat.Mean(eers, nil))
	}
	return results
}

func (e entry) standing(place scorecards.Place) Standing {
	first := e.samples[0]
	s := Standing{Place: place, Run: first.Run, Label: first.Method.Label, Interval: first.Interval}
	var eers []float64
	for _, sample := range e.samples {
		s.Runs, s.Seeds, eers = append(s.Runs, sample.Run), append(s.Seeds, sample.Seed), append(eers, sample.EER.Float())
	}
	if !place.EER.Defined() {
		s.Interval = nil
		return s
	}
	if s.estimate = overSeeds(e.samples); len(eers) > 1 {
		s.SD, s.Interval = scorecards.Of(stat.StdDev(eers, nil)), s.estimate.interval()
	} else if first.Deterministic {
		s.SD = scorecards.Of(0)
	}
	return s
}

// conclude ranks the entries, given a scorecard with no method yet.
func conclude(merged *scorecards.Scorecard, entries []entry) *Comparison {
	for _, e := range entries {
		method := e.samples[0].Method
		method.Label = e.name
		merged.Methods, merged.Results = append(merged.Methods, method), append(merged.Results, e.results()...)
	}
	merged.Ranking = merged.Rank()
	c := &Comparison{
		Schema: scorecards.Schema, Dataset: merged.Dataset, Custom: merged.Custom, Seed: merged.Seed,
		Protocol: merged.Ranking.Protocol, Cases: merged.RankedCases(merged.Ranking.Protocol),
		Pairs: []Pair{}, Notes: append([]string{}, render.Notes(merged)...), merged: merged,
	}
	var ranked []Standing
	for _, place := range merged.Ranking.Methods {
		e := entries[slices.IndexFunc(entries, func(e entry) bool { return e.name == place.Method })]
		standing := e.standing(place)
		c.Methods, c.NoIntervals = append(c.Methods, standing), cmp.Or(c.NoIntervals, e.samples[0].NoInterval)
		if place.Rank > 0 {
			ranked = append(ranked, standing)
		}
	}
	c.SeedNotes = seedNotes(c.Methods, entries)
	c.Notes = append(c.Notes, c.SeedNotes...)
	for i, a := range ranked {
		for _, b := range ranked[i+1:] {
			c.Pairs = append(c.Pairs, Pair{a.Method, b.Method, newDifference(b.EER.Float()-a.EER.Float(), a.estimate, b.estimate, len(ranked))})
		}
	}
	c.Findings = c.findings(ranked)
	return c
}

// seedNotes say where an EER is not of the usual kind, and where it should be a mean over seeds.
func seedNotes(standings []Standing, entries []entry) (notes []string) {
	var single, double []string
	for _, e := range entries {
		s := standings[slices.IndexFunc(standings, func(s Standing) bool { return s.Method == e.name })]
		switch first := e.samples[0]; {
		case !s.EER.Defined():
		case first.Pooled:
			notes = append(notes, e.name+": the run is of schema 1, whose EER pools the two folds' models.")
		case len(e.samples) == 1 && !first.Deterministic && !first.Method.SelfReported:
			single = append(single, e.name)
		case len(e.samples) == 2 && s.SD.Float() > 0:
			double = append(double, e.name)
		}
	}
	if len(single) > 0 {
		notes = append(notes, fmt.Sprintf("With only one seed, no interval covers the random numbers of %s: run more seeds.", anyOf(single)))
	}
	if len(double) > 0 {
		notes = append(notes, fmt.Sprintf("Two seeds say little of how far %s can vary, so the intervals are wide: run three or more.", anyOf(double)))
	}
	return notes
}
