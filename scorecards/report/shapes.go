package report

import (
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/figures"
	"github.com/keybench/keybench/scorecards/plots"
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

func (r *Report) keepShape(method string, c scorecards.Case, ranking *figures.Ranking) {
	s := &shape{det: plots.DETCurve(ranking.Pooled), histogram: plots.Bin(ranking.Pooled)}
	if !ranking.Anonymous {
		var eers []float64
		for _, curve := range ranking.BySubject() {
			if curve.Defined() {
				eers = append(eers, curve.EER())
			}
		}
		s.subjects = plots.SubjectCurve(eers)
	}
	r.shapes[methodCase{method, c}] = s
}

func (r *Report) shapeOf(result *scorecards.Result) *shape {
	return r.shapes[methodCase{result.Method, result.Case}]
}
