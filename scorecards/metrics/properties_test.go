package metrics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

// plain follows the definitions word for word, however slow that is.
type plain struct{ genuine, impostor []float64 }

func (p plain) distinct() []float64 {
	scores := slices.DeleteFunc(slices.Concat(p.genuine, p.impostor), math.IsNaN)
	slices.Sort(scores)
	return slices.Compact(scores)
}

func (p plain) errors(threshold float64) (falseAccepts, falseRejects int) {
	accepted := func(scores []float64) (n int) {
		for _, score := range scores {
			if score >= threshold {
				n++
			}
		}
		return n
	}
	return accepted(p.impostor), len(p.genuine) - accepted(p.genuine)
}

func (p plain) rates(threshold float64) (far, frr float64) {
	accepts, rejects := p.errors(threshold)
	return float64(accepts) / float64(len(p.impostor)), float64(rejects) / float64(len(p.genuine))
}

func (p plain) eer() float64 {
	lastFAR, lastFRR := 1.0, 0.0
	for _, threshold := range append(p.distinct(), math.Inf(1)) {
		far, frr := p.rates(threshold)
		if far <= frr {
			return lastFAR + (far-lastFAR)*(lastFAR-lastFRR)/(lastFAR-lastFRR+frr-far)
		}
		lastFAR, lastFRR = far, frr
	}
	return math.NaN()
}

func (p plain) threshold() float64 {
	best, least, scores := math.NaN(), math.MaxInt, p.distinct()
	for i, score := range scores {
		candidate := (scores[max(0, i-1)] + score) / 2
		accepts, rejects := p.errors(candidate)
		if gap := accepts*len(p.genuine) - rejects*len(p.impostor); max(gap, -gap) <= least {
			best, least = candidate, max(gap, -gap)
		}
	}
	return best
}

func (p plain) frrAtFAR(oneIn int) float64 {
	least := 1.0
	for _, threshold := range p.distinct() {
		if far, frr := p.rates(threshold); far <= 1/float64(oneIn) {
			least = min(least, frr)
		}
	}
	return least
}

func (p plain) auc() (share float64) {
	for _, g := range p.genuine {
		for _, i := range p.impostor {
			if g == i || math.IsNaN(g) && math.IsNaN(i) {
				share += 0.5
			} else if g > i || math.IsNaN(i) {
				share++
			}
		}
	}
	return share / float64(len(p.genuine)*len(p.impostor))
}

// drawScores gives many ties, and some failed trials.
func drawScores(t *rapid.T, most int) []float64 {
	reach := rapid.IntRange(1, 40).Draw(t, "reach")
	return rapid.SliceOfN(rapid.Map(rapid.IntRange(-reach, reach), func(n int) float64 {
		if n == reach {
			return failed
		}
		return float64(n)
	}), 1, most).Draw(t, "scores")
}

func TestCurveFollowsTheDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, oneIn := plain{drawScores(t, 60), drawScores(t, 60)}, rapid.IntRange(1, 20).Draw(t, "oneIn")
		c := curveOf(p.genuine, p.impostor)
		got, want := []float64{c.EER(), c.Threshold(), c.FRRAtFAR(oneIn), c.AUC()}, []float64{p.eer(), p.threshold(), p.frrAtFAR(oneIn), p.auc()}
		if !slices.EqualFunc(got, want, near) {
			t.Fatalf("EER, threshold, FRR at FAR and AUC are %v, want %v", got, want)
		}
	})
}

func TestEERIgnoresIncreasingTransforms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := plain{drawScores(t, 60), drawScores(t, 60)}
		from := p.distinct()
		to := rapid.SliceOfNDistinct(rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64), len(from), len(from), rapid.ID).Draw(t, "to")
		slices.Sort(to)
		transform := func(scores []float64) []float64 {
			scores = slices.Clone(scores)
			for i, score := range scores {
				if at := slices.Index(from, score); at >= 0 {
					scores[i] = to[at]
				}
			}
			return scores
		}
		before, after := curveOf(p.genuine, p.impostor), curveOf(transform(p.genuine), transform(p.impostor))
		if before.EER() != after.EER() || before.At(before.Threshold()) != after.At(after.Threshold()) {
			t.Fatalf("EER %v became %v, and %+v became %+v", before.EER(), after.EER(), before.At(before.Threshold()), after.At(after.Threshold()))
		}
	})
}

func TestRefusingTrialsNeverLowersFRR(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		genuine, impostor, threshold := drawScores(t, 30), drawScores(t, 30), rapid.Float64Range(-41, 41).Draw(t, "threshold")
		before := curveOf(genuine, impostor).At(threshold).FRR()
		for _, scores := range [][]float64{genuine, impostor} {
			for _, i := range rapid.SliceOf(rapid.IntRange(0, len(scores)-1)).Draw(t, "refused") {
				scores[i] = failed
			}
		}
		if after := curveOf(genuine, impostor).At(threshold).FRR(); !(after >= before) {
			t.Fatalf("FRR fell from %v to %v", before, after)
		}
	})
}

func TestRankSortsAnyFiniteScores(t *testing.T) {
	extremes := []float64{0, math.Copysign(0, -1), math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, -math.SmallestNonzeroFloat64, 1, -1}
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		kinds := rapid.SliceOfN(rapid.SampledFrom([]func() float64{
			rng.NormFloat64,
			func() float64 { return extremes[rng.IntN(len(extremes))] },
			func() float64 { return math.Ldexp(rng.Float64()-0.5, rng.IntN(2090)-1070) },
			func() float64 { return 1 + float64(rng.IntN(5000))/(1<<52) },
			func() float64 { return float64(rng.IntN(7) - 3) },
		}), 1, 3).Draw(t, "kinds")
		scores := make([]float64, 1+rng.IntN(1<<(1+rng.IntN(14))))
		for i := range scores {
			scores[i] = kinds[rng.IntN(len(kinds))]()
		}
		if !slices.Equal(curveOf(scores, nil).Genuine.Scores, slices.Sorted(slices.Values(scores))) {
			t.Fatalf("%d scores are not sorted", len(scores))
		}
	})
}

// Resampling walks from the plain crossing. Here each draw's trials are written out as often as they weigh.
func TestResamplesEqualExplicitlyWeightedTrials(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		subjects, seed := 2*rapid.Int32Range(5, 7).Draw(t, "pairs"), rapid.Uint64().Draw(t, "seed")
		s := &trials.Scored{}
		for claimed := range subjects {
			for step := range int32(3) {
				tried(s, claimed, (claimed+2*step)%subjects, drawScores(t, 4)...)
			}
		}
		r := sortOne(s)
		resampled, rng := r.Resample(seed), rand.New(rand.NewPCG(seed, 0))
		for draw, got := range resampled.EERs[:20] {
			weights := make([]int, subjects)
			for i := range subjects {
				weights[2*int32(rng.IntN(int(subjects/2)))+2*i/subjects]++
			}
			var p plain
			for stream, scores := range s.All() {
				if stream.Genuine() {
					p.genuine = append(p.genuine, slices.Repeat(scores, weights[stream.Claimed])...)
				} else {
					p.impostor = append(p.impostor, slices.Repeat(scores, weights[stream.Claimed]*weights[stream.Typist])...)
				}
			}
			if !near(got, p.eer()) {
				t.Fatalf("draw %d with weights %v: EER %v, want %v", draw, weights, got, p.eer())
			}
		}
		if low, high, ok := r.Interval(resampled); !ok || !(0 <= low && low <= r.EER() && r.EER() <= high && high <= 1) {
			t.Fatalf("the interval %v to %v does not hold %v", low, high, r.EER())
		}
	})
}

func sortOne(s *trials.Scored) *metrics.Sorted { return metrics.Sort(s, 1) }

func TestEachModelsScaleChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		subjects, plain, scaled := 2*rapid.Int32Range(5, 7).Draw(t, "pairs"), &trials.Scored{}, &trials.Scored{}
		shift := rapid.IntRange(-500, 500).Draw(t, "shift")
		for claimed := range subjects {
			for step := range int32(3) {
				scores := drawScores(t, 4)
				tried(plain, claimed, (claimed+2*step)%subjects, scores...)
				for i := range scores[:len(scores)*trials.Fold(claimed)] {
					scores[i] = 7*scores[i] + float64(shift)
				}
				tried(scaled, claimed, (claimed+2*step)%subjects, scores...)
			}
		}
		figures := func(s *trials.Scored) string {
			sorted := metrics.Sort(s, 2)
			counts, _ := sorted.Decide(sorted.Thresholds(metrics.Curve.Threshold))
			low, high, _ := sorted.Interval(sorted.Resample(1))
			return fmt.Sprint(sorted.EER(), sorted.Mean(metrics.Curve.AUC), sorted.Subjects, counts, low, high, sorted.EN50133().Verdict)
		}
		if before, after := figures(plain), figures(scaled); before != after {
			t.Fatalf("%s became %s", before, after)
		}
	})
}
