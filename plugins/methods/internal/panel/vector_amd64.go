package panel

import "golang.org/x/sys/cpu"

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

//go:noescape
func squaredDistancesAVX2(out *Lanes, p []Lanes, point []float64)

//go:noescape
func decayAVX2(values []Lanes, factor float64, constants *[16]float64)

//go:noescape
func weightedSumAVX2(out *Lanes, values []Lanes, weights []float64)
