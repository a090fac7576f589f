package columns

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Transform maps features to the space in which a method works. It is not safe for concurrent use.
type Transform struct {
	// Width is the number of values that a row has afterwards.
	Width int
	// Apply returns a row's image, which is valid until the next call.
	Apply func(row []float64) []float64
}

// Identity leaves rows of this width as they are.
func Identity(width int) Transform {
	return Transform{width, func(row []float64) []float64 { return row }}
}

// Standardize gives each column of these rows the mean 0 and the SD 1.
func Standardize(rows [][]float64) Transform {
	means, weights := Each(rows, Mean), Reciprocals(Each(rows, SD))
	image := make([]float64, len(means))
	return Transform{len(image), func(row []float64) []float64 {
		means, weights, image := means[:len(row)], weights[:len(row)], image[:len(row)]
		for j, x := range row {
			image[j] = (x - means[j]) * weights[j]
		}
		return image
	}}
}

// Select keeps these columns.
func Select(kept []int) Transform {
	image := make([]float64, len(kept))
	return Transform{len(image), func(row []float64) []float64 {
		for i, j := range kept {
			image[i] = row[j]
		}
		return image
	}}
}

// Project gives a row's coordinates along the axes, measured from the origin.
func Project(origin []float64, axes [][]float64) Transform {
	offset, image := make([]float64, len(origin)), make([]float64, len(axes))
	return Transform{len(image), func(row []float64) []float64 {
		floats.SubTo(offset, row, origin)
		for i, axis := range axes {
			image[i] = floats.Dot(axis, offset)
		}
		return image
	}}
}

// Then applies t, and next to the result.
func (t Transform) Then(next Transform) Transform {
	return Transform{next.Width, func(row []float64) []float64 { return next.Apply(t.Apply(row)) }}
}

// All returns the image of each row, in new memory.
func (t Transform) All(rows [][]float64) [][]float64 {
	images, values := make([][]float64, len(rows)), make([]float64, 0, len(rows)*t.Width)
	for i, row := range rows {
		values = append(values, t.Apply(row)...)
		images[i] = values[i*t.Width:]
	}
	return images
}

// PrincipalAxes returns the unit eigenvectors and the eigenvalues of the sample covariance, largest first.
// Each axis points so that its largest loading is positive.
func PrincipalAxes(rows [][]float64) (axes [][]float64, variances []float64, err error) {
	width := len(rows[0])
	data := mat.NewDense(len(rows), width, nil)
	for i, row := range rows {
		data.SetRow(i, row)
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, data, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(&covariance, true) {
		return nil, nil, errors.New("the covariance of the features has no eigendecomposition")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for j := width - 1; j >= 0; j-- {
		axis := mat.Col(nil, j, &vectors)
		if math.Abs(floats.Min(axis)) > floats.Max(axis) {
			floats.Scale(-1, axis)
		}
		axes, variances = append(axes, axis), append(variances, eigen.RawValues()[j])
	}
	return axes, variances, nil
}
