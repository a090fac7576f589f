package plots

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/internal/document"
)

// The most rows that Intervals and Bars are made for, and the most names that Matrix is.
const (
	MaxRows       = 40
	MaxMatrixSide = 10
)

// Row is a named fraction or rank.
type Row struct {
	Name     string
	Style    Style
	Value    float64
	Interval *[2]float64
}

// nameAxis has room for name i from i to i + 1.
func nameAxis(axis *plot.Axis, names []string, room vg.Length) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i) + 0.5, Label: shorten(name, room)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = 0, float64(len(names)), ticks
	axis.Tick.Length, axis.Tick.Width, axis.Width, axis.Padding = 0, 0, 0, 3
}

func downwards(axis *plot.Axis) { axis.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}} }

func rowChart(title string, rows []Row, rowHeight vg.Length, paint func(area draw.Canvas, row Row, at func(float64) vg.Point)) *Chart {
	c := newChart(48+rowHeight*vg.Length(len(rows)), title, "")
	var names []string
	var largest float64
	for _, row := range rows {
		if names, largest = append(names, row.Name), max(largest, row.Value); row.Interval != nil {
			largest = max(largest, row.Interval[1])
		}
	}
	nameAxis(&c.plot.Y, names, 0.42*width)
	downwards(&c.plot.Y)
	percentAxis(&c.plot.X, largest)
	c.addGrid().Horizontal.Color = nil
	c.plot.Add(painter(func(area draw.Canvas, at func(x, y float64) vg.Point) {
		for i, row := range rows {
			paint(area, row, func(x float64) vg.Point { return at(x, float64(i)+0.5) })
		}
	}))
	return c
}

// Intervals draws each value as a dot on its interval.
func Intervals(title string, rows []Row) *Chart {
	height := max(12, min(22, 200/vg.Length(len(rows))))
	return rowChart(title, rows, height, func(area draw.Canvas, row Row, at func(float64) vg.Point) {
		p, end := row.Style.solid(), vg.Point{Y: 3.5}
		if row.Interval != nil {
			low, high := at(row.Interval[0]), at(row.Interval[1])
			area.StrokeLines(p.line, []vg.Point{low.Sub(end), low.Add(end), low, high, high.Sub(end), high.Add(end)})
		}
		area.DrawGlyphNoClip(p.marker, at(row.Value))
	})
}

// Ranks is Intervals for ranks from 1 to last.
func Ranks(rows []Row, last int) *Chart {
	c, step := Intervals("Rank", rows), 1
	if last > 12 {
		step = 5 * (last/60 + 1)
	}
	var ticks plot.ConstantTicks
	for rank := 1; rank <= last; rank += step - rank%step {
		ticks = append(ticks, plot.Tick{Value: float64(rank), Label: strconv.Itoa(rank)})
	}
	c.plot.X.Min, c.plot.X.Max, c.plot.X.Tick.Marker = 0.5, float64(last)+0.5, ticks
	return c
}

// Bars draws each value, which is not negative, as a bar.
func Bars(title string, rows []Row) *Chart {
	return rowChart(title, rows, 14, func(area draw.Canvas, row Row, at func(float64) vg.Point) {
		half := vg.Point{Y: 4.5}
		area.FillPolygon(Color(int(row.Style)), box(at(0).Sub(half), at(row.Value).Add(half)))
	})
}

// Matrix is a heat map of EERs, each also written in its cell. All such maps have one scale, from
// white at 0 to dark at chance.
func Matrix(rowTitle, columnTitle string, names []string, eer func(row, column int) float64) *Chart {
	const chance, nameRoom = 0.5, 80
	c := newChart(min(330, 60+55*vg.Length(len(names))), columnTitle, rowTitle)
	nameAxis(&c.plot.Y, names, nameRoom)
	downwards(&c.plot.Y)
	if len(names) > 3 {
		nameAxis(&c.plot.X, names, nameRoom)
		label := &c.plot.X.Tick.Label
		label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	} else {
		nameAxis(&c.plot.X, names, (width-130)/vg.Length(len(names)))
	}
	c.plot.Add(painter(func(area draw.Canvas, at func(x, y float64) vg.Point) {
		style := textStyle()
		style.XAlign, style.Font.Size = draw.XCenter, min(fontSize+2, 80/vg.Length(len(names)))
		for row := range names {
			for column := range names {
				x, y, label, darkness := float64(column), float64(row), "n/a", 0.0
				if value := eer(row, column); !math.IsNaN(value) {
					label, darkness = document.Number(100*value, 1), min(1, value/chance)
				}
				tone := func(darkest float64) uint8 { return uint8(255 - darkness*(255-darkest)) }
				cell := box(at(x, y), at(x+1, y+1))
				area.FillPolygon(color.RGBA{tone(8), tone(60), tone(120), 255}, cell)
				area.StrokeLines(draw.LineStyle{Color: color.Gray{Y: 170}, Width: 0.5}, cell)
				if style.Color = color.Black; darkness > 0.68 {
					style.Color = color.White
				}
				area.FillText(style, at(x+0.5, y+0.5), label)
			}
		}
	}))
	return c
}
