package dillon

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/internal/plots"
)

const (
	maxRegions  = 10
	regionSteps = 120
)

// regions draws, for each typist on each keyboard, the one-class SVM of the first session with
// the windows of their second and of someone else.
func (t *Trial) regions(ctx context.Context, m methods) ([][]*plot.Plot, error) {
	svm, err := m.oneClassSVM(ctx)
	if err != nil {
		return nil, err
	}
	defer svm.close()
	var panels [][]*plot.Plot
	for trained := 0; trained+1 < len(t.Sessions) && len(panels) < maxRegions; trained++ {
		related := func(other int, r Relation) bool {
			return other >= 0 && relate(t.Sessions[trained], t.Sessions[other]) == r
		}
		if !related(trained+1, SameTypist) || related(trained-1, SameTypist) {
			continue
		}
		shown := []int{trained + 1}
		for ahead := range t.Sessions {
			if other := (trained + ahead) % len(t.Sessions); related(other, OtherTypist) {
				shown = append(shown, other)
				break
			}
		}
		if _, err := svm.enroll(ctx, asPublished.points(t.Sessions, trained, trained), 0); err != nil {
			return nil, err
		}
		row := make([]*plot.Plot, designs)
		for d := range designs {
			if row[d], err = t.region(ctx, svm, d, trained, shown); err != nil {
				return nil, err
			}
		}
		panels = append(panels, row)
	}
	return panels, nil
}

func (t *Trial) region(ctx context.Context, svm method, d design, trained int, shown []int) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text = fmt.Sprintf("Trained on %s, %v; gray is accepted", t.Sessions[trained].label(), d)
	p.X.Label.Text, p.Y.Label.Text, p.Legend.Top = "component 1", "component 2", true
	everything := d.points(t.Sessions, trained, trained)
	var layers []plot.Plotter
	for i, session := range shown {
		points := d.points(t.Sessions, trained, session)
		everything = append(everything, points...)
		xys := make(plotter.XYs, len(points))
		for j, point := range points {
			xys[j] = plotter.XY{X: point[0], Y: point[1]}
		}
		dots, err := plotter.NewScatter(xys)
		if err != nil {
			return nil, err
		}
		dots.Color, dots.Radius, dots.Shape = plots.Color(i), 1.6, []draw.GlyphDrawer{draw.CircleGlyph{}, draw.CrossGlyph{}}[i]
		layers = append(layers, dots)
		share := t.inlierShares(t.pair(trained, session), d)[direction(trained, session)]
		p.Legend.Add(fmt.Sprintf("%s: %s inside", t.Sessions[session].label(), wholePercent(share)), dots)
	}
	inside, err := acceptedArea(ctx, svm, everything)
	if err != nil {
		return nil, err
	}
	heat := plotter.NewHeatMap(inside, twoTone{})
	heat.Min, heat.Max, heat.Rasterized = 0, 1, true
	p.Add(slices.Insert(layers, 0, plot.Plotter(heat))...)
	return p, nil
}

// acceptedArea scores a grid around the points, with room above them for the legend.
func acceptedArea(ctx context.Context, svm method, points rows) (g grid, err error) {
	xs, ys := column(points, 0), column(points, 1)
	low, high := floats.Min(ys)-0.5, floats.Max(ys)+0.5
	g.xs = floats.Span(make([]float64, regionSteps), floats.Min(xs)-0.5, floats.Max(xs)+0.5)
	g.ys = floats.Span(make([]float64, regionSteps), low, high+0.15*(high-low))
	var probes rows
	for _, y := range g.ys {
		for _, x := range g.xs {
			probes = append(probes, []float64{x, y})
		}
	}
	scores, err := svm.score(ctx, probes)
	g.values = make([]float64, len(scores))
	for i, score := range scores {
		if score > 0 {
			g.values[i] = 1
		}
	}
	return g, err
}
