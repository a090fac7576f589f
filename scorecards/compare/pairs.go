package compare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// falseAlarms is the chance that any interval of a comparison misses its true difference.
const falseAlarms = 0.05

// Pair is two ranked methods, of which A is not behind B.
type Pair struct {
	A string `json:"a"`
	B string `json:"b"`
	// Difference is B's EER less A's.
	Difference float64 `json:"difference"`
	// Interval is widened, after Bonferroni, so that those of all pairs hold together with 95 % confidence.
	Interval *[2]float64 `json:"interval"`
	// Separated says that the interval lies above zero.
	Separated bool `json:"separated"`
}

func conclude(merged *scorecards.Scorecard, entries map[string]*entry) *Comparison {
	c := &Comparison{
		Schema: scorecards.Schema, Dataset: merged.Dataset, Custom: merged.Custom, Seed: merged.Seed,
		Protocol: merged.Ranking.Protocol, Cases: merged.RankedCases(merged.Ranking.Protocol),
		Pairs: []Pair{}, Notes: append([]string{}, render.Notes(merged)...), merged: merged,
	}
	for _, place := range merged.Ranking.Methods {
		if e := entries[place.Method]; e.run.Card.Schema == 1 && e.entrant().NeedsBackground {
			c.Notes = append(c.Notes, e.name+": the run is of schema 1, whose EER pools the two folds' models.")
		}
	}
	var ranked []Standing
	for _, place := range merged.Ranking.Methods {
		e := entries[place.Method]
		standing := Standing{place, e.run.Name, e.entrant().Label, e.interval(place.EER)}
		c.Methods, c.NoIntervals = append(c.Methods, standing), cmp.Or(c.NoIntervals, e.noInterval)
		if place.Rank > 0 {
			ranked = append(ranked, standing)
		}
	}
	chance := falseAlarms / float64(len(ranked)*(len(ranked)-1)/2)
	for i, a := range ranked {
		for _, b := range ranked[i+1:] {
			pair := Pair{A: a.Method, B: b.Method, Difference: b.EER.Float() - a.EER.Float()}
			if a.Interval != nil && b.Interval != nil {
				reach := pairedReach(entries[a.Method], entries[b.Method], chance)
				if b.EER.Float() == 0 {
					reach = b.Interval[1] // no draw of flawless trials shows how either fails
				}
				pair.Interval = bounds(max(-1, pair.Difference-reach), min(1, pair.Difference+reach), !math.IsNaN(reach))
				pair.Separated = pair.Difference-reach > scorecards.Noise
			}
			c.Pairs = append(c.Pairs, pair)
		}
	}
	c.Findings = c.findings(ranked)
	return c
}

// pairedReach is half the width of the t interval on the differences within each draw.
func pairedReach(a, b *entry, chance float64) float64 {
	drawn := b.mean()
	floats.Sub(drawn.EERs, a.mean().EERs)
	return drawn.Quantile(chance) * stat.StdDev(slices.DeleteFunc(drawn.EERs, math.IsNaN), nil)
}
