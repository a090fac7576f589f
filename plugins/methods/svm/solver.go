package svm

import (
	"fmt"
	"math"
)

// solver minimizes ½ aᵀQa + pᵀa, where Q[i][j] = y[i] y[j] K(i, j), keeping yᵀa as it starts and
// each a[i] between 0 and bound[i]. It is the sequential minimal optimization of LIBSVM (Fan, Chen
// and Lin 2005), without shrinking.
//
// It works on the signed coefficients y[i] a[i], which takes the labels out of every loop.
type solver struct {
	kernel *gram
	// low[i] <= coefficients[i] <= high[i], and one of the two limits is 0.
	coefficients, low, high []float64
	// pull[i] is how fast the objective falls as coefficients[i] rises. It starts as -y[i] p[i].
	pull []float64
}

// leastCurvature stands in for the curvature between identical points.
const leastCurvature = 1e-12

// solve returns the offset: a point's decision value is Σ coefficients[i] K(i, point) + offset.
func (s *solver) solve(tolerance float64) (offset float64, err error) {
	for i, c := range s.coefficients {
		if c != 0 {
			for k, similarity := range s.kernel.row(i) {
				s.pull[k] -= c * float64(similarity)
			}
		}
	}
	limit := max(10_000_000, 100*len(s.pull))
	for range limit {
		up := s.steepest()
		if up < 0 {
			return s.offset(), nil
		}
		down, violation := s.partner(up)
		if violation < tolerance {
			return s.offset(), nil
		}
		s.step(up, down)
	}
	return 0, fmt.Errorf("the SVM did not converge in %d steps: lower C or raise the tolerance", limit)
}

// steepest finds the coefficient that most wants to rise and can, the last on a tie, or -1.
func (s *solver) steepest() int {
	up, most := -1, math.Inf(-1)
	for i, pull := range s.pull {
		if pull >= most && s.coefficients[i] < s.high[i] {
			up, most = i, pull
		}
	}
	return up
}

// partner finds the coefficient whose fall, against the rise of up, lowers the objective most.
// The violation of the optimality conditions is 0 where there is none.
func (s *solver) partner(up int) (down int, violation float64) {
	row, most := s.kernel.row(up), 0.0
	for i, pull := range s.pull {
		if gap := s.pull[up] - pull; gap > 0 && s.coefficients[i] > s.low[i] {
			violation = max(violation, gap)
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
	amount := min((s.pull[up]-s.pull[down])/s.curvature(up, down, rowUp), roomUp, roomDown)
	s.coefficients[up] += amount
	s.coefficients[down] -= amount
	// Rounding must not leave a coefficient a hair away from its limit.
	if amount == roomUp {
		s.coefficients[up] = s.high[up]
	}
	if amount == roomDown {
		s.coefficients[down] = s.low[down]
	}
	for i := range s.pull {
		s.pull[i] -= amount * (float64(rowUp[i]) - float64(rowDown[i]))
	}
}

// offset is the mean pull on the coefficients between their limits, or else the middle of the range that fits.
func (s *solver) offset() float64 {
	sum, free, least, most := 0.0, 0, math.Inf(-1), math.Inf(1)
	for i, pull := range s.pull {
		switch s.coefficients[i] {
		case s.low[i]:
			least = max(least, pull)
		case s.high[i]:
			most = min(most, pull)
		default:
			sum, free = sum+pull, free+1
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
