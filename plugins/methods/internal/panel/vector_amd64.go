package panel

import (
	"math"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func squaredDistances(out *Lanes, p []Lanes, point []float64) {
	if hasAVX2 {
		squaredDistancesAVX2(out, p, point)
	} else {
		squaredDistancesPortable(out, p, point)
	}
}

func decay(values []Lanes, rate float64) {
	if hasAVX2 {
		decayAVX2(values, -rate, &expConstants)
	} else {
		decayPortable(values, rate)
	}
}

func weightedSum(out *Lanes, values []Lanes, weights []float64) {
	if hasAVX2 {
		weightedSumAVX2(out, values, weights)
	} else {
		weightedSumPortable(out, values, weights)
	}
}

// expConstants are read by position in decayAVX2.
var expConstants = [...]float64{
	leastExponent,
	math.Log2E,
	3<<51 + 1023, // adding this rounds to a whole number n, and leaves the exponent field of 2^n in the low bits
	math.Ln2,
	// The Taylor series of exp, highest power first. It is within 1e-14 up to ln(2)/2.
	1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}

//go:noescape
func squaredDistancesAVX2(out *Lanes, p []Lanes, point []float64)

//go:noescape
func decayAVX2(values []Lanes, factor float64, constants *[16]float64)

//go:noescape
func weightedSumAVX2(out *Lanes, values []Lanes, weights []float64)
