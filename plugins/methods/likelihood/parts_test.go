package likelihood

import (
	"math"
	"math/rand/v2"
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

func TestFitStudent(t *testing.T) {
	constant := fitStudent([]float64{7, 7, 7, 7, 7, 7}, ones(6), 2)
	tryout.Near(t, []float64{constant.center, constant.spread}, []float64{7, math.Sqrt2}, 1e-12)
	if b := fitStudent([]float64{6, 8, 6, 8, 6, 8, 6, 8, 1e6}, ones(9), 1); math.Abs(b.center-7) > 0.1 || b.spread > 1.5 {
		t.Errorf("one outlier moved the fit to %v", b)
	}
}

func TestDensityIntegratesToOne(t *testing.T) {
	d, err := newDensity([]student{{3, 0.5}, {-1, 1}}, mat.NewSymDense(2, []float64{1, 0.8, 0.8, 1}))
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
	marginals := fitStudents(others, ones(len(others)), columns.Each(others, columns.SD))
	c, err := newContrast(others, marginals, ownSpreads(marginals), identity(4))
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
	text := newTextPopulation(settings{keyNames: make([]string, 100), measures: []measure{{kind: flight}}}, func(measure) student { return student{} })
	var passages []passage
	for i := range 400 {
		first := uint16(i % 2)
		passages = append(passages, passage{digraphs: []int32{text.vocabulary.number(first, uint16(2+i/2%20))}, weights: ones(1), residuals: [][]float64{{1 - 2*float64(first)}}})
	}
	person := text.learnProfile([][]passage{passages}, personShrinkage)
	predict := func(first, second uint16) student {
		p := person.predict(text.vocabulary.digraphs[text.vocabulary.number(first, second)])
		return student{float64(p.center[0]), math.Pow(float64(p.height[0]), -4)}
	}
	tryout.Near(t, []float64{predict(0, 99).center, predict(1, 99).center, predict(98, 99).center}, []float64{1, -1, 0}, 0.15)
	if seen, unseen := predict(0, 2), predict(0, 99); !(seen.spread < unseen.spread) {
		t.Errorf("a pair that was typed has the spread %v, and a new one %v", seen.spread, unseen.spread)
	}
}

func TestVectorInstructionsGiveThePortableBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func() (l lanes) {
		for m := range l {
			l[m] = float32(rng.ExpFloat64())
		}
		return l
	}
	var observations []observation
	var predictions []prediction
	var places []int32
	for n := range int32(60) {
		observations, predictions = append(observations, observation{random(), random(), random()}), append(predictions, prediction{random(), random()})
		places = append(places, rng.Int32N(n+1))
		var got, want workspace
		shift, width := random(), random()
		sumMoments(&got.moments, observations, predictions, places)
		sumMomentsPortable(&want.moments, observations, predictions, places)
		sumPowers(&got.powers, &shift, &width, observations, predictions, places)
		sumPowersPortable(&want.powers, &shift, &width, observations, predictions, places)
		if got.moments != want.moments || got.powers != want.powers {
			t.Fatalf("%d observations: got %v, want %v", n+1, got, want)
		}
	}
}

func TestMovements(t *testing.T) {
	for keys, want := range map[[2]string]int32{
		{"l", "l"}: sameKey, {"e", "d"}: sameFinger, {"a", "t"}: sameHand, {"o", "n"}: sameHand + 1, {"t", "h"}: otherHand, {"h", "e"}: otherHand + 1,
		{"space", "a"}: fromSpace, {"y", "space"}: toSpace + 1, {"backspace", "backspace"}: sameOtherKey, {"shift", "a"}: otherKeys, {"é", "a"}: otherKeys,
	} {
		if got := movementOf(keys[0], keys[1]); got != want {
			t.Errorf("%v is movement %d, want %d", keys, got, want)
		}
	}
}

func TestAForecastKeepsWhatLasts(t *testing.T) {
	// Half of each typist's level lasts, and none of their pattern.
	var early, late [][]float64
	for _, level := range []float64{-2, 2} {
		for _, pattern := range []float64{-1, 1} {
			early, late = append(early, []float64{5 + level + pattern, 5 + level - pattern}), append(late, []float64{3 + level/2, 4 + level/2})
		}
	}
	blocks, spreads := []block{{to: 2}}, []float64{0.1, 0.1}
	tryout.Near(t, learnForecast(blocks, early, late, spreads).centers([]float64{9, 5}), []float64{4, 5}, 1e-3)
	tryout.Near(t, learnForecast(blocks, early, early, spreads).centers([]float64{9, 5}), []float64{9, 5}, 1e-12)

	// A rhythm that the early attempts do not foretell widens the gaps.
	blocks[0].kind, late = flight, [][]float64{{1, -1}, {-1, 1}}
	tryout.Near(t, learnForecast(blocks, [][]float64{{0, 0}, {0, 0}}, late, spreads).doubts, []float64{doubtShare, doubtShare}, 1e-12)
}
