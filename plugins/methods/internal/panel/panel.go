// Package panel compares points with many others at once, using vector instructions where the CPU has them.
//
// Every lane goes through the same operations in the same order, so a point's result does not
// depend on its lane or on its neighbors.
package panel

import (
	"math"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// Size is the number of points in a panel.
const Size = 32

// Lanes holds one value for each point of a panel.
type Lanes [Size]float64

// Panel holds Size points, one element for each coordinate.
type Panel []Lanes

// Set puts a point in a lane.
func (p Panel) Set(lane int, point []float64) {
	for j, x := range point[:len(p)] {
		p[j][uint(lane)%Size] = x
	}
}

// Pack lays out points in panels. The last panel's spare lanes hold the origin.
func Pack(points [][]float64) []Panel {
	panels := make([]Panel, (len(points)+Size-1)/Size)
	for i, point := range points {
		if i%Size == 0 {
			panels[i/Size] = make(Panel, len(point))
		}
		panels[i/Size].Set(i%Size, point)
	}
	return panels
}

// Template is an sdk.Template that scores a panel of transformed attempts at a time.
type Template struct {
	Transform columns.Transform
	Scores    func(Panel) Lanes
}

// Score implements sdk.Template.
func (t Template) Score(attempts []sdk.Attempt) ([]float64, error) {
	scores, p := make([]float64, len(attempts)), make(Panel, t.Transform.Width)
	for start := 0; start < len(attempts); start += Size {
		for lane := range min(Size, len(attempts)-start) {
			p.Set(lane, t.Transform.Apply(attempts[start+lane].Features))
		}
		lanes := t.Scores(p)
		copy(scores[start:], lanes[:])
	}
	return scores, nil
}

// SquaredDistances sets out to the squared Euclidean distance from a point to each point of the panel.
// It sums squared differences: expanding them into dot products would cancel badly on outliers.
func (p Panel) SquaredDistances(out *Lanes, point []float64) {
	squaredDistances(out, p, point[:len(p)])
}

// Decay replaces each x >= 0 by exp(-rate * x), or by exp(-600) if that is more.
func Decay(values []Lanes, rate float64) { decay(values, rate) }

// leastExponent keeps results, and their products with weights, clear of the slow subnormal numbers.
const leastExponent = -600

// WeightedSum adds weights[i] times values[i] to out, in order of i.
func WeightedSum(out *Lanes, values []Lanes, weights []float64) {
	weightedSum(out, values, weights[:len(values)])
}

func squaredDistancesPortable(out *Lanes, p []Lanes, point []float64) {
	for lane := 0; lane < Size; lane += 4 {
		var s0, s1, s2, s3 float64
		for j, x := range point {
			y := (*[4]float64)(p[j][lane:])
			d0, d1, d2, d3 := x-y[0], x-y[1], x-y[2], x-y[3]
			s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
		}
		out[lane], out[lane+1], out[lane+2], out[lane+3] = s0, s1, s2, s3
	}
}

func decayPortable(values []Lanes, rate float64) {
	for i := range values {
		for lane, x := range &values[i] {
			values[i][lane] = math.Exp(max(-rate*x, leastExponent))
		}
	}
}

func weightedSumPortable(out *Lanes, values []Lanes, weights []float64) {
	for i, weight := range weights {
		for lane, x := range &values[i] {
			out[lane] += weight * x
		}
	}
}
