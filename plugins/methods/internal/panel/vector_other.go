//go:build !amd64

package panel

func squaredDistances(out *Lanes, p []Lanes, point []float64) {
	squaredDistancesPortable(out, p, point)
}

func decay(values []Lanes, rate float64) { decayPortable(values, rate) }

func weightedSum(out *Lanes, values []Lanes, weights []float64) {
	weightedSumPortable(out, values, weights)
}
