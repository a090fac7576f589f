package panel

import "golang.org/x/sys/cpu"

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ
)

// half is as many lanes as the AVX2 code takes at once.
const half = Size / 2

func squaredDistances(out *Lanes, p []Lanes, point []float64) {
	switch {
	case len(p) == 0 || !hasAVX2:
		squaredDistancesPortable(out, p, point)
	case hasAVX512:
		squaredDistancesAVX512(&out[0], &p[0][0], point)
	default:
		squaredDistancesAVX2(&out[0], &p[0][0], point)
		squaredDistancesAVX2(&out[half], &p[0][half], point)
	}
}

func decay(values []Lanes, rate float64) {
	constants := [1 + len(expConstants)]float64{-rate}
	switch copy(constants[1:], expConstants[:]); {
	case !hasAVX2:
		decayPortable(values, rate)
	case hasAVX512:
		decayAVX512(values, &constants)
	default:
		decayAVX2(values, &constants)
	}
}

func weightedSum(out *Lanes, values []Lanes, weights []float64) {
	if len(values) == 0 || !hasAVX2 {
		weightedSumPortable(out, values, weights)
		return
	}
	weightedSumAVX2(&out[0], &values[0][0], weights)
	weightedSumAVX2(&out[half], &values[0][half], weights)
}

//go:noescape
func squaredDistancesAVX2(out, lanes *float64, numbers []float64)

//go:noescape
func squaredDistancesAVX512(out, lanes *float64, numbers []float64)

//go:noescape
func weightedSumAVX2(out, lanes *float64, numbers []float64)

//go:noescape
func decayAVX2(values []Lanes, constants *[17]float64)

//go:noescape
func decayAVX512(values []Lanes, constants *[17]float64)
