package svm

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
)

// waves makes irregular rows from a formula, so that other tools can be given the same ones.
func waves(rows int, shift, phase float64) [][]float64 {
	made := make([][]float64, rows)
	for i := range made {
		x := float64(i) + phase
		for j := 0.0; j < 4; j++ {
			made[i] = append(made[i], (j+1)*(math.Sin(x*x*(j+1.5))+shift)+math.Sin(x))
		}
	}
	return made
}

// libsvmCase holds decision values that scikit-learn 1.7, which wraps LIBSVM, gives for the same rows.
type libsvmCase struct {
	options string
	want    []float64
}

// At a loose tolerance, only a solver that takes LIBSVM's steps comes this close.
func TestOneClassTakesLIBSVMsSteps(t *testing.T) {
	for _, c := range []libsvmCase{
		{"", []float64{-0.613284, -0.032984, 0.014431, -0.399602}},
		{"nu=0.1,gamma=0.8", []float64{-0.009641, -0.112855, -0.079236, -0.105193}},
		{"tolerance=0.1", []float64{-0.612467, -0.029472, 0.014532, -0.397469}},
		{"standardize=false", []float64{-0.017061, -0.503628, -0.297436, -0.682687}},
		{"pca=2", []float64{-1.166850, -0.035263, 0.253942, -0.606936}},
	} {
		t.Run(c.options, func(t *testing.T) {
			template := tryout.Enroll(t, OneClass(), c.options, waves(45, 0, 0), nil)
			tryout.Near(t, tryout.Score(t, template, waves(4, 0.3, 300)...), c.want, 2e-6)
		})
	}
}

func TestTwoClassReachesLIBSVMsOptimum(t *testing.T) {
	for _, c := range []libsvmCase{
		{"", []float64{1.180385, -0.844903, -0.525512, -0.947727}},
		{"C=20,gamma=0.1", []float64{3.093330, -0.707214, 0.065992, -0.478056}},
		{"kernel=linear", []float64{2.560858, -0.035540, -0.489049, -1.039135}},
		{"C=0.001", []float64{0.008137, -0.003116, -0.005725, -0.008519}},
	} {
		t.Run(c.options, func(t *testing.T) {
			template := tryout.Enroll(t, TwoClass(), c.options+",tolerance=1e-7", waves(45, 0, 0), waves(90, 0.5, 100))
			tryout.Near(t, tryout.Score(t, template, waves(4, 0.3, 300)...), c.want, 1e-5)
		})
	}
}

func TestLinearMarginByHand(t *testing.T) {
	template := tryout.Enroll(t, TwoClass(), "kernel=linear,C=1000", [][]float64{{4}, {7}}, [][]float64{{0}, {-1}, {-5}})
	tryout.Near(t, tryout.Score(t, template, []float64{4}, []float64{2}, []float64{-2}), []float64{1, 0, -2}, 1e-5)
}

func TestEvictingKernelRowsChangesNothing(t *testing.T) {
	solve := func(capacity int) []float64 {
		s := newSolver(rbf{0.1}, waves(90, 0, 0))
		s.kernel.capacity = capacity
		for i := range s.high {
			s.high[i], s.coefficients[i] = 1, float64(i%2)
		}
		if _, err := s.solve(1e-6); err != nil || len(s.kernel.cached) > capacity {
			t.Fatalf("%d rows cached, error %v", len(s.kernel.cached), err)
		}
		return s.coefficients
	}
	tryout.Near(t, solve(2), solve(90), 0)
}

func TestMRMRSkipsACopyAndNoise(t *testing.T) {
	// Features 1 and 2 are one good feature twice. Feature 3 is weaker but errs on other rows.
	rows := [][]float64{
		{0, 1, 1, 1}, {1, 1, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 0}, {0, 1, 1, 0}, {1, 0, 0, 1},
		{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 0},
	}
	points := columns.Standardize(rows).All(rows)
	if got := selectMRMR(points, 6, 2); !slices.Equal(got, []int{1, 3}) {
		t.Errorf("picked %v", got)
	}
	if got := slices.Sorted(slices.Values(selectMRMR(points, 6, 4))); !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("picked %v", got)
	}
	template := tryout.Enroll(t, TwoClass(), "mrmr=2", rows[:6], rows[6:])
	scores := tryout.Score(t, template, []float64{0, 1, 1, 1}, []float64{9, 1, 9, 1}, []float64{0, 1, 1, 9})
	if scores[0] != scores[1] || scores[0] == scores[2] {
		t.Errorf("scores %v should depend on features 1 and 3 alone", scores)
	}
}

func TestAskingForMoreFeaturesThanThereAre(t *testing.T) {
	_, pca := tryout.New(OneClass(), "pca=6", 5)
	_, mrmr := tryout.New(TwoClass(), "mrmr=6", 5)
	for _, err := range []error{pca, mrmr} {
		if err == nil || !strings.Contains(err.Error(), "only 5 features") {
			t.Errorf("error %v", err)
		}
	}
}

func TestSound(t *testing.T) {
	for _, options := range []string{"", "pca=7", "nu=1", "nu=1e-6", "standardize=false"} {
		t.Run("one-class,"+options, func(t *testing.T) { tryout.Sound(t, OneClass(), options) })
	}
	for _, options := range []string{"", "kernel=linear", "mrmr=3", "C=1e-6", "gamma=1e6"} {
		t.Run("two-class,"+options, func(t *testing.T) { tryout.Sound(t, TwoClass(), options) })
	}
}

func BenchmarkOneClass(b *testing.B) { tryout.Benchmark(b, OneClass(), "") }
func BenchmarkTwoClass(b *testing.B) { tryout.Benchmark(b, TwoClass(), "") }
func BenchmarkLinear(b *testing.B)   { tryout.Benchmark(b, TwoClass(), "kernel=linear") }
