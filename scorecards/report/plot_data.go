package report

import (
	"slices"

	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// plotData is the little that the plots keep of a result's scores.
type plotData struct {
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
		return chunks(results, plots.MaxSeries)
	}
	return chunks(slices.DeleteFunc(slices.Clone(results), func(r *scorecards.Result) bool { return !slices.Contains(o.Curves, r.Method) }), len(o.Curves))
}

func (o Options) plotDataOf(sorted *metrics.Sorted) *plotData {
	s := &plotData{det: o.detCurve(sorted)}
	for _, model := range sorted.Models {
		s.histograms = append(s.histograms, plots.Bin(model.Curve))
	}
	if !sorted.Anonymous {
		s.subjects = plots.SubjectCurve(sorted.SubjectEERs())
	}
	return s
}

func (r *runsPage) plotDataOf(result *scorecards.Result) *plotData {
	return r.plotData[methodCase{result.Method, result.Case}]
}
