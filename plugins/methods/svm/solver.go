package svm

import (
	"fmt"
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/methods/internal/panel"
	"github.com/keybench/keybench/plugins/sdk"
)

// solver minimizes ½ aᵀQa + pᵀa, where Q[i][j] = y[i] y[j] K(i, j), keeping yᵀa as it starts and
// each a[i] between 0 and bound[i]. It is the sequential minimal optimization of LIBSVM (Fan, Chen
// and Lin 2005), and takes the same steps until it starts to shrink the problem.
//
// It works on the signed coefficients y[i] a[i], which takes the labels out of every loop.
//
// Products are wrapped in float64(...), which keeps the compiler from fusing them with a sum on
// some processors: one bit of difference can change the steps, and the scores by the tolerance.
type solver struct {
	kernel *gram
	// low[i] <= coefficients[i] <= high[i], and one of the two limits is 0.
	coefficients, low, high []float64
	// linearTerm[i] is -y[i] p[i].
	linearTerm []float64
	// slope[i], the negated gradient, is how fast the objective falls as coefficients[i] rises. It is up to date only for the active ones.
	slope  []float64
	active []int
	// atLow[i] and atHigh[i] are -Inf where coefficients[i] is at that limit, and otherwise 0. Adding one to a slope
	// rules the coefficient out without a branch, which the processor could not predict.
	atLow, atHigh []float64
}

// leastCurvature stands in for the curvature between identical points.
const leastCurvature = 1e-12

func newSolver(k kernel, points [][]float64) *solver {
	zeros := func() []float64 { return make([]float64, len(points)) }
	return &solver{
		kernel: newGram(k, points), coefficients: zeros(), low: zeros(), high: zeros(), linearTerm: zeros(), slope: zeros(),
		atLow: zeros(), atHigh: zeros(),
	}
}

// fit solves the problem, whose points are images under the transform, and keeps the support vectors.
func (s *solver) fit(transform columns.Transform, tolerance float64) (sdk.Template, error) {
	defer s.kernel.release()
	offset, err := s.solve(tolerance)
	if err != nil {
		return nil, err
	}
	var vectors [][]float64
	var weights []float64
	for i, c := range s.coefficients {
		if c != 0 {
			vectors, weights = append(vectors, s.kernel.points[i]), append(weights, c)
		}
	}
	return panel.Template{Transform: transform, Scores: s.kernel.kernel.decision(vectors, weights, offset)}, nil
}

// solve returns the offset: a point's decision value is Σ coefficients[i] K(i, point) + offset.
func (s *solver) solve(tolerance float64) (offset float64, err error) {
	s.activateAll()
	n := len(s.slope)
	limit, nextShrink := max(10_000_000, 100*n), min(n, 1000)
	recheckAt := math.Inf(1)
	for steps := range limit {
		up := s.steepest()
		down, violation := s.partner(up)
		// Coefficients may have been set aside too soon, so all come back at each tenfold gain, and at the end.
		if len(s.active) < n && violation < max(tolerance, recheckAt) {
			s.activateAll()
			up = s.steepest()
			down, violation = s.partner(up)
			nextShrink = steps
		}
		if violation < tolerance {
			return s.offset(), nil
		}
		if steps >= nextShrink {
			if len(s.active) == n {
				recheckAt = violation / 10
			}
			s.shrink(s.slope[up]-violation, s.slope[up])
			nextShrink = steps + 100
		}
		s.step(up, down)
	}
	return 0, fmt.Errorf("the SVM did not converge in %d steps: lower C or raise the tolerance", limit)
}

// activateAll works out every slope afresh.
func (s *solver) activateAll() {
	s.active = s.active[:0]
	copy(s.slope, s.linearTerm)
	for i, c := range s.coefficients {
		s.active = append(s.active, i)
		if s.markLimits(i); c != 0 {
			for k, similarity := range s.kernel.row(i) {
				s.slope[k] -= float64(c * float64(similarity))
			}
		}
	}
}

func (s *solver) markLimits(i int) {
	s.atLow[i], s.atHigh[i] = 0, 0
	if s.coefficients[i] <= s.low[i] {
		s.atLow[i] = math.Inf(-1)
	}
	if s.coefficients[i] >= s.high[i] {
		s.atHigh[i] = math.Inf(-1)
	}
}

// shrink sets aside coefficients that are at a limit, with a slope that no step could move them along.
func (s *solver) shrink(leastSlope, mostSlope float64) {
	s.active = slices.DeleteFunc(s.active, func(i int) bool {
		return s.coefficients[i] == s.low[i] && s.slope[i] < leastSlope || s.coefficients[i] == s.high[i] && s.slope[i] > mostSlope
	})
}

// steepest finds the coefficient with the greatest slope that can rise, the last on a tie, or -1.
func (s *solver) steepest() int {
	up, most := -1, -math.MaxFloat64
	slopes, atHigh := s.slope, s.atHigh[:len(s.slope)]
	for _, i := range s.active {
		if slope := slopes[i] + atHigh[i]; slope >= most {
			up, most = i, slope
		}
	}
	return up
}

// partner finds the coefficient whose fall, against the rise of up, lowers the objective most.
// The violation of the optimality conditions is 0 where there is none.
func (s *solver) partner(up int) (down int, violation float64) {
	if up < 0 {
		return -1, 0
	}
	slopes, n := s.slope, len(s.slope)
	row, atLow, diagonal := s.kernel.row(up)[:n], s.atLow[:n], s.kernel.diagonal[:n]
	steepest, own, most := slopes[up], diagonal[up], math.SmallestNonzeroFloat64
	for _, i := range s.active {
		gap := steepest - slopes[i] + atLow[i]
		if gap > violation {
			violation = gap
		}
		// The gain has the sign of the gap, so that one comparison also rules out the gaps that lead uphill.
		if gain := gap * math.Abs(gap) / curvature(own, diagonal[i], row[i]); gain >= most {
			down, most = i, gain
		}
	}
	return down, violation
}

// curvature is the objective's along a step between two points, from their similarities to themselves and to each other.
func curvature(first, second float64, both float32) float64 {
	if c := first + second - 2*float64(both); c > 0 {
		return c
	}
	return leastCurvature
}

// step moves the best amount from one coefficient to the other.
func (s *solver) step(up, down int) {
	rowUp, rowDown := s.kernel.row(up), s.kernel.row(down)
	roomUp, roomDown := s.high[up]-s.coefficients[up], s.coefficients[down]-s.low[down]
	amount := min((s.slope[up]-s.slope[down])/curvature(s.kernel.diagonal[up], s.kernel.diagonal[down], rowUp[down]), roomUp, roomDown)
	s.coefficients[up] += amount
	s.coefficients[down] -= amount
	// Rounding must not leave a coefficient a hair away from its limit.
	if amount == roomUp {
		s.coefficients[up] = s.high[up]
	}
	if amount == roomDown {
		s.coefficients[down] = s.low[down]
	}
	s.markLimits(up)
	s.markLimits(down)
	slope := s.slope
	rowUp, rowDown = rowUp[:len(slope)], rowDown[:len(slope)]
	for _, i := range s.active {
		slope[i] -= float64(amount * (float64(rowUp[i]) - float64(rowDown[i])))
	}
}

// offset is the mean slope of the coefficients between their limits, or else the middle of the range that fits.
func (s *solver) offset() float64 {
	sum, free, least, most := 0.0, 0, math.Inf(-1), math.Inf(1)
	for i, slope := range s.slope {
		switch s.coefficients[i] {
		case s.low[i]:
			least = max(least, slope)
		case s.high[i]:
			most = min(most, slope)
		default:
			sum, free = sum+slope, free+1
		}
	}
	switch {
	case free > 0:
		return sum / float64(free)
	case math.IsInf(least, -1): // nu = 1 puts every coefficient at its upper limit
		return most
	}
	return (least + most) / 2
}
