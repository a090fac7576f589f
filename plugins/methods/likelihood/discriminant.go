package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// directions is the most that a discriminant keeps.
	directions = 56
	// otherPoints is the most typists that a point is compared with.
	otherPoints = 400
	// uncorrelatedRows is how many attempts without correlations join the background's.
	uncorrelatedRows = 300
	// leastVariance keeps a column that hardly varies in the background from deciding alone.
	leastVariance = 1e-3
	// strongCost holds back the directions in which people differ most, since the profiles already see those.
	strongCost = 0.15
)

// discriminant is linear discriminant analysis. It projects a row on the directions in which
// people differ most from each other, against how much each one's own rows differ.
type discriminant struct {
	origin []float64
	// projection has a row for each direction.
	projection [][]float64
	// others are the points of some of the typists.
	others [][]float64
}

// learnDiscriminant takes each typist's rows, which it overwrites.
func learnDiscriminant(typists [][][]float64) (*discriminant, error) {
	centers := make([][]float64, len(typists))
	for i, rows := range typists {
		centers[i] = meanRow(rows)
		for _, row := range rows {
			floats.Sub(row, centers[i])
		}
	}
	d, deviations := &discriminant{origin: meanRow(centers)}, slices.Concat(typists...)
	within, width := covariance(deviations), len(d.origin)
	for j := range width {
		within.SetSym(j, j, within.At(j, j)+(within.At(j, j)+leastVariance)*uncorrelatedRows/float64(len(deviations)))
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(within) {
		return nil, errSingular
	}
	upper, whitened := cholesky.RawU().(*mat.TriDense).RawTriangular(), make([][]float64, len(centers))
	for i, center := range centers {
		whitened[i] = floats.SubTo(make([]float64, width), center, d.origin)
		blas64.Trsv(blas.Trans, upper, blas64.Vector{N: width, Inc: 1, Data: whitened[i]})
	}
	var between mat.EigenSym
	if !between.Factorize(covariance(whitened), true) {
		return nil, errSingular
	}
	for j := max(width-directions, width-len(typists)+1, 0); j < width; j++ {
		direction, e := mat.Col(nil, j, between.RawQ()), max(0, between.RawValues()[j])
		blas64.Trsv(blas.NoTrans, upper, blas64.Vector{N: width, Inc: 1, Data: direction})
		floats.Scale(math.Sqrt(e/(1+e)/(1+float64(strongCost*e))), direction)
		d.projection = append(d.projection, direction)
	}
	for _, center := range thin(centers, otherPoints) {
		d.others = append(d.others, d.project(center))
	}
	return d, nil
}

// project gives a row a point of length 1, or none at the origin, so that the dot product of two is their cosine.
func (d *discriminant) project(row []float64) []float64 {
	point := dots(d.projection, floats.SubTo(make([]float64, len(row)), row, d.origin))
	floats.Scale(1/math.Sqrt(floats.Dot(point, point)+1e-9), point)
	return point
}

func (d *discriminant) cosines(point []float64) []float64 { return dots(d.others, point) }

func dots(rows [][]float64, x []float64) []float64 {
	products := make([]float64, len(rows))
	for i, row := range rows {
		products[i] = floats.Dot(row, x)
	}
	return products
}

func meanRow(rows [][]float64) []float64 {
	mean := make([]float64, len(rows[0]))
	for _, row := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), row)
	}
	return mean
}

// covariance is that of rows whose mean is zero.
func covariance(rows [][]float64) *mat.SymDense {
	c := mat.NewSymDense(len(rows[0]), nil)
	// A few rows at a time stay in the processor's cache.
	for some := range slices.Chunk(rows, 128) {
		transposed := mat.DenseCopyOf(mat.NewDense(len(some), len(some[0]), slices.Concat(some...)).T())
		blas64.Syrk(blas.NoTrans, 1/float64(len(rows)), transposed.RawMatrix(), 1, c.RawSymmetric())
	}
	return c
}
