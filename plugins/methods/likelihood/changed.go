package likelihood

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// Under changed conditions, these shares of a person's level and pattern are taken to last,
	lastingLevel, lastingPattern = 0.8, 0.3
	// and this share of the correlations among everyone's values.
	lastingCorrelation = 0.4
	// The change has an unknown size. At one standard deviation it moves warped gaps and holds by
	// this much: who types quicker lets keys overlap, and holds them longer.
	gapChange, holdChange = 0.4, -0.16
	// The log ratio under changed conditions enters the score with this weight and at this cost,
	changedWeight, changedCost = 0.1, 0.5
	// through a soft maximum this wide.
	changedSoftness = 0.25
)

// changedConditions is a second hypothesis: that the subject typed the attempt, but with one hand in
// place of two, say, or on another keyboard. It is a Gaussian over the normalized holds and
// press-to-press times. It decides the order of attempts that all fit the usual model badly.
type changedConditions struct {
	blocks []block
	// covariance gives the other columns no correlations, which leaves them out of the ratio.
	covariance mat.Cholesky
}

func newChangedConditions(blocks []block, everyone []student, correlations *mat.SymDense) (*changedConditions, error) {
	c, change := &changedConditions{}, make([]float64, len(everyone))
	for _, b := range blocks {
		if size, used := map[kind]float64{hold: holdChange, pressToPress: gapChange}[b.kind]; used {
			c.blocks = append(c.blocks, b)
			for j := b.from; j < b.to; j++ {
				change[j] = size / (everyone[j].spread * tailStart)
			}
		}
	}
	covariance := plusIdentity(lastingCorrelation*normalizedVariance, correlations, (1-lastingCorrelation)*normalizedVariance)
	for i := range change {
		for j := range i {
			if change[i] == 0 || change[j] == 0 {
				covariance.SetSym(i, j, 0)
			}
		}
	}
	covariance.SymRankOne(covariance, 1, mat.NewVecDense(len(change), change))
	if !c.covariance.Factorize(covariance) {
		return nil, errSingular
	}
	return c, nil
}

// enroll takes the subject's centers, and gives a function that raises a score to what this hypothesis
// allows. The centers and the function's row are normalized by everyone's marginals.
func (c *changedConditions) enroll(centers []float64) (func(score float64, row []float64) float64, error) {
	expected, origin := make([]float64, len(centers)), make([]float64, len(centers))
	for _, b := range c.blocks {
		level, pattern := b.split(centers, origin)
		floats.ScaleTo(b.of(expected), lastingPattern, pattern)
		floats.AddConst(float64(lastingLevel*level), b.of(expected))
	}
	var solved mat.VecDense
	err := c.covariance.SolveVecTo(&solved, mat.NewVecDense(len(expected), expected))
	weights := solved.RawVector().Data
	offset := floats.Dot(weights, expected) / 2
	return func(score float64, row []float64) float64 {
		changed := float64(changedWeight*(floats.Dot(weights, row)-offset)) - changedCost
		return max(score, changed) + float64(changedSoftness*math.Log1p(math.Exp(-math.Abs(score-changed)/changedSoftness)))
	}, err
}
