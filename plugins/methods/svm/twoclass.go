package svm

import (
	"errors"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// TwoClass is svm-rbf: the decision value of an SVM that separates the subject from the background.
func TwoClass() sdk.Method {
	return sdk.Method{
		Name: "svm-rbf", Version: "1", Deterministic: true, EnrollsOnOne: true,
		Summary: "Two-class SVM of the subject against other people",
		Params: []sdk.Param{
			sdk.Float("C", 1, "the cost of a training attempt inside the margin").Between(1e-6, 1e6),
			gammaParam(),
			sdk.String("kernel", "rbf", "the similarity of two attempts").OneOf("rbf", "linear"),
			sdk.Int("mrmr", 0, "features to select by relevance and redundancy; 0 keeps all").Between(0, maxFeatures),
			toleranceParam(),
		},
		Needs: sdk.Needs{Background: sdk.BackgroundRequired, BackgroundLimit: 500, FeaturesOnly: true},
		New: func(setup sdk.Setup) (sdk.Model, error) {
			p := setup.Params
			return &twoClass{
				cost: p.Float("C"), gamma: p.Float("gamma"), tolerance: p.Float("tolerance"),
				linear: p.String("kernel") == "linear", selected: p.Int("mrmr"),
			}, checkFeatureCount(setup, "mrmr")
		},
	}
}

type twoClass struct {
	cost, gamma, tolerance float64
	linear                 bool
	selected               int
	background             [][]float64
}

func (m *twoClass) Train(background []sdk.LabeledAttempt, _ *rand.Rand) error {
	if len(background) == 0 {
		return errors.New("the background is empty")
	}
	m.background = columns.BackgroundRows(background)
	return nil
}

func (m *twoClass) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	own := len(attempts)
	rows := append(columns.Rows(attempts), m.background...)
	transform := columns.Standardize(rows)
	points := transform.All(rows)
	if m.selected > 0 {
		keep := columns.Select(selectMRMR(points, own, m.selected))
		transform, points = transform.Then(keep), keep.All(points)
	}
	var k kernel = newRBF(m.gamma, transform.Width)
	if m.linear {
		k = linear{}
	}
	s := newSolver(k, points)
	// Each class bears half of the total cost.
	half := m.cost * float64(len(points)) / 2
	for i := range points {
		if i < own {
			s.linearTerm[i], s.high[i] = 1, half/float64(own)
		} else {
			s.linearTerm[i], s.low[i] = -1, -half/float64(len(m.background))
		}
	}
	return s.fit(transform, m.tolerance)
}
