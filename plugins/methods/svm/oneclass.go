// Package svm holds the one-class and the two-class support vector machine, which share one solver.
package svm

import (
	"fmt"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// OneClass is oc-svm: the decision value of a one-class SVM (Schölkopf et al. 2001), on LIBSVM's scale.
func OneClass() sdk.Method {
	return sdk.Method{
		Name: "oc-svm", Version: "1", Deterministic: true,
		Summary: "One-class SVM with an RBF kernel",
		Params: []sdk.Param{
			sdk.Float("nu", 0.5, "the largest share of the enrollment left outside the boundary").Between(1e-6, 1),
			gammaParam(),
			toleranceParam(),
			sdk.Int("pca", 0, "principal components of the enrollment to keep; 0 keeps the features").Between(0, maxFeatures),
			sdk.Bool("standardize", true, "give each feature the mean 0 and the SD 1 over the enrollment"),
		},
		Needs: sdk.Needs{FeaturesOnly: true},
		New: func(setup sdk.Setup) (sdk.Model, error) {
			p := setup.Params
			model := oneClass{p.Float("nu"), p.Float("gamma"), p.Float("tolerance"), p.Int("pca"), p.Bool("standardize")}
			return model, checkFeatureCount(setup, "pca")
		},
	}
}

const maxFeatures = 10_000

func gammaParam() sdk.Param {
	return sdk.Float("gamma", 0, "the kernel is exp(-gamma * squared distance); 0 means 1/features").Between(0, 1e6)
}

func toleranceParam() sdk.Param {
	return sdk.Float("tolerance", 1e-3, "the solver stops when the optimality conditions hold this closely").Between(1e-9, 1)
}

func checkFeatureCount(setup sdk.Setup, name string) error {
	if n := setup.Params.Int(name); n > len(setup.FeatureNames) {
		return fmt.Errorf("parameter %s is %d, but the data has only %d features", name, n, len(setup.FeatureNames))
	}
	return nil
}

type oneClass struct {
	nu, gamma, tolerance float64
	components           int
	standardize          bool
}

func (m oneClass) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	rows := columns.Rows(attempts)
	transform := columns.Identity(len(rows[0]))
	if m.standardize {
		transform = columns.Standardize(rows)
	}
	points := transform.All(rows)
	if m.components > 0 {
		axes, _, err := columns.PrincipalAxes(points)
		if err != nil {
			return nil, err
		}
		project := columns.Project(columns.Each(points, columns.Mean), axes[:m.components])
		transform, points = transform.Then(project), project.All(points)
	}
	s := newSolver(newRBF(m.gamma, transform.Width), points)
	// The coefficients sum to nu * n. As in LIBSVM, the first points start with all of it.
	for i := range points {
		s.high[i] = 1
		s.coefficients[i] = min(1, max(0, float64(m.nu*float64(len(points)))-float64(i)))
	}
	return s.fit(transform, m.tolerance)
}
