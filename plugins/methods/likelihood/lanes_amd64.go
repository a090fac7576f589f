package likelihood

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX {
		sumMoments, sumPowers = sumMomentsAVX, sumPowersAVX
	}
}

// These check no bounds, and need at least one place.

//go:noescape
func sumMomentsAVX(out *moments, observations []observation, predictions []prediction, places []int32)

//go:noescape
func sumPowersAVX(out, shift, width *lanes, observations []observation, predictions []prediction, places []int32)
