// Package columns summarizes features over attempts, with the conventions that all built-in methods share.
package columns

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/sdk"
)

// Rows lists the features of each attempt, without copying them.
func Rows(attempts []sdk.Attempt) [][]float64 {
	rows := make([][]float64, len(attempts))
	for i := range attempts {
		rows[i] = attempts[i].Features
	}
	return rows
}

// BackgroundRows is Rows for other people's attempts.
func BackgroundRows(background []sdk.LabeledAttempt) [][]float64 {
	rows := make([][]float64, len(background))
	for i := range background {
		rows[i] = background[i].Features
	}
	return rows
}

// Each gives a summary of each column of at least one row. The summary gets a copy, which it may reorder.
func Each(rows [][]float64, summary func(column []float64) float64) []float64 {
	summaries, column := make([]float64, len(rows[0])), make([]float64, len(rows))
	for j := range summaries {
		for i, row := range rows {
			column[i] = row[j]
		}
		summaries[j] = summary(column)
	}
	return summaries
}

// Mean is the arithmetic mean.
func Mean(column []float64) float64 {
	sum := 0.0
	for _, x := range column {
		sum += x
	}
	return sum / float64(len(column))
}

// Median is the middle value, or the mean of the middle two. It reorders the column.
func Median(column []float64) float64 {
	upper := len(column) / 2
	selectNth(column, upper)
	if len(column)%2 == 1 {
		return column[upper]
	}
	return (slices.Max(column[:upper]) + column[upper]) / 2
}

// selectNth moves the nth smallest value to position n, and no larger one before it.
// Quickselect narrows the range several times faster than sorting, which takes over where that stalls.
func selectNth(values []float64, n int) {
	for rounds := 0; len(values) > 3 && rounds < 32; rounds++ {
		a, b, c := values[0], values[len(values)/2], values[len(values)-1]
		pivot, below := max(min(a, b), min(max(a, b), c)), 0
		for i, x := range values {
			values[i], values[below] = values[below], x
			below += int(math.Float64bits(x-pivot) >> 63) // the sign bit spares a branch
		}
		if below == 0 {
			break
		} else if n < below {
			values = values[:below]
		} else {
			values, n = values[below:], n-below
		}
	}
	slices.Sort(values)
}

// SD is the sample standard deviation of at least two values, as a spread.
func SD(column []float64) float64 {
	mean, sum := Mean(column), 0.0
	for _, x := range column {
		sum += float64((x - mean) * (x - mean)) // never fused, so the same on every processor
	}
	return spread(math.Sqrt(sum / float64(len(column)-1)))
}

// MeanDeviation is the mean absolute deviation from the mean, as a spread.
func MeanDeviation(column []float64) float64 {
	mean, sum := Mean(column), 0.0
	for _, x := range column {
		sum += math.Abs(x - mean)
	}
	return spread(sum / float64(len(column)))
}

// Range is the largest value less the smallest, as a spread.
func Range(column []float64) float64 { return spread(slices.Max(column) - slices.Min(column)) }

// spread makes it safe to divide by the spread of a constant feature.
func spread(x float64) float64 {
	if x < 1e-9 {
		return 1
	}
	return x
}

// Reciprocals replaces each spread by one over it, since multiplying is faster than dividing.
func Reciprocals(spreads []float64) []float64 {
	for j, x := range spreads {
		spreads[j] = 1 / x
	}
	return spreads
}
