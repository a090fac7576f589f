//go:build slow

package compare_test

import (
	"slices"
	"testing"

	"github.com/keybench/keybench/scorecards/compare"
)

// simulate returns the share of intervals that hold the true EER, and of studies that separate any pair.
func (p population) simulate(t *testing.T, studies int) (covered, separated float64) {
	truth := p.trueEER()
	for seed := range uint64(studies) {
		c := compared(t, finish(t, "study", p.study(seed)))
		for _, m := range c.Methods {
			if m.Interval[0] <= truth && truth <= m.Interval[1] {
				covered++
			}
		}
		if slices.ContainsFunc(c.Pairs, func(pair compare.Pair) bool { return pair.Separated }) {
			separated++
		}
	}
	return covered / float64(studies*p.methods), separated / float64(studies)
}

func TestSimulation(t *testing.T) {
	scenarios := []population{
		{subjects: 50, methods: 2, keyboards: 1, attempts: 10, gap: 2.4},
		{subjects: 50, methods: 3, keyboards: 2, attempts: 5, gap: 2.4},
		{subjects: 50, methods: 2, keyboards: 1, attempts: 20, gap: 3.8},
		{subjects: 50, methods: 2, keyboards: 1, attempts: 10, gap: 3.4, outliers: 0.1},
		{subjects: 50, methods: 5, keyboards: 1, attempts: 10, gap: 2.4},
		{subjects: 12, methods: 2, keyboards: 1, attempts: 20, gap: 2.4},
	}
	sizes := slices.Repeat([]int{*studies}, len(scenarios))
	if *studies == 0 {
		sizes = []int{800, 100}
	}
	for i, n := range sizes {
		p := scenarios[i]
		covered, separated := p.simulate(t, n)
		t.Logf("%+v: true EER %.2f%%, covered %.1f%%, separated %.1f%%", p, 100*p.trueEER(), 100*covered, 100*separated)
		if covered < 0.92 || covered > 0.99 || separated > 0.07 {
			t.Errorf("%+v: want 92-99%% covered and at most 7%% separated", p)
		}
	}
}

func TestSimulationFindsARealDifference(t *testing.T) {
	p := population{subjects: 50, methods: 2, keyboards: 1, attempts: 10, gap: 2.4, edge: 0.5}
	better := p
	better.gap += p.edge
	_, separated := p.simulate(t, max(30, *studies))
	t.Logf("true EERs %.2f%% and %.2f%%: separated %.1f%%", 100*better.trueEER(), 100*p.trueEER(), 100*separated)
	if separated < 0.7 {
		t.Error("want at least 70% separated")
	}
}
