package plots

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/scorecards/metrics"
)

// The ends of the axes. A rate beyond them, such as 0, is drawn on the frame.
const (
	leastFAR, mostFAR = 2e-6, 0.95
	leastFRR, mostFRR = 1e-4, 0.995
)

func deviate(rate, least, most float64) float64 {
	return distuv.UnitNormal.Quantile(min(max(rate, least), most))
}

func onDET(p Point) Point {
	return Point{deviate(p.X, leastFAR, mostFAR), deviate(p.Y, leastFRR, mostFRR)}
}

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
func MeanDETCurve(sorted *metrics.Sorted) (points []Point) {
	var curves [][]Point
	for _, model := range sorted.Models {
		if model.Defined() {
			curves = append(curves, DETCurve(model.Curve))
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
	return math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y) > 0.05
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

func deviateAxis(axis *plot.Axis, least, most float64, rates ...float64) {
	var ticks plot.ConstantTicks
	for _, rate := range rates {
		ticks = append(ticks, plot.Tick{Value: deviate(rate, least, most), Label: percentLabel(rate)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = deviate(0, least, most), deviate(1, least, most), ticks
}

// DET draws what DETCurve returns, with the corner in which EN 50133-1's limits are met.
func DET(series []Series) *Chart {
	c := newChart(310, "False accept rate (%)", "False reject rate (%)")
	deviateAxis(&c.plot.X, leastFAR, mostFAR, 1e-5, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8)
	deviateAxis(&c.plot.Y, leastFRR, mostFRR, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99)
	c.addGrid()
	c.plot.Add(painter(func(area draw.Canvas, at func(x, y float64) vg.Point) {
		place := func(far, frr float64) vg.Point {
			p := onDET(Point{far, frr})
			return at(p.X, p.Y)
		}
		limits := place(1.0/metrics.FARLimit, 1.0/metrics.FRRLimit)
		area.FillPolygon(color.Gray{Y: 200}, box(area.Min, limits))
		area.StrokeLines(draw.LineStyle{Color: color.Black, Width: 0.8}, box(area.Min, limits))
		area.StrokeLines(draw.LineStyle{Color: color.Gray{Y: 120}, Width: 0.5}, []vg.Point{place(leastFRR, leastFRR), place(mostFAR, mostFAR)})
		area.FillText(textStyle(), limits.Add(vg.Point{X: 4, Y: -8}), "EN-50133")
		area.FillText(textStyle(), place(0.8, 0.8).Add(vg.Point{X: 4, Y: -6}), "EER")
	}))
	for i, s := range series {
		placed := Series{Name: s.Name}
		for _, p := range joined(s.Points) {
			placed.Points = append(placed.Points, onDET(p))
		}
		c.addLine(placed, penFor(i), i)
	}
	return c
}
