package dillon

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A plane standardizes features and keeps two principal components. The oc-svm plugin can do that
// itself, but only on its enrollment, and the paper fits a new plane to each session that it tests.
type plane struct {
	means, sds []float64
	axes       [2][]float64
}

func fitPlane(r rows) (plane, error) {
	var p plane
	for j := range featureNames {
		mean, sd := meanAndSD(column(r, j))
		if sd < 1e-9 {
			sd = 1
		}
		p.means, p.sds = append(p.means, mean), append(p.sds, sd)
	}
	standardized := mat.NewDense(len(r), len(featureNames), nil)
	for i, row := range r {
		standardized.SetRow(i, p.standardize(row))
	}
	var components stat.PC
	if !components.PrincipalComponents(standardized, nil) {
		return p, errors.New("the windows have no principal components")
	}
	var vectors mat.Dense
	components.VectorsTo(&vectors)
	for j := range p.axes {
		axis := mat.Col(nil, j, &vectors)
		if math.Abs(floats.Min(axis)) > floats.Max(axis) { // the largest loading is made positive
			floats.Scale(-1, axis)
		}
		p.axes[j] = axis
	}
	return p, nil
}

func (p plane) standardize(row []float64) []float64 {
	z := floats.SubTo(make([]float64, len(row)), row, p.means)
	floats.Div(z, p.sds)
	return z
}

func (p plane) project(r rows) rows {
	points := make(rows, len(r))
	for i, row := range r {
		z := p.standardize(row)
		points[i] = []float64{floats.Dot(z, p.axes[0]), floats.Dot(z, p.axes[1])}
	}
	return points
}
