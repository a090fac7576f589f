package likelihood

import "gonum.org/v1/gonum/mat"

const (
	// levelVariance is that of a shift of all holds, or of all gaps, where a single value's is 1.
	levelVariance = 1.5
	// These weigh the log ratio and the contrast under changed conditions, as shares of their usual weights,
	changedRatio, changedContrast = 0.32, 0.6
	// and these the likeness of three traits.
	roughnessWeight, hesitationWeight, unevennessWeight = 0.14, 0.1, 0.05
	// Firmness costs by the square of its change, and earns by its own square, since few others share a rare one.
	firmnessCost, rarityWeight = 0.29, 0.06
	// The hypothesis costs changedCost, and the share of the enrollment that is missing, since the forecast
	// already allows for change.
	changedCost = 0.2
)

// changedConditions is a second hypothesis: that the subject typed the attempt, but with one hand in
// place of two, say, or on another keyboard. It decides the order of attempts that all fit the usual model badly.
// Its densities take a row's first columns: the holds and the press-to-press times.
type changedConditions struct {
	blocks   []block
	everyone *density
}

func newChangedConditions(blocks []block, everyone []student, correlations *mat.SymDense) (*changedConditions, error) {
	width := max(1, blockOf(blocks, hold).to, blockOf(blocks, pressToPress).to)
	d, err := newDensity(everyone[:width], correlations.SliceSym(0, width).(*mat.SymDense))
	return &changedConditions{blocks, d}, err
}

// enroll gives the function that scores a probe under this hypothesis.
func (c *changedConditions) enroll(marginals []student, correlations *mat.SymDense, own traits, missing float64) (
	func(probe *passwordProbe, contrast float64) float64, error,
) {
	width := len(c.everyone.marginals)
	covariance := plusIdentity(1, correlations.SliceSym(0, width).(*mat.SymDense), 0)
	for _, b := range c.blocks {
		for i := b.from; i < min(b.to, width); i++ {
			for j := b.from; j <= i; j++ {
				covariance.SetSym(i, j, covariance.At(i, j)+levelVariance)
			}
		}
	}
	subject, err := newDensity(marginals[:width], covariance)
	return func(probe *passwordProbe, contrast float64) float64 {
		ratio := subject.logRatio(probe.row, probe.changedLogDensity)
		return float64(changedRatio*ratio) + float64(changedContrast*contrast) + likeness(own, probe.traits) - changedCost - missing
	}, err
}

func likeness(own, probe traits) float64 {
	change := probe[firmness] - own[firmness]
	return float64(rarityWeight*probe[firmness]*probe[firmness]) - float64(firmnessCost*change*change) +
		float64(roughnessWeight*own[roughness]*probe[roughness]) +
		float64(hesitationWeight*own[hesitation]*probe[hesitation]) +
		float64(unevennessWeight*own[unevenness]*probe[unevenness])
}
