package report

import (
	"math"
	"slices"

	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// shape is the little that the plots keep of a result's scores.
type shape struct {
	det, subjects []plots.Point
	histogram     *plots.Histogram
}

type methodCase struct {
	method string
	scorecards.Case
}

func (r *Report) keepShape(method string, c scorecards.Case, ranking *metrics.Ranking) {
	s := &shape{det: plots.DETCurve(ranking.Pooled), histogram: plots.Bin(ranking.Pooled)}
	if !ranking.Anonymous {
		s.subjects = plots.SubjectCurve(slices.DeleteFunc(slices.Clone(ranking.SubjectEERs), math.IsNaN))
	}
	r.shapes[methodCase{method, c}] = s
}

func (r *Report) shapeOf(result *scorecards.Result) *shape {
	return r.shapes[methodCase{result.Method, result.Case}]
}
