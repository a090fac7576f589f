package distance_test

import (
	"math"
	"testing"

	"github.com/keybench/keybench/plugins/methods/distance"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
	"github.com/keybench/keybench/plugins/sdk"
)

func methods() []sdk.Method {
	return []sdk.Method{
		distance.Vector(), distance.MedianVector(), distance.Manhattan(), distance.Euclidean(),
		distance.ScaledManhattan(), distance.OutlierCount(), distance.Mahalanobis(), distance.NearestNeighbor(),
	}
}

func TestHandWorked(t *testing.T) {
	// The first feature has median 1, mean 3, SD 4, range 8 and mean deviation 3. The second is constant.
	own := [][]float64{{1, 10}, {9, 10}, {1, 10}, {1, 10}}
	probes := [][]float64{{5, 10}, {9, 12}}
	for _, c := range []struct {
		method  sdk.Method
		options string
		want    []float64
	}{
		{distance.Vector(), "", []float64{-1, -4}},
		{distance.Vector(), "center=mean", []float64{-0.5, -3.5}},
		{distance.Vector(), "scale=minmax", []float64{-0.5, -3}},
		{distance.Vector(), "scale=mad", []float64{-4.0 / 3, -8.0/3 - 2}},
		{distance.Vector(), "scale=none", []float64{-4, -10}},
		{distance.Vector(), "distance=euclidean", []float64{-1, -math.Sqrt(8)}},
		{distance.MedianVector(), "", []float64{1, 0}}, // exactly one SD away is within
		{distance.Manhattan(), "", []float64{-2, -8}},
		{distance.Euclidean(), "", []float64{-2, -math.Sqrt(40)}},
		{distance.ScaledManhattan(), "", []float64{-2.0 / 3, -4}},
		{distance.OutlierCount(), "", []float64{0, -1}},
		{distance.Mahalanobis(), "", []float64{-0.5, -1.5}}, // the constant feature is dropped
		{distance.NearestNeighbor(), "", []float64{-1, 0}},
	} {
		t.Run(c.method.Name+","+c.options, func(t *testing.T) {
			tryout.Near(t, tryout.Score(t, tryout.Enroll(t, c.method, c.options, own, nil), probes...), c.want, 1e-12)
		})
	}
}

func TestMahalanobisIgnoresAFeatureThatIsTheSumOfOthers(t *testing.T) {
	scores := func(rows [][]float64) []float64 {
		return tryout.Score(t, tryout.Enroll(t, distance.Mahalanobis(), "", rows[:30], nil), rows[30:]...)
	}
	rows := tryout.Typists(1, 1, 40, 2)
	want := scores(rows)
	for i, row := range rows {
		rows[i] = append(row, row[0]+row[1])
	}
	tryout.Near(t, scores(rows), want, 1e-9)
}

func TestSound(t *testing.T) {
	for _, method := range methods() {
		t.Run(method.Name, func(t *testing.T) { tryout.Sound(t, method, "") })
	}
}

func BenchmarkTemplate(b *testing.B) {
	for _, method := range methods() {
		b.Run(method.Name, func(b *testing.B) { tryout.Benchmark(b, method, "") })
	}
}
