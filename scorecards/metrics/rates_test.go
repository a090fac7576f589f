package metrics_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

var populations = flag.Int("populations", 0, "simulate this many populations in every scenario, instead of a few hundred in the first")

func TestThresholdAtFARIsTheLowestCandidateWithinIt(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func() (scores []float64) {
		for range 1 + rng.IntN(20) {
			scores = append(scores, []float64{math.NaN(), 1, 2, 3, 5, 8, 9}[rng.IntN(7)])
		}
		return scores
	}
	for range 2000 {
		genuine, impostor, percent := append(draw(), 4), draw(), 5*rng.IntN(20)
		distinct := slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(slices.Concat(genuine, impostor))), math.IsNaN))
		want := math.Inf(1)
		for i, score := range slices.Backward(distinct) {
			accepted := len(slices.DeleteFunc(slices.Clone(impostor), func(x float64) bool { return !(x >= score) }))
			if 100*accepted <= percent*len(impostor) {
				want = (score + distinct[max(0, i-1)]) / 2
			}
		}
		if got := metrics.NewCurve(genuine, impostor).ThresholdAtFAR(float64(percent) / 100); got != want {
			t.Fatalf("%v against %v at %d%%: got %v, want %v", genuine, impostor, percent, got, want)
		}
	}
	if got := metrics.NewCurve([]float64{1}, nil).ThresholdAtFAR(0.01); !math.IsNaN(got) {
		t.Errorf("without impostors: %v", got)
	}
}

func TestFairnessByHand(t *testing.T) {
	t.Parallel()
	nan := math.NaN()
	for _, c := range []struct {
		far, frr []float64
		want     [3]float64
	}{
		{[]float64{0.01, 0.02, 0.03}, []float64{0.1, 0.1, 0.4}, [3]float64{0.84, math.Sqrt(12), (1.0/3 + 0.5) / 2}},
		{[]float64{0.01, 0.01}, []float64{0.2, 0.2}, [3]float64{1, 1, 0}},
		{[]float64{0, 0.02}, []float64{0.2, 0.2}, [3]float64{0.99, nan, 0.5}},
		{[]float64{0, 0}, []float64{0.1, 0.3}, [3]float64{0.9, nan, nan}},
		{[]float64{0.01, 0.02}, []float64{0.1, nan}, [3]float64{nan, nan, nan}},
		{[]float64{0.01}, []float64{0.1}, [3]float64{nan, nan, nan}},
	} {
		f := metrics.FairnessOf(c.far, c.frr)
		for i, got := range []float64{f.FDR, f.IR, f.GARBE} {
			if math.IsNaN(got) != math.IsNaN(c.want[i]) || math.Abs(got-c.want[i]) > 1e-12 {
				t.Errorf("%v, %v: got %+v, want %v", c.far, c.frr, f, c.want)
			}
		}
	}
}

// The SDs of a simulated score's parts.
const ownerSD, targetSD, typistSD, pairSD, attemptSD = 0.6, 0.35, 0.35, 0.3, 0.7

// simulated has genuine scores about gap, and impostors' about 0.
type simulated struct {
	subjects, attempts, models int
	gap, far                   float64
}

func (p simulated) draw(rng *rand.Rand) *trials.Scored {
	asTypist := make([]float64, p.subjects)
	for i := range asTypist {
		asTypist[i] = typistSD * rng.NormFloat64()
	}
	scored := &trials.Scored{}
	for claimed := range p.subjects {
		asTarget := targetSD * rng.NormFloat64()
		for step := range min(51, p.subjects/2) {
			typist := (claimed + 2*step) % p.subjects
			mean := asTarget + asTypist[typist] + pairSD*rng.NormFloat64()
			if step == 0 {
				mean = p.gap + ownerSD*rng.NormFloat64()
			}
			scored.Streams = append(scored.Streams, trials.Stream{Claimed: int32(claimed), Typist: int32(typist), Count: int32(p.attempts)})
			for range p.attempts {
				scored.Scores = append(scored.Scores, mean+attemptSD*rng.NormFloat64())
			}
		}
	}
	return scored
}

// truth is what a threshold gives on everyone who is not in the data.
func (p simulated) truth(threshold float64) [2]float64 {
	impostorSD := math.Sqrt(targetSD*targetSD + typistSD*typistSD + pairSD*pairSD + attemptSD*attemptSD)
	return [2]float64{distuv.UnitNormal.Survival(threshold / impostorSD), distuv.UnitNormal.CDF((threshold - p.gap) / math.Hypot(ownerSD, attemptSD))}
}

// The intervals hold the thresholds fixed, and must cover what the shipped one gives on new people.
func TestIntervalsCoverWhatTheShippedThresholdGives(t *testing.T) {
	t.Parallel()
	scenarios, count := []simulated{
		{20, 40, 2, 3, 0.01}, {20, 40, 1, 3, 0.01}, {50, 10, 1, 3, 0.01}, {50, 10, 2, 3, 0.01},
		{50, 40, 1, 4, 0.001}, {50, 40, 2, 4, 0.001}, {200, 5, 1, 3.5, 0.01},
	}, *populations
	if count == 0 {
		scenarios, count = scenarios[:1], 300
	}
	for _, p := range scenarios {
		rng, covered, falseGaps := rand.New(rand.NewPCG(3, 4)), [2]int{}, 0
		for range count {
			sorted := metrics.Sort(p.draw(rng), p.models)
			pairs := metrics.Pairs(sorted.Scored, sorted.Thresholds(func(c metrics.Curve) float64 { return c.ThresholdAtFAR(p.far) }))
			groupOf := make([]int, p.subjects)
			rates := metrics.RatesByGroup(pairs, groupOf, 1)[0]
			var shipped trials.Thresholds
			for _, model := range sorted.Models {
				shipped = append(shipped, model.ThresholdAtFAR(p.far))
			}
			inHindsight := metrics.RatesByGroup(metrics.Pairs(sorted.Scored, shipped), groupOf, 1)[0]
			for i, rate := range [][2]metrics.Rate{{rates.FAR, inHindsight.FAR}, {rates.FRR, inHindsight.FRR}} {
				truth := sorted.Mean(func(c metrics.Curve) float64 { return p.truth(c.ThresholdAtFAR(p.far))[i] })
				if low, high, ok := rate[0].ShippedInterval(rate[1], 0.05); ok && low <= truth && truth <= high {
					covered[i]++
				}
			}
			for i, subject := range rng.Perm(p.subjects) {
				groupOf[subject] = i % 2
			}
			groups := metrics.RatesByGroup(pairs, groupOf, 2)
			far, _ := metrics.ClearestGap([]metrics.Rate{groups[0].FAR, groups[1].FAR}, 0.025)
			if frr, _ := metrics.ClearestGap([]metrics.Rate{groups[0].FRR, groups[1].FRR}, 0.025); far.Clear() || frr.Clear() {
				falseGaps++
			}
		}
		far, frr, gaps := metrics.Ratio(covered[0], count), metrics.Ratio(covered[1], count), metrics.Ratio(falseGaps, count)
		if t.Logf("%+v: FAR covered %.3f, FRR %.3f; random groups differ %.3f", p, far, frr, gaps); min(far, frr) < 0.94 || frr > 0.995 || gaps > 0.07 {
			t.Fail()
		}
	}
}

func TestIntervalsNeedSubjectsAndAllowForUnseenErrors(t *testing.T) {
	t.Parallel()
	rates := func(subjects int) metrics.Rates {
		scored := simulated{subjects: subjects, attempts: 3, gap: 100}.draw(rand.New(rand.NewPCG(5, 6)))
		return metrics.RatesByGroup(metrics.Pairs(scored, trials.Thresholds{50, 50}), make([]int, subjects), 1)[0]
	}
	if _, _, ok := rates(8).FRR.Interval(0.05); ok {
		t.Error("8 subjects gave an interval")
	}
	// No failure among 10 subjects has Clopper and Pearson's bound of 30.85 %.
	if low, high, ok := rates(10).FRR.Interval(0.05); !ok || low != 0 || math.Abs(high-0.3085) > 1e-4 {
		t.Errorf("got %v to %v", low, high)
	}
}
