package likelihood

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/tryout"
	"github.com/keybench/keybench/plugins/sdk"
)

func TestAHistogramSharesAPointAmongTheKnotsAroundIt(t *testing.T) {
	const step = 2 * knotReach / (knots - 1)
	got, want := make([]float64, knots*knots), make([]float64, knots*knots)
	addHistogram(got, []float64{-knotReach + step/4, 100}, []float64{-knotReach + 1.5*step, -100}, []float64{8, 0.5})
	want[1], want[2], want[knots+1], want[knots+2], want[(knots-1)*knots] = 3, 3, 1, 1, 0.5
	tryout.Near(t, got, want, 1e-12)
}

func TestASummaryHeedsHabitsAndNotWhatWasWritten(t *testing.T) {
	s := settings{keyNames: []string{"a", "b", "1", "shift", "caps_lock"}, measures: textMeasures(nil)}
	summary := func(keys ...uint16) []float64 {
		// With even timing, only the keys can set two summaries apart.
		attempts := []sdk.Attempt{{Keys: keys, Press: []int64{0, 2e5, 4e5}, Release: []int64{1e5, 3e5, 5e5}}}
		text := assumeText(s, attempts)
		return newSummarizer(s.measures, text.vocabulary, nil).summarize(text.read(attempts)[0])
	}
	tryout.Near(t, summary(3, 0, 1), summary(3, 2, 0), 0)
	if slices.Equal(summary(3, 0, 1), summary(4, 0, 1)) {
		t.Error("Shift and Caps Lock give the same summary")
	}
}

func TestADiscriminantIgnoresWhatVariesWithinAPerson(t *testing.T) {
	// A person is a point in the first two columns. Far larger noise moves the second and the third together.
	rng, typists := rand.New(rand.NewPCG(1, 2)), make([][][]float64, 30)
	for i := range typists {
		x, y := rng.NormFloat64(), rng.NormFloat64()
		for range 1000 {
			noise := 3 * rng.NormFloat64()
			typists[i] = append(typists[i], []float64{x + rng.NormFloat64()/3, y + noise, noise})
		}
	}
	d, err := learnDiscriminant(typists)
	if err != nil {
		t.Fatal(err)
	}
	point := func(offset ...float64) []float64 { return d.project(floats.AddTo(offset, offset, d.origin)) }
	own := point(1, 1, 0)
	tryout.Near(t, []float64{floats.Dot(own, point(1, -2, -3)), floats.Dot(own, point(-1, 2, 3))}, []float64{1, -1}, 0.02)
}
