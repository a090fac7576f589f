package plots

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// MaxSeries is how many series one chart can tell apart.
	MaxSeries = 6
	maxPoints = 300
	// maxMarkers are drawn on a line; a line with more points gets them evenly spread.
	maxMarkers = 8
)

// Point has fractions wherever an axis shows percentages.
type Point struct{ X, Y float64 }

// Series is a named line, from left to right.
type Series struct {
	Name   string
	Style  Style
	Points []Point
}

// thin keeps at most n evenly spread items, with the first and the last.
func thin[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/(n-1)]
	}
	return kept
}

// addLine leaves out undefined points. The markers of lines with different numbers are staggered,
// so that close lines do not hide each other's.
func (c *Chart) addLine(s Series, p pen, number int) {
	points := thin(slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return math.IsNaN(p.Y) }), maxPoints)
	c.keys = append(c.keys, key{s.Name, p})
	c.plot.Add(painter(func(area draw.Canvas, at func(x, y float64) vg.Point) {
		line := make([]vg.Point, len(points))
		for i, point := range points {
			line[i] = at(point.X, point.Y)
		}
		// A point on the frame is inside, whatever the rounding.
		inside := draw.Crop(area, -0.01, 0.01, -0.01, 0.01)
		area.StrokeLines(p.line, inside.ClipLinesXY(line)...)
		line = slices.DeleteFunc(line, func(p vg.Point) bool { return !inside.Contains(p) })
		step, first := 1, 0
		if len(line) > maxMarkers {
			step = (len(line) + maxMarkers - 3) / (maxMarkers - 2)
			first = step * (number % MaxSeries) / MaxSeries
		}
		for i := first; i < len(line); i += step {
			area.DrawGlyphNoClip(p.marker, line[i])
		}
	}))
}

func percentLabel(fraction float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*fraction, 'g', 6, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// percentAxis runs from 0 to a round number that holds the largest fraction.
func percentAxis(axis *plot.Axis, largest float64) {
	const mostSteps = 6
	if !(largest > 0) {
		largest = 0.01
	}
	step := math.Pow(10, math.Floor(math.Log10(largest/mostSteps)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor*mostSteps >= largest {
			step *= factor
			break
		}
	}
	var ticks plot.ConstantTicks
	for i := range int(math.Ceil(largest/step-1e-9)) + 1 {
		ticks = append(ticks, plot.Tick{Value: float64(i) * step, Label: percentLabel(float64(i) * step)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = 0, ticks[len(ticks)-1].Value, ticks
}

func highest(series []Series) (top float64) {
	for _, s := range series {
		for _, p := range s.Points {
			if p.Y > top {
				top = p.Y
			}
		}
	}
	return top
}

// overCounts starts a chart of rates against the whole numbers that the series have.
func overCounts(xTitle, yTitle string, series []Series) *Chart {
	c := newChart(220, xTitle, yTitle)
	counts := []float64{}
	for _, s := range series {
		for _, p := range s.Points {
			counts = append(counts, p.X)
		}
	}
	counts = slices.Compact(slices.Sorted(slices.Values(counts)))
	var ticks plot.ConstantTicks
	for _, count := range thin(counts, 10) {
		ticks = append(ticks, plot.Tick{Value: count, Label: strconv.FormatFloat(count, 'f', -1, 64)})
	}
	if c.plot.X.Tick.Marker = ticks; len(counts) > 0 {
		c.plot.X.Min, c.plot.X.Max = counts[0], counts[len(counts)-1]
	}
	percentAxis(&c.plot.Y, highest(series))
	c.addGrid()
	return c
}

// Trend draws rates against a count, such as the session.
func Trend(xTitle, yTitle string, series []Series) *Chart {
	c := overCounts(xTitle, yTitle, series)
	for i, s := range series {
		c.addLine(s, s.Style.pen(), i)
	}
	return c
}

// LogTrend is Trend on a logarithmic scale, for counts from 2 up.
func LogTrend(xTitle, yTitle string, series []Series) *Chart {
	c := Trend(xTitle, yTitle, series)
	if c.plot.X.Min < c.plot.X.Max {
		c.plot.X.Scale = plot.LogScale{}
	}
	return c
}

// Attempts sets the measured rates of logins with several attempts beside those of the formulas.
func Attempts(style Style, far, farFormula, frr, frrFormula []Point) *Chart {
	series := []Series{
		{Name: "FAR, measured", Points: far}, {Name: "FAR, if independent", Points: farFormula},
		{Name: "FRR, measured", Points: frr}, {Name: "FRR, if independent", Points: frrFormula},
	}
	c := overCounts("Attempts allowed", "Error rate (%)", series)
	for i, shape := range []draw.GlyphDrawer{square, square.outline(), circle, circle.outline()} {
		p := style.pen()
		if p.line.Dashes, p.marker.Shape = dashes[i%2], shape; i < 2 {
			p.line.Color, p.marker.Color = color.Gray{Y: 70}, color.Gray{Y: 70}
		}
		c.addLine(series[i], p, i)
	}
	return c
}

// SubjectCurve orders the subjects' EERs from best to worst, over the share of the subjects.
func SubjectCurve(eers []float64) []Point {
	points := make([]Point, len(eers))
	for i, eer := range slices.Sorted(slices.Values(eers)) {
		points[i] = Point{float64(i+1) / float64(len(eers)), eer}
	}
	return thin(points, maxPoints)
}

// Subjects draws what SubjectCurve returns.
func Subjects(series []Series) *Chart {
	c := newChart(240, "Subjects, from best to worst (%)", "The subject's own EER (%)")
	percentAxis(&c.plot.X, 1)
	percentAxis(&c.plot.Y, highest(series))
	c.addGrid()
	for i, s := range series {
		c.addLine(s, s.Style.pen(), i)
	}
	return c
}
