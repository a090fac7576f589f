// Package tryout runs methods on rows of features, in the same process, for their tests and benchmarks.
package tryout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/sdk"
)

// New configures a method for this many features. The options are written as in "nu=0.1,pca=2".
func New(method sdk.Method, options string, width int) (sdk.Model, error) {
	spec, err := params.ParseSpec(method.Name + "," + options)
	if err != nil {
		return nil, err
	}
	values, err := params.Resolve(method.Params, spec.Given)
	if err != nil {
		return nil, err
	}
	return method.New(sdk.Setup{Params: values, FeatureNames: make([]string, width)})
}

// Enroll configures a method, trains it if it trains, and enrolls one subject.
func Enroll(tb testing.TB, method sdk.Method, options string, own, background [][]float64) sdk.Template {
	tb.Helper()
	model, err := New(method, options, len(own[0]))
	if err != nil {
		tb.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	if trainer, ok := model.(sdk.Trainer); ok {
		var labeled []sdk.LabeledAttempt
		for _, attempt := range attempts(background) {
			labeled = append(labeled, sdk.LabeledAttempt{Attempt: attempt})
		}
		if err := trainer.Train(labeled, rng); err != nil {
			tb.Fatal(err)
		}
	}
	template, err := model.Enroll(attempts(own), rng)
	if err != nil {
		tb.Fatal(err)
	}
	return template
}

func attempts(rows [][]float64) []sdk.Attempt {
	attempts := make([]sdk.Attempt, len(rows))
	for i, row := range rows {
		attempts[i].Features = row
	}
	return attempts
}

// Score scores the probes in one call.
func Score(tb testing.TB, template sdk.Template, probes ...[]float64) []float64 {
	tb.Helper()
	scores, err := template.Score(attempts(probes))
	if err != nil || len(scores) != len(probes) {
		tb.Fatalf("%d scores for %d probes, error %v", len(scores), len(probes), err)
	}
	return scores
}

// Near fails the test unless each value is within the tolerance of the one wanted.
func Near(tb testing.TB, got, want []float64, tolerance float64) {
	tb.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		tb.Errorf("got %v, want %v", got, want)
	}
}

// Typists makes rows of timings for this many typists in turn, each with habits of their own.
func Typists(seed uint64, typists, rows, width int) [][]float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	habits := make([]float64, typists*width)
	for i := range habits {
		habits[i] = 5 + 0.2*rng.NormFloat64()
	}
	made := make([][]float64, rows)
	for i := range made {
		made[i] = make([]float64, width)
		for j := range made[i] {
			made[i][j] = math.Round(10*math.Exp(habits[i%typists*width+j]+0.3*rng.NormFloat64())) / 10
		}
	}
	return made
}

// Sound checks what every template owes: scores that do not depend on the batch, and finite scores,
// even from a degenerate enrollment or for a wild probe.
func Sound(t *testing.T, method sdk.Method, options string) {
	t.Helper()
	const width = 7
	usual, background, probes := Typists(1, 1, 41, width), Typists(2, 9, 99, width), Typists(1, 3, 1100, width)
	wild := [][]float64{slices.Repeat([]float64{1e100}, width), {-1e15, 1e15, 0, 1e-300, 0, 0, 0}}
	probes = append(probes, wild...)
	for name, own := range map[string][][]float64{
		"usual": usual, "two": usual[:2], "identical": slices.Repeat(usual[:1], 5), "wild": append(usual[:9:9], wild[1]),
	} {
		template := Enroll(t, method, options, own, background)
		whole := Score(t, template, probes...)
		if i := slices.IndexFunc(whole, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
			t.Errorf("%s enrollment: probe %d scores %v", name, i, whole[i])
		}
		for _, part := range [][2]int{{0, 0}, {5, 6}, {3, 40}, {77, 700}, {len(probes) - 1, len(probes)}} {
			if !slices.Equal(Score(t, template, probes[part[0]:part[1]]...), whole[part[0]:part[1]]) {
				t.Errorf("%s enrollment: probes %v score differently on their own", name, part)
			}
		}
	}
}

// Benchmark times one template, from enrollment to scores, at the sizes of some usual datasets.
func Benchmark(b *testing.B, method sdk.Method, options string) {
	for _, size := range []struct {
		name               string
		own, width, probes int
	}{{"sentences", 8, 5, 350}, {"free-text", 40, 5, 1600}, {"password", 200, 31, 5100}, {"large", 2000, 31, 5100}} {
		b.Run(size.name, func(b *testing.B) {
			own, background := Typists(1, 1, size.own, size.width), Typists(2, 25, 500, size.width)
			probes := attempts(Typists(1, 25, size.probes, size.width))
			for b.Loop() {
				if _, err := Enroll(b, method, options, own, background).Score(probes); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
