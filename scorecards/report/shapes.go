package report

import (
	"slices"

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

func (o Options) detCurve(sorted *metrics.Sorted) []plots.Point {
	var models []metrics.Curve
	for _, model := range sorted.Models {
		if models = append(models, model.Curve); o.DET.Matching {
			models[len(models)-1] = model.Scored()
		}
	}
	return plots.MeanDETCurve(models)
}

// detGroups shares the results of one case out among plots. Chosen curves go in one.
func (o Options) detGroups(results []*scorecards.Result) [][]*scorecards.Result {
	if o.Curves == nil {
		return pages(results, plots.MaxSeries)
	}
	return pages(slices.DeleteFunc(slices.Clone(results), func(r *scorecards.Result) bool { return !slices.Contains(o.Curves, r.Method) }), len(o.Curves))
}

func (o Options) shapeOf(sorted *metrics.Sorted) *shape {
	s := &shape{det: o.detCurve(sorted)}
	for _, model := range sorted.Models {
		s.histograms = append(s.histograms, plots.Bin(model.Curve))
	}
	if !sorted.Anonymous {
		s.subjects = plots.SubjectCurve(sorted.SubjectEERs())
	}
	return s
}

func (r *runsPage) shapeOf(result *scorecards.Result) *shape {
	return r.shapes[methodCase{result.Method, result.Case}]
}
