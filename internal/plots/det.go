package plots

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/keybench/keybench/scorecards/metrics"
)

// LeastRate and MostRate are as far as the axes of a DET chart go.
const (
	LeastRate = 1e-6
	MostRate  = 0.999
)

// deviate puts a rate of 0 or 1 just beyond any axis.
func deviate(rate float64) float64 {
	return distuv.UnitNormal.Quantile(min(max(rate, 0.9*LeastRate), 1-0.9*(1-MostRate)))
}

func onDET(p Point) Point { return Point{deviate(p.X), deviate(p.Y)} }

// DETCurve picks (FAR, FRR) points of a curve that lie evenly on normal-deviate axes, by rising FAR.
// Every point is the exact pair of rates at some threshold.
func DETCurve(curve metrics.Curve) []Point {
	if !curve.Defined() {
		return nil
	}
	thresholds := []float64{math.Inf(1)}
	for _, scores := range [][]float64{curve.Genuine.Scores, curve.Impostor.Scores} {
		for z := -5.0; z <= 5 && len(scores) > 0; z += 0.02 {
			score := scores[int(distuv.UnitNormal.CDF(z)*float64(len(scores)))]
			thresholds = append(thresholds, score, math.Nextafter(score, math.Inf(1)))
		}
	}
	slices.Sort(thresholds)
	var points []Point
	for _, threshold := range slices.Backward(slices.Compact(thresholds)) {
		counts := curve.At(threshold)
		point := Point{counts.FAR(), counts.FRR()}
		if len(points) == 0 || apart(point, points[len(points)-1]) {
			points = append(points, point)
		}
	}
	return points
}

// MeanDETCurve is the DETCurve of a sole model. Two models' curves are averaged at each ratio of FRR to FAR,
// so that the mean crosses the diagonal at the mean of their EERs.
func MeanDETCurve(models []metrics.Curve) (points []Point) {
	var curves [][]Point
	for _, model := range models {
		if model.Defined() {
			curves = append(curves, DETCurve(model))
		}
	}
	if len(curves) < 2 {
		return slices.Concat(curves...)
	}
	for step := 400; step >= -400; step-- {
		ratio := math.Exp(float64(step) / 25)
		a, b := atRatio(curves[0], ratio), atRatio(curves[1], ratio)
		if mean := (Point{(a.X + b.X) / 2, (a.Y + b.Y) / 2}); len(points) == 0 || step == 0 || apart(mean, points[len(points)-1]) {
			points = append(points, mean)
		}
	}
	return points
}

// atRatio finds where FRR falls to ratio times FAR, on a curve that starts by rejecting everything.
func atRatio(curve []Point, ratio float64) Point {
	curve = append(slices.Clip(curve), Point{1, 0})
	excess := func(p Point) float64 { return p.Y - ratio*p.X }
	i := slices.IndexFunc(curve, func(p Point) bool { return excess(p) <= 0 })
	from, to := curve[i-1], curve[i]
	share := excess(from) / (excess(from) - excess(to))
	return Point{from.X + share*(to.X-from.X), from.Y + share*(to.Y-from.Y)}
}

// apart is about two points of distance on the page, which leaves a curve fewer than maxPoints.
func apart(a, b Point) bool {
	a, b = onDET(a), onDET(b)
	return math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y) > 0.055
}

// joined fills the gaps that tied scores leave. It interpolates the rates, as the EER does: a
// straight line on these axes would promise rates that the method cannot reach.
func joined(points []Point) (line []Point) {
	var walk func(from, to Point)
	walk = func(from, to Point) {
		if middle := (Point{(from.X + to.X) / 2, (from.Y + to.Y) / 2}); apart(from, middle) || apart(middle, to) {
			walk(from, middle)
			walk(middle, to)
		} else if apart(line[len(line)-1], to) {
			line = append(line, to)
		}
	}
	for i, p := range points {
		if i == 0 {
			line = append(line, p)
		} else {
			walk(points[i-1], p)
		}
	}
	return line
}
