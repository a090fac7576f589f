package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Style is a number from 0 that gives a method the same color, dashes and marker in every chart.
// The first 36 also differ without color.
type Style int

// Color begins with Okabe and Ito's, which stay apart for the color-blind.
func Color(i int) color.RGBA {
	chosen := []color.RGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {190, 130, 0, 255},
		{106, 61, 154, 255}, {70, 170, 225, 255}, {120, 70, 30, 255}, {0, 80, 90, 255}, {178, 24, 60, 255},
	}
	if i < len(chosen) {
		return chosen[i]
	}
	_, hue := math.Modf(float64(i) * math.Phi)
	return color.RGBAModel.Convert(palette.HSVA{H: hue, S: 0.85 - 0.15*float64(i%3), V: 0.5 + 0.2*float64(i%2), A: 1}).(color.RGBA)
}

// pen draws a series.
type pen struct {
	line   draw.LineStyle
	marker draw.GlyphStyle
}

var (
	dashes         = [][]vg.Length{nil, {6, 2.5}, {1.5, 2}, {7, 2, 1.5, 2}, {3, 3}, {11, 3}}
	markers        = []draw.GlyphDrawer{draw.CircleGlyph{}, square, polygon{corners: 3}, circle.outline(), square.outline(), polygon{corners: 3}.outline()}
	circle, square = polygon{corners: 12}, polygon{corners: 4}
)

// polygon is a marker. An outline is as strong as a line, where gonum's own are faint.
type polygon struct {
	corners int
	hollow  bool
}

func (p polygon) outline() polygon { return polygon{p.corners, true} }

func (p polygon) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	step := 2 * math.Pi / float64(p.corners)
	radius := style.Radius / vg.Length(math.Sqrt(math.Cos(step/2)))
	var path vg.Path
	for i := range p.corners {
		x, y := math.Sincos(step * (float64(i) + 0.5))
		if corner := at.Add(vg.Point{X: vg.Length(x), Y: vg.Length(-y)}.Scale(radius)); i == 0 {
			path.Move(corner)
		} else {
			path.Line(corner)
		}
	}
	if path.Close(); !p.hollow {
		c.Fill(path)
		return
	}
	c.SetColor(color.White)
	c.Fill(path)
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1.1})
	c.Stroke(path)
}

func (s Style) pen() pen {
	i := int(s)
	return pen{
		draw.LineStyle{Color: Color(i), Width: 1.3, Dashes: dashes[i%len(dashes)]},
		draw.GlyphStyle{Color: Color(i), Radius: 2.8, Shape: markers[(i+i/len(dashes))%len(markers)]},
	}
}

func (s Style) solid() pen {
	p := s.pen()
	p.line.Dashes = nil
	return p
}

func (p pen) Thumbnail(c *draw.Canvas) {
	c.StrokeLine2(p.line, c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
	c.DrawGlyph(p.marker, c.Center())
}
