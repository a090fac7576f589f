package dillon

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
)

func importanceBars(s Summary, d design) (*plot.Plot, error) {
	const width = 14
	p := plot.New()
	p.Title.Text, p.Y.Label.Text, p.Legend.Top = "Forest importances, "+d.String(), "mean importance", true
	for i, g := range s.Groups {
		bars, err := plotter.NewBarChart(plotter.Values(g.Importances), width)
		if err != nil {
			return nil, err
		}
		bars.Color, bars.LineStyle.Width = plots.Color(i), 0
		bars.Offset = width * (vg.Length(i) - vg.Length(len(s.Groups)-1)/2)
		p.Add(bars)
		p.Legend.Add(string(g.Relation), bars)
	}
	p.NominalX(featureNames...)
	p.Y.Max = 1
	return p, nil
}

// grid is a square of values for a heat map.
type grid struct {
	xs, ys, values []float64
}

func (g grid) Dims() (int, int)          { return len(g.xs), len(g.ys) }
func (g grid) X(column int) float64      { return g.xs[column] }
func (g grid) Y(row int) float64         { return g.ys[row] }
func (g grid) Z(column, row int) float64 { return g.values[row*len(g.xs)+column] }

func (s Session) label() string {
	parts := slices.DeleteFunc([]string{s.Keyboard, s.Subject, s.Session}, func(part string) bool { return part == "" })
	return document.OneLine(strings.Join(parts, " / "))
}

func (t *Trial) pairMatrix(d design) (*plot.Plot, error) {
	order := make([]int, len(t.Sessions))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(t.Sessions[a].Keyboard, t.Sessions[b].Keyboard) })
	var g grid
	var names []string
	var cells plotter.XYLabels
	for row, a := range order {
		g.xs, names = append(g.xs, float64(row)), append(names, t.Sessions[a].label())
		for column, b := range order {
			accuracy := math.NaN()
			if a != b {
				accuracy = t.pair(a, b).under(d).Accuracy
				cells.XYs = append(cells.XYs, plotter.XY{X: float64(column), Y: float64(row)})
				cells.Labels = append(cells.Labels, fmt.Sprintf("%.0f", 100*accuracy))
			}
			g.values = append(g.values, accuracy)
		}
	}
	g.ys = g.xs
	// The scale is wider than the values, which keeps the colors light enough to write on, and turns at the paper's rule.
	scale := moreland.SmoothBlueRed()
	scale.SetMax(1)
	heat := plotter.NewHeatMap(g, scale.Palette(64))
	heat.Min, heat.Max, heat.Underflow = differentAbove-0.45, differentAbove+0.45, heat.Palette.Colors()[0]
	labels, err := plotter.NewLabels(cells)
	if err != nil {
		return nil, err
	}
	for i := range labels.TextStyle {
		style := &labels.TextStyle[i]
		style.XAlign, style.YAlign, style.Font.Size = draw.XCenter, draw.YCenter, 8
	}
	p := plot.New()
	p.Title.Text = "Forest accuracy in %, " + d.String() + "; red is over 70, two typists by the paper's rule"
	p.Add(heat, labels)
	p.NominalX(names...)
	p.NominalY(names...)
	p.X.Label.Text = "keyboard / subject / session"
	p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	return p, nil
}

// twoTone is a palette of the outside and the inside of a region.
type twoTone struct{}

func (twoTone) Colors() []color.Color { return []color.Color{color.White, color.Gray{Y: 220}} }
