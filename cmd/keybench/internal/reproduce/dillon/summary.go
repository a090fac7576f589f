package dillon

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/scorecards/metrics"
)

const (
	// differentAbove is the paper's rule: a forest that is more accurate than this has met two typists.
	differentAbove = 0.70
	significance   = 0.05
)

// Summary sums up one design over all pairs of all trials.
type Summary struct {
	// Groups has one for each relation that the data holds.
	Groups []Group `json:"groups"`
	// ForestEER and SVMEER are those of telling, from the accuracy or the inlier share, whether
	// two sessions on one keyboard are one typist's.
	ForestEER float64 `json:"forest_eer"`
	SVMEER    float64 `json:"svm_eer"`
}

// Group sums up the pairs with one relation. Significant and Importances have a value for each feature.
type Group struct {
	Relation Relation `json:"relation"`
	Pairs    int      `json:"pairs"`
	// Significant is the share of pairs whose Kolmogorov-Smirnov p is under 0.05.
	Significant []float64 `json:"ks_significant"`
	Inliers     float64   `json:"inlier_share"`
	Accuracy    float64   `json:"accuracy"`
	// CalledDifferent is the share of pairs with an accuracy over 0.70.
	CalledDifferent float64   `json:"called_different"`
	Importances     []float64 `json:"importances"`

	accuracies, inliers []float64
}

func (s Summary) group(r Relation) (Group, bool) {
	i := slices.IndexFunc(s.Groups, func(g Group) bool { return g.Relation == r })
	if i < 0 {
		return Group{}, false
	}
	return s.Groups[i], true
}

func summarize(trials []Trial, d design) Summary {
	var s Summary
	for _, relation := range relations {
		if g := gather(trials, d, relation); g.Pairs > 0 {
			s.Groups = append(s.Groups, g)
		}
	}
	same, _ := s.group(SameTypist)
	other, _ := s.group(OtherTypist)
	s.SVMEER = eer(same.inliers, other.inliers)
	s.ForestEER = eer(other.accuracies, same.accuracies)
	return s
}

func gather(trials []Trial, d design, relation Relation) Group {
	g := Group{Relation: relation, Significant: make([]float64, len(featureNames)), Importances: make([]float64, len(featureNames))}
	for _, t := range trials {
		for i := range t.Pairs {
			p := &t.Pairs[i]
			if p.Relation != relation {
				continue
			}
			c := p.under(d)
			g.accuracies = append(g.accuracies, c.Accuracy)
			g.inliers = append(g.inliers, t.inlierShares(p, d)...)
			if c.Importances != nil { // a forest that never splits has none
				floats.Add(g.Importances, c.Importances)
			}
			for j, test := range c.KS {
				if test.P < significance {
					g.Significant[j]++
				}
			}
		}
	}
	g.Pairs = len(g.accuracies)
	for j := range featureNames {
		g.Significant[j] /= float64(g.Pairs)
		g.Importances[j] /= float64(g.Pairs)
	}
	g.Inliers, g.Accuracy = stat.Mean(g.inliers, nil), stat.Mean(g.accuracies, nil)
	g.CalledDifferent = metrics.Ratio(countAbove(g.accuracies, differentAbove), g.Pairs)
	return g
}

// eer is that of telling the values that should be higher from those that should be lower.
func eer(higher, lower []float64) float64 {
	return metrics.NewCurve(higher, lower).EER()
}
