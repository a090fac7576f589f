package protocols

import (
	"math"
	"slices"
)

// median sorts values. It is NaN if there are none.
func median[T int | int64](values []T) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return float64(values[(len(values)-1)/2]+values[len(values)/2]) / 2
}

// lowerMedian suits sizes, where a value that occurs says more than a mean of two.
func lowerMedian(values []int) int {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
