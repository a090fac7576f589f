package plots

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/scorecards/metrics"
)

// DETOptions may be left out.
type DETOptions struct {
	// FAR and FRR are the ends of the axes, from LeastRate to MostRate. A curve is cut off there.
	// On an axis without them, a rate beyond an end, such as 0, is drawn on the frame.
	FAR, FRR [2]float64
	// Matching calls the rates FMR and FNMR, for curves without the failed trials.
	Matching bool
	// NoLimits leaves out the corner in which EN 50133-1's limits are met.
	NoLimits bool
}

// deviateAxis has ticks at round rates, with room between their labels. It returns where a rate is drawn.
func deviateAxis(axis *plot.Axis, chosen, usual [2]float64) func(rate float64) float64 {
	ends := cmp.Or(chosen, usual)
	axis.Min, axis.Max = deviate(ends[0]), deviate(ends[1])
	var ticks plot.ConstantTicks
	for _, rate := range []float64{
		0.01, 0.001, 1e-5, 0.5, 0.05, 0.2, 0.8, 0.95, 0.99, 1e-4, 0.1, 0.02, 0.005, 0.002, 0.3, 0.4, 0.6, 0.7, 0.9, ends[0], ends[1],
	} {
		at := deviate(rate)
		tooNear := func(tick plot.Tick) bool { return math.Abs(tick.Value-at) < (axis.Max-axis.Min)/11 }
		if ends[0] <= rate && rate <= ends[1] && !slices.ContainsFunc(ticks, tooNear) {
			ticks = append(ticks, plot.Tick{Value: at, Label: percentLabel(rate)})
		}
	}
	if axis.Tick.Marker = ticks; ends == chosen {
		return deviate
	}
	return func(rate float64) float64 { return deviate(min(max(rate, ends[0]), ends[1])) }
}

// DET draws what DETCurve returns.
func DET(series []Series, options DETOptions) *Chart {
	c := newChart(310, "False accept rate, FAR (%)", "False reject rate, FRR (%)")
	if options.Matching {
		c = newChart(310, "False match rate, FMR (%)", "False non-match rate, FNMR (%)")
	}
	x, y := &c.plot.X, &c.plot.Y
	placeX, placeY := deviateAxis(x, options.FAR, [2]float64{2e-6, 0.95}), deviateAxis(y, options.FRR, [2]float64{1e-4, 0.995})
	c.addGrid()
	c.plot.Add(painter(func(area draw.Canvas, at func(x, y float64) vg.Point) {
		label := func(text string, corner vg.Point) {
			if corner = corner.Add(vg.Point{X: 4, Y: -7}); area.Contains(corner.Add(vg.Point{X: textStyle().Width(text), Y: -5})) {
				area.FillText(textStyle(), corner, text)
			}
		}
		far, frr := min(x.Max, deviate(1.0/metrics.FARLimit)), min(y.Max, deviate(1.0/metrics.FRRLimit))
		if !options.NoLimits && far > x.Min && frr > y.Min {
			area.FillPolygon(color.Gray{Y: 200}, box(area.Min, at(far, frr)))
			area.StrokeLines(draw.LineStyle{Color: color.Black, Width: 0.8}, box(area.Min, at(far, frr)))
			label("EN-50133", at(far, frr))
		}
		if from, to := max(x.Min, y.Min), min(x.Max, y.Max); from < to {
			area.StrokeLines(draw.LineStyle{Color: color.Gray{Y: 120}, Width: 0.5}, []vg.Point{at(from, from), at(to, to)})
			label("EER", at(0.15*from+0.85*to, 0.15*from+0.85*to))
		}
	}))
	for i, s := range series {
		placed := Series{Name: s.Name}
		for _, p := range joined(s.Points) {
			placed.Points = append(placed.Points, Point{placeX(p.X), placeY(p.Y)})
		}
		c.addLine(placed, s.Style.pen(), i)
	}
	return c
}
