package dillon

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// KS is a two-sample Kolmogorov-Smirnov test.
type KS struct {
	Distance float64 `json:"distance"`
	P        float64 `json:"p"`
}

// sortedFeatures gives each feature's values in every stride-th window.
func sortedFeatures(r rows, stride int) [][]float64 {
	features := make([][]float64, len(featureNames))
	for j := range features {
		for i := 0; i < len(r); i += stride {
			features[j] = append(features[j], r[i][j])
		}
		slices.Sort(features[j])
	}
	return features
}

// testKS takes sorted samples. Its p is that of Kolmogorov's limiting distribution, with Stephens's
// correction for small samples.
func testKS(x, y []float64) KS {
	distance := stat.KolmogorovSmirnov(x, nil, y, nil)
	root := math.Sqrt(float64(len(x)) * float64(len(y)) / float64(len(x)+len(y)))
	lambda := (root + 0.12 + 0.11/root) * distance
	if lambda < 0.2 { // the series is slow here, and p is 1 to twelve places
		return KS{distance, 1}
	}
	var p float64
	for k, sign := 1.0, 2.0; k <= 25; k, sign = k+1, -sign {
		p += sign * math.Exp(-2*k*k*lambda*lambda)
	}
	return KS{distance, p}
}
