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
	slices.Sort(column)
	return (column[(len(column)-1)/2] + column[len(column)/2]) / 2
}

// SD is the sample standard deviation of at least two values, as a spread.
func SD(column []float64) float64 {
	mean, sum := Mean(column), 0.0
	for _, x := range column {
		sum += (x - mean) * (x - mean)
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
