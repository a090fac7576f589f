package svm

import (
	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/panel"
)

// kernel measures the similarity of two points.
type kernel interface {
	self(point []float64) float64
	// similarities compares a point with each of the panels.
	similarities(out []panel.Lanes, point []float64, panels []panel.Panel)
	// decision returns the function Σ weights[i] K(vectors[i], probe) + offset.
	decision(vectors [][]float64, weights []float64, offset float64) func(panel.Panel) panel.Lanes
}

// rbf is exp(-gamma |x - y|²).
type rbf struct{ gamma float64 }

// newRBF takes a gamma of 0 for one over the number of coordinates.
func newRBF(gamma float64, width int) rbf {
	if gamma == 0 {
		gamma = 1 / float64(width)
	}
	return rbf{gamma}
}

func (rbf) self([]float64) float64 { return 1 }

func (k rbf) similarities(out []panel.Lanes, point []float64, panels []panel.Panel) {
	for i, p := range panels {
		p.SquaredDistances(&out[i], point)
	}
	panel.Decay(out, k.gamma)
}

func (k rbf) decision(vectors [][]float64, weights []float64, offset float64) func(panel.Panel) panel.Lanes {
	const together = 16 // vectors whose similarities fit the first-level cache beside the probes
	scratch := make([]panel.Lanes, together)
	return func(probes panel.Panel) (sums panel.Lanes) {
		for start := 0; start < len(vectors); start += together {
			values := scratch[:min(together, len(vectors)-start)]
			for i := range values {
				probes.SquaredDistances(&values[i], vectors[start+i])
			}
			panel.Decay(values, k.gamma)
			panel.WeightedSum(&sums, values, weights[start:])
		}
		floats.AddConst(offset, sums[:])
		return sums
	}
}

// linear is the dot product.
type linear struct{}

// self adds in a fixed order, where that of floats.Dot depends on the processor.
func (linear) self(point []float64) float64 {
	var sums [4]float64
	for j, x := range point {
		if j >= len(point)&^3 {
			j = 0
		}
		sums[j%4] += float64(x * x)
	}
	return (sums[0] + sums[2]) + (sums[1] + sums[3])
}

func (linear) similarities(out []panel.Lanes, point []float64, panels []panel.Panel) {
	clear(out)
	for i, p := range panels {
		panel.WeightedSum(&out[i], p, point)
	}
}

func (linear) decision(vectors [][]float64, weights []float64, offset float64) func(panel.Panel) panel.Lanes {
	var normal []float64
	for i, vector := range vectors {
		if normal == nil {
			normal = make([]float64, len(vector))
		}
		for j, x := range vector {
			normal[j] += float64(weights[i] * x)
		}
	}
	return func(probes panel.Panel) (sums panel.Lanes) {
		panel.WeightedSum(&sums, probes[:len(normal)], normal)
		floats.AddConst(offset, sums[:])
		return sums
	}
}
