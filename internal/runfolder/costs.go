package runfolder

import (
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// AssessmentCosts gives the timings that go with the assessments of the run's scorecard, if it has any.
func (f *Folder) AssessmentCosts(card *scorecards.Scorecard) ([]scorecards.Cost, error) {
	var costs []scorecards.Cost
	outline := f.Outline()
	for _, a := range card.Assessments {
		method := outline.MethodNumber(a.Method)
		planned := slices.IndexFunc(outline.Results, func(r protocols.Planned) bool {
			return r.Protocol == protocols.Default && r.EnrollKeyboard == a.Keyboard
		})
		if a.Uniqueness == nil || method < 0 || planned < 0 {
			continue // it has no scores
		}
		total, err := f.Cost(method, outline.Results[planned].Set)
		if err != nil {
			return nil, err
		}
		costs = append(costs, scorecards.Cost{
			Method: a.Method, Keyboard: a.Keyboard,
			EnrollSeconds: scorecards.Of(total.EnrollSeconds / float64(total.Enrollments)),
			ScoreSeconds:  scorecards.Of(total.ScoreSeconds / float64(total.Scores)),
		})
	}
	return costs, nil
}
