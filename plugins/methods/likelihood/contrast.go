package likelihood

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// otherRows and ownRows are the most attempts of the background and of the subject that are regressed on.
	otherRows, ownRows = 256, 48
	// ridge is the regression's penalty.
	ridge = 0.2
	// bandwidth is the distance over which the kernel falls by e, as a share of the background's mean distance.
	bandwidth = 1
)

// contrast is kernel ridge regression toward 1 on the subject's attempts and 0 on other people's.
// Unlike a density, it attends to what sets the subject apart from those who type most like them.
// The background's part of the equations is solved once, for all subjects.
type contrast struct {
	marginals []student
	// projection takes normalized rows to points, among which one person's variation is more even.
	projection mat.Dense
	others     [][]float64
	rate       float64
	// inverse is that of the background's penalized kernel matrix.
	inverse mat.SymDense
}

// kernelRow is an attempt's point, and its kernel with each of the background's.
type kernelRow struct{ point, kernels []float64 }

func newContrast(rows [][]float64, marginals []student, ownSpreads []float64, correlations *mat.SymDense) (*contrast, error) {
	c := &contrast{marginals: marginals}
	var decorrelate mat.SymDense
	if err := decorrelate.PowPSD(plusIdentity(1, correlations, 1), -0.5); err != nil {
		return nil, errSingular
	}
	// A value weighs more where people differ more from each other than from themselves.
	emphasis := mat.NewDiagDense(len(marginals), nil)
	for j, b := range marginals {
		emphasis.SetDiag(j, math.Sqrt(b.spread/ownSpreads[j]))
	}
	c.projection.Mul(&decorrelate, emphasis)
	c.others = c.points(thin(rows, otherRows))

	total := 1.0 // keeps the rate finite where all attempts are alike
	for i, x := range c.others {
		for _, y := range c.others[:i] {
			total += 2 * manhattan(x, y)
		}
	}
	c.rate = float64(len(c.others)*len(c.others)) / (bandwidth * total)

	var cholesky mat.Cholesky
	if !cholesky.Factorize(c.penalizedKernel(c.others)) {
		return nil, errSingular
	}
	return c, cholesky.InverseTo(&c.inverse)
}

func (c *contrast) points(rows [][]float64) [][]float64 {
	points := make([][]float64, len(rows))
	for i, row := range normalizeRows(rows, c.marginals) {
		points[i] = make([]float64, len(row))
		for j := range row {
			points[i][j] = floats.Dot(c.projection.RawRowView(j), row)
		}
	}
	return points
}

func (c *contrast) kernel(x, y []float64) float64 { return math.Exp(-c.rate * manhattan(x, y)) }

func manhattan(x, y []float64) float64 { return floats.Distance(x, y, 1) }

func (c *contrast) penalizedKernel(points [][]float64) *mat.SymDense {
	k := mat.NewSymDense(len(points), nil)
	for i, x := range points {
		for j, y := range points[:i] {
			k.SetSym(i, j, c.kernel(x, y))
		}
		k.SetSym(i, i, 1+ridge)
	}
	return k
}

func (c *contrast) locate(row []float64) kernelRow {
	p := kernelRow{c.points([][]float64{row})[0], make([]float64, len(c.others))}
	for i, other := range c.others {
		p.kernels[i] = c.kernel(p.point, other)
	}
	return p
}

// enroll regresses on the subject's latest rows, through the Schur complement of the background's block.
func (c *contrast) enroll(rows [][]float64) (func(kernelRow) float64, error) {
	rows = rows[max(0, len(rows)-ownRows):]
	own, across := make([][]float64, len(rows)), make([][]float64, len(rows))
	explained := mat.NewDense(len(rows), len(c.others), nil)
	for i, row := range rows {
		p := c.locate(row)
		own[i], across[i] = p.point, p.kernels
		mat.NewVecDense(len(c.others), explained.RawRowView(i)).MulVec(&c.inverse, mat.NewVecDense(len(c.others), p.kernels))
	}
	complement := c.penalizedKernel(own)
	for i := range own {
		for j := range i + 1 {
			complement.SetSym(i, j, complement.At(i, j)-floats.Dot(across[i], explained.RawRowView(j)))
		}
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(complement) {
		return nil, errSingular
	}
	var ownWeights, otherWeights mat.VecDense
	if err := cholesky.SolveVecTo(&ownWeights, mat.NewVecDense(len(own), ones(len(own)))); err != nil {
		return nil, err
	}
	otherWeights.MulVec(explained.T(), &ownWeights)
	return func(p kernelRow) float64 {
		sum := -floats.Dot(otherWeights.RawVector().Data, p.kernels)
		for i, weight := range ownWeights.RawVector().Data {
			sum += float64(weight * c.kernel(p.point, own[i]))
		}
		return sum
	}, nil
}
