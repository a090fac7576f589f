// Package forest is the random-forest method (Breiman 2001): the subject against other people.
package forest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// Method is random-forest: the mean, over the trees, of the subject's share of the leaf that an attempt reaches.
func Method() sdk.Method {
	return sdk.Method{
		Name: "random-forest", Version: "1", EnrollsOnOne: true,
		Summary: "Random forest of the subject against other people",
		Params: []sdk.Param{
			sdk.Int("trees", 500, "number of trees").Between(1, 20_000),
			sdk.Int("depth", 10, "most splits between the root and a leaf").Between(1, 100),
			sdk.Int("min_split", 5, "fewest distinct attempts in a node that is split").Between(2, 1_000_000),
			sdk.Int("min_leaf", 2, "fewest distinct attempts in a leaf").Between(1, 1_000_000),
			sdk.Int("features", 0, "features tried at each split; 0 means the square root of their number").Between(0, 10_000),
		},
		Needs: sdk.Needs{Background: sdk.BackgroundRequired, BackgroundLimit: 500, FeaturesOnly: true},
		New:   newModel,
	}
}

type settings struct{ trees, depth, minSplit, minLeaf, tried int }

type model struct {
	settings
	background [][]entry
}

func newModel(setup sdk.Setup) (sdk.Model, error) {
	p, width := setup.Params, len(setup.FeatureNames)
	s := settings{p.Int("trees"), p.Int("depth"), p.Int("min_split"), p.Int("min_leaf"), p.Int("features")}
	if s.tried > width {
		return nil, fmt.Errorf("parameter features is %d, but the data has only %d features", s.tried, width)
	}
	if s.tried == 0 {
		s.tried = int(math.Sqrt(float64(width)))
	}
	return &model{settings: s}, nil
}

func (m *model) Train(background []sdk.LabeledAttempt, _ *rand.Rand) error {
	if len(background) == 0 {
		return errors.New("the background is empty")
	}
	m.background = sortColumns(columns.BackgroundRows(background), 0)
	return nil
}

func (m *model) Enroll(attempts []sdk.Attempt, rng *rand.Rand) (sdk.Template, error) {
	others := len(m.background[0])
	if others+len(attempts) > maxRows {
		return nil, fmt.Errorf("a forest trains on at most %d attempts, not %d", maxRows, others+len(attempts))
	}
	own := sortColumns(columns.Rows(attempts), others)
	features := make([]feature, len(own))
	for j := range features {
		features[j] = mergeColumns(m.background[j], own[j])
	}
	g := newGrower(m.settings, features, others, rng)
	for range m.trees {
		g.growTree()
	}
	return newForest(g), nil
}
