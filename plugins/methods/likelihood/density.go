package likelihood

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// tailStart is the number of spreads beyond which normalize compresses a value.
	tailStart = 1.5
	// normalizedVariance is about the variance of a normalized value that follows its marginal.
	normalizedVariance = 0.45
	// independence is the share by which correlations are drawn toward none. It also keeps them
	// invertible, though a flight follows from a hold and a press-to-press time.
	independence = 0.25
)

var errSingular = errors.New("the typing holds values too large to model")

// normalize pulls in the tails of a t distribution, so that its values become nearly Gaussian.
func (s student) normalize(x float64) float64 { return asinh(s.standardize(x) / tailStart) }

func normalizeRow(row []float64, marginals []student) []float64 {
	normalized := make([]float64, len(row))
	for j, x := range row {
		normalized[j] = marginals[j].normalize(x)
	}
	return normalized
}

func normalizeRows(rows [][]float64, marginals []student) [][]float64 {
	normalized := make([][]float64, len(rows))
	for i, row := range rows {
		normalized[i] = normalizeRow(row, marginals)
	}
	return normalized
}

// correlate estimates the correlations of weighted, normalized rows. The prior counts as priorRows more rows.
func correlate(rows [][]float64, weights []float64, prior *mat.SymDense, priorRows float64) *mat.SymDense {
	width := prior.SymmetricDim()
	c := mat.NewSymDense(width, nil)
	c.ScaleSym(priorRows*normalizedVariance, prior)
	for i, row := range rows {
		c.SymRankOne(c, weights[i], mat.NewVecDense(width, row))
	}
	for i := range width {
		for j := i + 1; j < width; j++ {
			c.SetSym(i, j, c.At(i, j)/math.Sqrt(c.At(i, i)*c.At(j, j)))
		}
		c.SetSym(i, i, 1)
	}
	return c
}

// plusIdentity returns scale times the matrix, with ridge added to its diagonal.
func plusIdentity(scale float64, m *mat.SymDense, ridge float64) *mat.SymDense {
	var sum mat.SymDense
	sum.ScaleSym(scale, m)
	for i := range sum.SymmetricDim() {
		sum.SetSym(i, i, sum.At(i, i)+ridge)
	}
	return &sum
}

func identity(width int) *mat.SymDense { return plusIdentity(0, mat.NewSymDense(width, nil), 1) }

// density is a distribution of rows with heavy tails and correlations: a Gaussian over the
// normalized values. It is not safe for concurrent use.
type density struct {
	marginals []student
	// whitener is the inverse of the covariance's lower Cholesky factor.
	whitener   mat.TriDense
	logVolume  float64
	normalized []float64
}

func newDensity(marginals []student, correlations *mat.SymDense) (*density, error) {
	var cholesky mat.Cholesky
	covariance := plusIdentity((1-independence)*normalizedVariance, correlations, independence*normalizedVariance)
	if !cholesky.Factorize(covariance) {
		return nil, errSingular
	}
	d := &density{marginals: marginals, logVolume: cholesky.LogDet() / 2, normalized: make([]float64, len(marginals))}
	for _, b := range marginals {
		d.logVolume += math.Log(b.spread * tailStart * math.Sqrt(2*math.Pi))
	}
	var lower mat.TriDense
	cholesky.LTo(&lower)
	return d, d.whitener.InverseTri(&lower)
}

// logRatio is the logarithm of the density at a row, less another's, for each value.
func (d *density) logRatio(row []float64, other float64) float64 {
	return (d.logAt(row) - other) / float64(len(d.marginals))
}

// logAt is the logarithm of the density at a row.
func (d *density) logAt(row []float64) float64 {
	stretch := newLogSum()
	for j, b := range d.marginals {
		z := b.standardize(row[j]) / tailStart
		d.normalized[j] = asinh(z)
		stretch = stretch.plus(1 + float64(z*z))
	}
	squares, w := 0.0, d.whitener.RawTriangular()
	for j := range d.normalized {
		z := floats.Dot(w.Data[j*w.Stride:][:j+1], d.normalized[:j+1])
		squares += float64(z * z)
	}
	return -(squares+stretch.total())/2 - d.logVolume
}
