package report

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/figures"
	"github.com/keybench/keybench/scorecards/plots"
	"github.com/keybench/keybench/scorecards/render"
)

// shape is the little that the plots keep of a result's scores.
type shape struct {
	det, subjects []plots.Point
	histogram     *plots.Histogram
}

func (r *Report) shapeOf(result *scorecards.Result) (*shape, error) {
	if r.shapes[result] == nil {
		s, err := r.origins[result.Method].read(result.Case)
		if err != nil {
			return nil, err
		}
		if r.shapes[result] = s; result.Trials.Genuine+result.Trials.Impostor > compare.ManyTrials {
			runtime.GC()
		}
	}
	return r.shapes[result], nil
}

func (o origin) read(c scorecards.Case) (*shape, error) {
	evidence := o.run.Evidence
	planned := evidence.Outline().Results
	i := slices.IndexFunc(planned, func(p protocols.Result) bool { return scorecards.CaseOf(p) == c })
	if i < 0 {
		return nil, fmt.Errorf("%s has no scores for %s: see `keybench verify`", o.run.Name, render.CaseName(c))
	}
	outcome, err := evidence.Outcome(o.method, planned[i].Set)
	if err != nil {
		return nil, err
	}
	scored, err := scorecards.TrialsOf(evidence, planned[i], outcome.Scored)
	if err != nil {
		return nil, err
	}
	ranking := figures.Rank(scored)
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
	return s, nil
}
