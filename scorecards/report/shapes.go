package report

import (
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// shape is the little that the plots keep of a result's scores.
type shape struct {
	det, subjects []plots.Point
	// histograms has one for each model.
	histograms []*plots.Histogram
}

type methodCase struct {
	method string
	scorecards.Case
}

func (r *Report) keepShape(method string, c scorecards.Case, sorted *metrics.Sorted) {
	s := &shape{det: plots.MeanDETCurve(sorted)}
	for _, model := range sorted.Models {
		s.histograms = append(s.histograms, plots.Bin(model.Curve))
	}
	if !sorted.Anonymous {
		s.subjects = plots.SubjectCurve(sorted.SubjectEERs())
	}
	r.shapes[methodCase{method, c}] = s
}

func (r *Report) shapeOf(result *scorecards.Result) *shape {
	return r.shapes[methodCase{result.Method, result.Case}]
}
