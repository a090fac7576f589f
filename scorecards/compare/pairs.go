package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/render"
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

func (c *Comparison) findings(ranked []Standing) []string {
	switch {
	case c.NoIntervals != "":
		return []string{fmt.Sprintf("There are no intervals, and the order may be chance: %s.", c.NoIntervals)}
	case len(ranked) < 2:
		return []string{"Fewer than two methods are ranked, so there is no difference to test."}
	}
	var findings []string
	for i, standing := range ranked {
		var level []string
		for _, pair := range c.Pairs {
			if pair.A == standing.Method && !pair.Separated {
				level = append(level, pair.B)
			}
		}
		if len(level) > 0 {
			findings = append(findings, fmt.Sprintf("The data cannot separate %s from %s.", standing.Method, anyOf(level)))
		} else if i == 0 {
			findings = append(findings, standing.Method+" has a lower EER than every other ranked method.")
		}
	}
	switch separated := len(slices.DeleteFunc(slices.Clone(c.Pairs), func(p Pair) bool { return !p.Separated })); {
	case separated == len(c.Pairs):
		findings = append(findings, "The data separates every pair.")
	case separated > 0:
		findings = append(findings, "It separates all remaining pairs.")
	}
	return findings
}

// anyOf lists names as in "a, b or c".
func anyOf(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
