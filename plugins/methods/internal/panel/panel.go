// Package panel compares points with many others at once, using vector instructions where the CPU has them.
//
// Every lane goes through the same operations in the same order, so a point's result does not
// depend on its lane or on its neighbors. The portable code does them too, fused where the vector
// code fuses, so that every processor gives the same bits.
package panel

import (
	"math"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// Size is the number of points in a panel.
const Size = 64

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
			s0, s1, s2, s3 = math.FMA(d0, d0, s0), math.FMA(d1, d1, s1), math.FMA(d2, d2, s2), math.FMA(d3, d3, s3)
		}
		out[lane], out[lane+1], out[lane+2], out[lane+3] = s0, s1, s2, s3
	}
}

// expConstants are read by position, in the vector code too.
var expConstants = [...]float64{
	leastExponent,
	math.Log2E,
	3<<51 + 1023, // adding this rounds to a whole number n, and leaves the exponent field of 2^n in the low bits
	math.Ln2,
	// The Taylor series of exp, highest power first. It is within 1e-14 up to ln(2)/2.
	1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}

// decayPortable takes exp(x) as 2^n * exp(x - n ln 2), where n is the whole number nearest to x / ln 2.
func decayPortable(values []Lanes, rate float64) {
	rounder, series := expConstants[2], expConstants[4:]
	for i := range values {
		for lane, x := range &values[i] {
			x = max(-rate*x, leastExponent)
			rounded := float64(x*math.Log2E) + rounder
			x = math.FMA(rounder-rounded, math.Ln2, x)
			sum := series[0]
			for _, coefficient := range series[1:] {
				sum = math.FMA(sum, x, coefficient)
			}
			values[i][lane] = sum * math.Float64frombits(math.Float64bits(rounded)<<52)
		}
	}
}

func weightedSumPortable(out *Lanes, values []Lanes, weights []float64) {
	for i, weight := range weights {
		for lane, x := range &values[i] {
			out[lane] = math.FMA(weight, x, out[lane])
		}
	}
}
