package plots

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/scorecards/metrics"
)

const (
	bins = 50
	// tail is the share of each side's scores, at either end, that may lie outside the histogram.
	tail = 0.01
)

// Histogram has, for each bin, the share of all genuine and of all impostor trials.
type Histogram struct {
	// Low and High are the ends of the range of scores.
	Low, High float64
	// Edges are one more than the bins, and go from 0 at Low to 1 at High.
	Edges             []float64
	Genuine, Impostor []float64
}

func (h *Histogram) place(score float64) float64 {
	switch span := h.High - h.Low; {
	case span == 0:
		return 0.5
	case math.IsInf(span, 0):
		return (score/2 - h.Low/2) / (h.High/2 - h.Low/2)
	default:
		return (score - h.Low) / span
	}
}

// Bin sorts the scores into a histogram. Scores that take few values, such as counts, get a bin for
// each, since even bins would show them as a comb.
func Bin(curve metrics.Curve) *Histogram {
	h := &Histogram{Low: math.Inf(1), High: math.Inf(-1)}
	for _, scores := range [][]float64{curve.Genuine.Scores, curve.Impostor.Scores} {
		if cut := int(tail * float64(len(scores))); len(scores) > 0 {
			h.Low, h.High = min(h.Low, scores[cut]), max(h.High, scores[len(scores)-1-cut])
		}
	}
	if h.Low > h.High {
		return &Histogram{}
	}
	starts := fewValues(curve, h.Low, h.High)
	if starts == nil {
		for i := range bins {
			along := float64(i) / bins
			starts, h.Edges = append(starts, h.Low*(1-along)+h.High*along), append(h.Edges, along)
		}
	} else {
		h.Edges = []float64{0}
		for i, value := range starts[1:] {
			h.Edges = append(h.Edges, (h.place(starts[i])+h.place(value))/2)
		}
	}
	h.Edges, starts = append(h.Edges, 1), append(starts, math.Nextafter(h.High, math.Inf(1)))
	for i, end := range starts[1:] {
		share := func(side metrics.Side) float64 {
			return metrics.Ratio(max(0, side.Accepted(starts[i])-side.Accepted(end)), max(1, side.Trials))
		}
		h.Genuine, h.Impostor = append(h.Genuine, share(curve.Genuine)), append(h.Impostor, share(curve.Impostor))
	}
	return h
}

// fewValues lists the distinct scores in a range, unless there are many.
func fewValues(curve metrics.Curve, low, high float64) []float64 {
	const many = 2 * bins
	var values []float64
	for _, scores := range [][]float64{curve.Genuine.Scores, curve.Impostor.Scores} {
		i, _ := slices.BinarySearch(scores, low)
		for found := 0; i < len(scores) && scores[i] <= high && found <= many; found++ {
			values = append(values, scores[i])
			i, _ = slices.BinarySearch(scores, math.Nextafter(scores[i], math.Inf(1)))
		}
	}
	if values = slices.Compact(slices.Sorted(slices.Values(values))); len(values) > many {
		return nil
	}
	return values
}

// ticks are only the ends where round numbers would be too long to print.
func (h *Histogram) ticks() (ticks plot.ConstantTicks) {
	if size := max(math.Abs(h.Low), math.Abs(h.High)); size > 1e6 || h.High-h.Low < max(size, 1)*1e-4 {
		for _, end := range slices.Compact([]float64{h.Low, h.High}) {
			ticks = append(ticks, plot.Tick{Value: h.place(end), Label: strconv.FormatFloat(end, 'g', 8, 64)})
		}
		return ticks
	}
	for _, tick := range (plot.DefaultTicks{}).Ticks(h.Low, h.High) {
		ticks = append(ticks, plot.Tick{Value: h.place(tick.Value), Label: tick.Label})
	}
	return ticks
}

// shade is the key's picture of a filled area.
type shade struct{ color.Gray }

func (s shade) Thumbnail(c *draw.Canvas) { c.FillPolygon(s.Gray, box(c.Min, c.Max)) }

// Scores draws a histogram, with a line at each threshold that lies within it.
func Scores(style Style, h *Histogram, thresholds []float64) *Chart {
	c := newChart(190, "Score", "Share of trials (%)")
	c.plot.X.Min, c.plot.X.Max, c.plot.X.Tick.Marker = 0, 1, h.ticks()
	percentAxis(&c.plot.Y, slices.Max(slices.Concat([]float64{0}, h.Genuine, h.Impostor)))
	impostor, genuine := shade{color.Gray{Y: 190}}, pen{line: style.solid().line}
	threshold := pen{line: draw.LineStyle{Color: color.Black, Width: 0.7, Dashes: []vg.Length{3, 2}}}
	c.keys = []key{{"genuine", genuine}, {"impostor", impostor}}
	thresholds = slices.DeleteFunc(slices.Clone(thresholds), func(t float64) bool { return !(h.Low <= t && t <= h.High) })
	if len(thresholds) > 0 {
		c.keys = append(c.keys, key{"thresholds", threshold})
	}
	c.plot.Add(painter(func(area draw.Canvas, at func(x, y float64) vg.Point) {
		outline := func(shares []float64) []vg.Point {
			points := []vg.Point{at(0, 0)}
			for i, share := range shares {
				points = append(points, at(h.Edges[i], share), at(h.Edges[i+1], share))
			}
			return append(points, at(1, 0))
		}
		area.FillPolygon(impostor.Gray, outline(h.Impostor))
		area.StrokeLines(genuine.line, outline(h.Genuine))
		for _, t := range thresholds {
			area.StrokeLines(threshold.line, []vg.Point{at(h.place(t), 0), at(h.place(t), c.plot.Y.Max)})
		}
	}))
	return c
}
