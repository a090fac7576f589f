package abm

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// blockSize subjects in a row span the population. Independent draws would leave a small dataset
// without fast typists, say, for many seeds.
const blockSize = 40

// A stratum is one of blockSize equally likely slices of a distribution.
type stratum int

// strata place a subject in the distributions of the three main traits.
type strata struct{ wpm, errorRate, holdFactor stratum }

// dealStrata gives each stratum of each trait to one subject of a block: a Latin hypercube.
func dealStrata(random *rand.Rand) (block [blockSize]strata) {
	wpm, errorRate, holdFactor := random.Perm(blockSize), random.Perm(blockSize), random.Perm(blockSize)
	for i := range block {
		block[i] = strata{stratum(wpm[i]), stratum(errorRate[i]), stratum(holdFactor[i])}
	}
	return block
}

// logNormal squeezes a normal draw into the stratum.
func (s stratum) logNormal(random *rand.Rand, sd float64) float64 {
	within := distuv.UnitNormal.CDF(random.NormFloat64())
	return boundedExp(distuv.UnitNormal.Quantile((float64(s)+within)/blockSize), sd)
}

// logNormal has the median 1.
func logNormal(random *rand.Rand, sd float64) float64 { return boundedExp(random.NormFloat64(), sd) }

// boundedExp stops at three SD, so that a million draws hold no impossible typist.
func boundedExp(z, sd float64) float64 { return math.Exp(sd * clip(z, -3, 3)) }
