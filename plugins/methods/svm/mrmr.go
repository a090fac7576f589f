package svm

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// selectMRMR picks count features by minimum redundancy and maximum relevance (Peng, Long and Ding 2005).
// Each pick has the most mutual information with the class, less its mean mutual information with
// the earlier picks. The points are standardized, and the first own of them are the subject's.
func selectMRMR(points [][]float64, own, count int) []int {
	class := make([]uint8, len(points))
	for i := range own {
		class[i] = 1
	}
	width := len(points[0])
	states, relevance := make([][]uint8, width), make([]float64, width)
	for j := range states {
		states[j] = discretize(points, j)
		relevance[j] = mutualInformation(states[j], class)
	}
	picks := []int{floats.MaxIdx(relevance)}
	redundancy, merit := make([]float64, width), make([]float64, width)
	for len(picks) < count {
		last := picks[len(picks)-1]
		relevance[last] = math.Inf(-1)
		for j := range merit {
			redundancy[j] += mutualInformation(states[j], states[last])
			merit[j] = relevance[j] - redundancy[j]/float64(len(picks))
		}
		picks = append(picks, floats.MaxIdx(merit))
	}
	return picks
}

// discretize sorts a standardized feature into three states, cut half an SD either side of the mean.
func discretize(points [][]float64, feature int) []uint8 {
	states := make([]uint8, len(points))
	for i, point := range points {
		if x := point[feature]; x > 0.5 {
			states[i] = 2
		} else if x >= -0.5 {
			states[i] = 1
		}
	}
	return states
}

// mutualInformation is in nats, between two variables of up to three states.
func mutualInformation(a, b []uint8) float64 {
	var joint [3][3]float64
	for i := range a {
		joint[a[i]][b[i]]++
	}
	n, sum := float64(len(a)), 0.0
	for _, row := range joint {
		for y, both := range row {
			if both > 0 {
				sum += float64(both / n * math.Log(both*n/(floats.Sum(row[:])*(joint[0][y]+joint[1][y]+joint[2][y]))))
			}
		}
	}
	return sum
}
