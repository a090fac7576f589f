package likelihood

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

const (
	// freedom is the degrees of freedom of Student's t. Its tails let a pause count for little.
	freedom = 4
	// ownShare is one person's spread over everyone's, where no background says otherwise.
	ownShare = 0.5
	// priorWeight is how many observations a borrowed spread is worth.
	priorWeight = 5
	// fitRounds is the number of reweighting rounds in a fit.
	fitRounds = 5
)

// bell is a Student's t distribution.
type bell struct{ center, spread float64 }

func (b bell) standardize(x float64) float64 { return (x - b.center) / b.spread }

// trust is the weight, in fitting a bell, of a value that lies z spreads from its center.
func trust(z float64) float64 { return (freedom + 1) / (freedom + z*z) }

// fitBell fits weighted values by expectation-maximization. The spread is drawn toward a positive
// prior one, and so stays positive when the values are few or all alike.
func fitBell(values, weights []float64, priorSpread float64) bell {
	b := bell{columns.Median(slices.Clone(values)), priorSpread}
	for range fitRounds {
		var count, trusted, sum, squares float64
		for i, x := range values {
			w, d := weights[i]*trust(b.standardize(x)), x-b.center
			count, trusted, sum, squares = count+weights[i], trusted+w, sum+w*d, squares+w*d*d
		}
		b.center += sum / trusted
		b.spread = shrunkSpread(squares-sum*sum/trusted, count-1, priorSpread, priorWeight)
	}
	return b
}

// shrunkSpread is the root mean of count squares, joined by weight more of the prior spread.
func shrunkSpread(squares, count, prior, weight float64) float64 {
	return math.Sqrt((squares + weight*prior*prior) / (count + weight))
}

// fitBells fits each column of the rows.
func fitBells(rows [][]float64, weights, priorSpreads []float64) []bell {
	bells, column := make([]bell, len(priorSpreads)), make([]float64, len(rows))
	for j := range bells {
		for i, row := range rows {
			column[i] = row[j]
		}
		bells[j] = fitBell(column, weights, priorSpreads[j])
	}
	return bells
}

// logSum adds up logarithms of values of at least 1, taking few logarithms to do so.
type logSum struct{ sum, product float64 }

func newLogSum() logSum { return logSum{product: 1} }

func (s logSum) plus(x float64) logSum {
	if s.product > 1e100 {
		return logSum{s.sum + math.Log(s.product), x}
	}
	return logSum{s.sum, s.product * x}
}

func (s logSum) total() float64 { return s.sum + math.Log(s.product) }

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }
