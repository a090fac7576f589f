// Package plots draws keybench's charts as SVG or PDF. It knows nothing of runs: it takes plain numbers.
// A series differs from the others in dashes and marker as well as in color, and a chart's size
// does not grow with its data.
package plots

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/internal/document"
)

// Sizes in points. A chart is legible on a phone and in one column of a paper.
const (
	width      = 340
	margin     = 6
	fontSize   = 10
	keyHeight  = 14
	keyPicture = 30
)

// Chart is a plot with its key below it, where it hides no data.
type Chart struct {
	plot   *plot.Plot
	height vg.Length
	keys   []key
}

type key struct {
	name    string
	picture plot.Thumbnailer
}

// textStyle is plain, so that a name such as $x$ is never read as LaTeX.
func textStyle() text.Style {
	return text.Style{
		Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize},
		Handler: text.Plain{Fonts: font.DefaultCache}, YAlign: draw.YCenter,
	}
}

func newChart(height vg.Length, xTitle, yTitle string) *Chart {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = xTitle, yTitle
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = textStyle().Font, font.From(textStyle().Font, fontSize-1)
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 4, 0, 4
	}
	return &Chart{plot: p, height: height}
}

func (c *Chart) addGrid() *plotter.Grid {
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 205}, color.Gray{Y: 205}
	c.plot.Add(grid)
	return grid
}

// painter draws straight on a plot's data area.
type painter func(area draw.Canvas, at func(x, y float64) vg.Point)

func (paint painter) Plot(area draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&area)
	paint(area, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
}

func box(a, b vg.Point) []vg.Point { return []vg.Point{a, {X: a.X, Y: b.Y}, b, {X: b.X, Y: a.Y}, a} }

// shorten cuts the middle out of a name that is too wide, since names tend to differ at their ends.
func shorten(name string, room vg.Length) string {
	name = strings.Join(strings.Fields(document.OneLine(name)), " ")
	letters := []rune(name)
	for keep := min(len(letters)/2, 60); keep > 0 && textStyle().Width(name) > room; keep-- {
		name = string(letters[:keep]) + "…" + string(letters[len(letters)-keep:])
	}
	return name
}

// keyColumns is two where every name fits in half the width.
func (c *Chart) keyColumns() int {
	for _, k := range c.keys {
		if textStyle().Width(k.name) > width/2-keyPicture-3*margin {
			return 1
		}
	}
	return 2
}

// Encode returns the chart as a file in one of the formats.
func (c *Chart) Encode(format string) ([]byte, error) {
	columns := c.keyColumns()
	keysHeight := vg.Length((len(c.keys)+columns-1)/columns) * keyHeight
	return Encode(format, width, c.height+keysHeight, func(page draw.Canvas) {
		c.plot.Draw(draw.Crop(page, margin, -2*margin, keysHeight+margin, -margin))
		for i, k := range c.keys {
			corner := vg.Point{X: 2*margin + vg.Length(i%columns)*(width/2-margin), Y: keysHeight - vg.Length(i/columns+1)*keyHeight + 2}
			picture := draw.Canvas{Canvas: page.Canvas, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: keyPicture, Y: keyHeight - 4})}}
			k.picture.Thumbnail(&picture)
			page.FillText(textStyle(), vg.Point{X: picture.Max.X + margin, Y: picture.Center().Y}, shorten(k.name, width-keyPicture-4*margin))
		}
	})
}
