package likelihood

import (
	"math"
	"testing"

	"github.com/keybench/keybench/plugins/methods/internal/tryout"
)

func TestTraits(t *testing.T) {
	blocks := []block{{measure{kind: hold}, 0, 4}, {measure{kind: pressToPress}, 4, 7}, {measure{kind: flight}, 7, 10}}
	row := []float64{1, 2, 1, 2, 4, 1, 4, 3, -1, 3}
	raw := func(blocks []block) []float64 {
		return newTraitMeter(blocks, make([]float64, len(row)), [][]float64{row}).raw([][]float64{row})[0]
	}
	want := traits{firmness: 1.5 + 3*holdsPerGap, roughness: math.Log(0.75 + leastRoughness), hesitation: 1.5, unevenness: 4.0 / 3, separation: -1}
	tryout.Near(t, raw(blocks), want[:], 1e-12)
	// Holds are left out where a logger gave them all one length.
	want[firmness], want[roughness] = 3*holdsPerGap, 0
	tryout.Near(t, raw(blocks[1:]), want[:], 1e-12)
}

func TestChangedConditionsForgiveAShiftThatAllGapsShare(t *testing.T) {
	blocks, marginals := []block{{measure{kind: pressToPress}, 0, 4}}, []student{{0, 1}, {0, 1}, {0, 1}, {0, 1}}
	c, err := newChangedConditions(blocks, marginals, identity(4))
	if err != nil {
		t.Fatal(err)
	}
	score, err := c.enroll(marginals, identity(4), traits{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	if shared, mixed := score(&passwordProbe{row: []float64{3, 3, 3, 3}}, 0), score(&passwordProbe{row: []float64{2, -2, 2, -2}}, 0); !(shared > mixed) {
		t.Errorf("a shared shift scores %v, and smaller changes both ways %v", shared, mixed)
	}
}
