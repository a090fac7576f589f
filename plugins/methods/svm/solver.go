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
}

// leastCurvature stands in for the curvature between identical points.
const leastCurvature = 1e-12

func newSolver(k kernel, points [][]float64) *solver {
	zeros := func() []float64 { return make([]float64, len(points)) }
	return &solver{kernel: newGram(k, points), coefficients: zeros(), low: zeros(), high: zeros(), linearTerm: zeros(), slope: zeros()}
}

// fit solves the problem, whose points are images under the transform, and keeps the support vectors.
func (s *solver) fit(transform columns.Transform, tolerance float64) (sdk.Template, error) {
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
		if c != 0 {
			for k, similarity := range s.kernel.row(i) {
				s.slope[k] -= float64(c * float64(similarity))
			}
		}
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
	up, most := -1, math.Inf(-1)
	for _, i := range s.active {
		if slope := s.slope[i]; slope >= most && s.coefficients[i] < s.high[i] {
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
	row, most := s.kernel.row(up), 0.0
	for _, i := range s.active {
		if gap := s.slope[up] - s.slope[i]; gap > 0 && s.coefficients[i] > s.low[i] {
			if gap > violation {
				violation = gap
			}
			if gain := gap * gap / s.curvature(up, i, row); gain >= most {
				down, most = i, gain
			}
		}
	}
	return down, violation
}

func (s *solver) curvature(i, j int, rowI []float32) float64 {
	if c := s.kernel.diagonal[i] + s.kernel.diagonal[j] - 2*float64(rowI[j]); c > 0 {
		return c
	}
	return leastCurvature
}

// step moves the best amount from one coefficient to the other.
func (s *solver) step(up, down int) {
	rowUp, rowDown := s.kernel.row(up), s.kernel.row(down)
	roomUp, roomDown := s.high[up]-s.coefficients[up], s.coefficients[down]-s.low[down]
	amount := min((s.slope[up]-s.slope[down])/s.curvature(up, down, rowUp), roomUp, roomDown)
	s.coefficients[up] += amount
	s.coefficients[down] -= amount
	// Rounding must not leave a coefficient a hair away from its limit.
	if amount == roomUp {
		s.coefficients[up] = s.high[up]
	}
	if amount == roomDown {
		s.coefficients[down] = s.low[down]
	}
	slope := s.slope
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
