package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

const (
	// degrees is the degrees of freedom of Student's t. Its tails let a pause count for little.
	degrees = 4
	// ownShare is one person's spread over everyone's, where no background says otherwise.
	ownShare = 0.5
	// priorWeight is how many observations a borrowed spread is worth.
	priorWeight = 5
	// fitRounds is the number of reweighting rounds in a fit.
	fitRounds = 5
)

// student is a Student's t distribution.
type student struct{ center, spread float64 }

func (s student) standardize(x float64) float64 { return (x - s.center) / s.spread }

// robustWeight is the weight, in fitting a t distribution, of a value that lies z spreads from its center.
func robustWeight(z float64) float64 { return (degrees + 1) / (degrees + float64(z*z)) }

// fitStudent fits weighted values by expectation-maximization. The spread is drawn toward a positive
// prior one, and so stays positive when the values are few or all alike.
func fitStudent(values, weights []float64, priorSpread float64) student {
	b := student{columns.Median(slices.Clone(values)), priorSpread}
	for range fitRounds {
		var count, total, sum, squares float64
		for i, x := range values {
			w, d := float64(weights[i]*robustWeight(b.standardize(x))), x-b.center
			count, total, sum, squares = count+weights[i], total+w, sum+float64(w*d), squares+float64(w*d*d)
		}
		b.center += sum / total
		b.spread = shrunkSpread(squares-sum*sum/total, count-1, priorSpread, priorWeight)
	}
	return b
}

// shrunkSpread is the root mean of count squares, joined by weight more of the prior spread.
func shrunkSpread(squares, count, prior, weight float64) float64 {
	return math.Sqrt((squares + float64(weight*prior*prior)) / (count + weight))
}

// fitStudents fits each column of the rows.
func fitStudents(rows [][]float64, weights, priorSpreads []float64) []student {
	marginals, column := make([]student, len(priorSpreads)), make([]float64, len(rows))
	for j := range marginals {
		for i, row := range rows {
			column[i] = row[j]
		}
		marginals[j] = fitStudent(column, weights, priorSpreads[j])
	}
	return marginals
}

func centersOf(marginals []student) []float64 {
	centers := make([]float64, len(marginals))
	for j, m := range marginals {
		centers[j] = m.center
	}
	return centers
}

func spreadsOf(marginals []student) []float64 {
	spreads := make([]float64, len(marginals))
	for j, m := range marginals {
		spreads[j] = m.spread
	}
	return spreads
}

// scaleToEffectiveCount makes weights add up to the number of equal ones that would give as precise a mean.
func scaleToEffectiveCount(weights []float64) {
	floats.Scale(floats.Sum(weights)/floats.Dot(weights, weights), weights)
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
