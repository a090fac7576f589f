package likelihood

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
)

func TestRecency(t *testing.T) {
	// 1/4, 1/2 and 1 have the sum 7/4 and the sum of squares 21/16.
	tryout.Near(t, recency(3, 1), []float64{1.0 / 3, 2.0 / 3, 4.0 / 3}, 1e-12)
}

func TestFitBell(t *testing.T) {
	constant := fitBell([]float64{7, 7, 7, 7, 7, 7}, ones(6), 2)
	tryout.Near(t, []float64{constant.center, constant.spread}, []float64{7, math.Sqrt2}, 1e-12)
	if b := fitBell([]float64{6, 8, 6, 8, 6, 8, 6, 8, 1e6}, ones(9), 1); math.Abs(b.center-7) > 0.1 || b.spread > 1.5 {
		t.Errorf("one outlier moved the bell to %v", b)
	}
}

func TestDensityIntegratesToOne(t *testing.T) {
	d, err := newDensity([]bell{{3, 0.5}, {-1, 1}}, mat.NewSymDense(2, []float64{1, 0.8, 0.8, 1}))
	if err != nil {
		t.Fatal(err)
	}
	const step = 0.1
	total := 0.0
	for x := -15.0; x < 20; x += step {
		for y := -30.0; y < 30; y += step {
			total += math.Exp(d.logAt([]float64{x, y})) * step * step
		}
	}
	tryout.Near(t, []float64{total}, []float64{1}, 1e-4)
}

func TestLogSumDoesNotOverflow(t *testing.T) {
	sum := newLogSum()
	for range 1000 {
		sum = sum.plus(1e30)
	}
	tryout.Near(t, []float64{sum.total()}, []float64{30_000 * math.Ln10}, 1e-8)
}

func TestPracticeIsRemoved(t *testing.T) {
	typists := make([][][]float64, 30)
	for level := range typists {
		for i := range 20 {
			typists[level] = append(typists[level], []float64{float64(level) + math.Log(21/float64(i+2)), 0.3})
		}
	}
	novice := typists[4][:3]
	learnPractice(typists).remove(novice)
	tryout.Near(t, slices.Concat(novice...), []float64{4, 0.3, 4, 0.3, 4, 0.3}, 0.01)
}

func TestContrastSolvesTheWholeRegression(t *testing.T) {
	own, others, probe := tryout.Typists(1, 1, 6, 4), tryout.Typists(2, 5, 40, 4), tryout.Typists(1, 1, 7, 4)[6]
	bells := fitBells(others, ones(len(others)), columns.Each(others, columns.SD))
	c, err := newContrast(others, bells, ownSpreads(bells), identity(4))
	if err != nil {
		t.Fatal(err)
	}
	resemblance, err := c.enroll(own)
	if err != nil {
		t.Fatal(err)
	}

	points := c.points(slices.Concat(own, others, [][]float64{probe}))
	n := len(points) - 1
	k := mat.NewDense(n+1, n+1, nil)
	k.Apply(func(i, j int, _ float64) float64 { return math.Exp(-c.rate * floats.Distance(points[i], points[j], 1)) }, k)
	for i := range n {
		k.Set(i, i, 1+ridge)
	}
	var weights mat.VecDense
	if err := weights.SolveVec(k.Slice(0, n, 0, n), mat.NewVecDense(n, append(ones(len(own)), make([]float64, len(others))...))); err != nil {
		t.Fatal(err)
	}
	want := floats.Dot(weights.RawVector().Data, k.RawRowView(n)[:n])
	tryout.Near(t, []float64{resemblance(c.locate(probe))}, []float64{want}, 1e-9)
}

func TestAnUnseenPairFallsBackOnItsKeys(t *testing.T) {
	// Gaps that start at key 0 are slow, and those that start at key 1 are quick.
	var passages []passage
	words := vocabulary{}
	for i := range 400 {
		first := uint16(i % 2)
		passages = append(passages, passage{words.contexts([]uint16{first, uint16(2 + i/2%20)}), [][]float64{{1 - 2*float64(first)}}})
	}
	h := learnHabits(passages, []measure{{gaps: 1}})
	residual := func(first, second uint16, value float64) float64 {
		values := []float64{value}
		h.effects[0].standardize(values, values, h.locate(nil, words.contexts([]uint16{first, second})))
		return values[0]
	}
	tryout.Near(t, []float64{residual(0, 99, 1), residual(1, 99, -1), residual(98, 99, 0)}, []float64{0, 0, 0}, 0.7)
	if wrong := residual(0, 99, -1); wrong > -5 {
		t.Errorf("a quick gap after key 0 is only %v spreads out", wrong)
	}
}

func TestMemoStaysWithinItsLimit(t *testing.T) {
	m, worked := memo[byte]{}, 0
	for i := range byte(20) {
		got := m.get(digest{uint64(i / 2)}, 3, func() byte { worked++; return i / 2 })
		if got != i/2 || len(m) > 3 {
			t.Fatalf("got %d for %d, from %d entries", got, i/2, len(m))
		}
	}
	if worked != 10 {
		t.Errorf("worked %d times on 10 probes", worked)
	}
}
