package plots

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/scorecards/metrics"
)

func side(failed int, scores ...float64) metrics.Side {
	return metrics.Side{Scores: slices.Sorted(slices.Values(scores)), Trials: len(scores) + failed}
}

func TestDETCurveByHand(t *testing.T) {
	got := DETCurve(metrics.Curve{Genuine: side(1, 2, 4, 4), Impostor: side(0, 1, 3)})
	if want := []Point{{0, 1}, {0, 0.5}, {0.5, 0.5}, {0.5, 0.25}, {1, 0.25}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Two unit normals, two apart, give a straight line on which the deviates of FAR and FRR sum to -2.
func TestDETCurveOfNormalScores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	normal := func(mean float64) metrics.Side {
		scores := make([]float64, 200_000)
		for i := range scores {
			scores[i] = mean + random.NormFloat64()
		}
		return side(0, scores...)
	}
	points := DETCurve(metrics.Curve{Genuine: normal(2), Impostor: normal(0)})
	if len(points) < 100 || len(points) > maxPoints {
		t.Errorf("got %d points", len(points))
	}
	for _, p := range points {
		if at := onDET(p); min(p.X, p.Y) > 0.005 && math.Abs(at.X+at.Y+2) > 0.05 {
			t.Errorf("%v is off the line", p)
		}
	}
}

func TestAConstantScoreIsDrawnAsChance(t *testing.T) {
	line := joined(DETCurve(metrics.Curve{Genuine: side(0, 1, 1), Impostor: side(0, 1, 1)}))
	if len(line) < 50 || slices.ContainsFunc(line, func(p Point) bool { return math.Abs(p.X+p.Y-1) > 1e-12 }) {
		t.Errorf("got %v", line)
	}
}

func TestBinByHand(t *testing.T) {
	h := Bin(metrics.Curve{Genuine: side(1, 2, 4, 4), Impostor: side(0, 0, 2)})
	if !slices.Equal(h.Edges, []float64{0, 0.25, 0.75, 1}) || !slices.Equal(h.Genuine, []float64{0, 0.25, 0.5}) || !slices.Equal(h.Impostor, []float64{0.5, 0.5, 0}) {
		t.Errorf("got %+v", h)
	}
}

func TestAnyScoresCanBeDrawn(t *testing.T) {
	scores := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3)), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		curve := metrics.Curve{Genuine: side(1, scores.Draw(t, "genuine")...), Impostor: side(1, scores.Draw(t, "impostor")...)}
		h := Bin(curve)
		scored := metrics.Ratio(len(curve.Genuine.Scores), curve.Genuine.Trials)
		if sum := floats.Sum(h.Genuine); sum > scored+1e-9 || sum < scored-2*tail-1e-9 {
			t.Errorf("the bins hold %v of the trials, and %v have a score", sum, scored)
		}
		for _, chart := range []*Chart{Scores(0, h, []float64{0, math.NaN()}), DET([]Series{{rapid.String().Draw(t, "name"), 0, DETCurve(curve)}}, DETOptions{})} {
			file, err := chart.Encode(SVG)
			if err != nil || bytes.Contains(file, []byte("NaN")) || bytes.Contains(file, []byte("Inf")) || len(file) > 40_000 {
				t.Errorf("%v\n%s", err, file)
			}
		}
	})
}
