package svm

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/methods/internal/panel"
	"github.com/keybench/keybench/plugins/sdk"
)

// kernel measures the similarity of two points.
type kernel interface {
	self(point []float64) float64
	// similarities compares a point with each of the panels.
	similarities(out []panel.Lanes, point []float64, panels []panel.Panel)
	// decision returns the function Σ weights[i] K(vectors[i], probe) + offset.
	decision(vectors [][]float64, weights []float64, offset float64) func(panel.Panel) panel.Lanes
}

// rbf is exp(-gamma |x - y|²).
type rbf struct{ gamma float64 }

// newRBF takes a gamma of 0 for one over the number of coordinates.
func newRBF(gamma float64, width int) rbf {
	if gamma == 0 {
		gamma = 1 / float64(width)
	}
	return rbf{gamma}
}

func (rbf) self([]float64) float64 { return 1 }

func (k rbf) similarities(out []panel.Lanes, point []float64, panels []panel.Panel) {
	for i, p := range panels {
		p.SquaredDistances(&out[i], point)
	}
	panel.Decay(out, k.gamma)
}

func (k rbf) decision(vectors [][]float64, weights []float64, offset float64) func(panel.Panel) panel.Lanes {
	const together = 32 // vectors whose similarities fit the first-level cache beside the probes
	scratch := make([]panel.Lanes, together)
	return func(probes panel.Panel) (sums panel.Lanes) {
		for start := 0; start < len(vectors); start += together {
			values := scratch[:min(together, len(vectors)-start)]
			for i := range values {
				probes.SquaredDistances(&values[i], vectors[start+i])
			}
			panel.Decay(values, k.gamma)
			panel.WeightedSum(&sums, values, weights[start:])
		}
		floats.AddConst(offset, sums[:])
		return sums
	}
}

// linear is the dot product.
type linear struct{}

func (linear) self(point []float64) float64 { return floats.Dot(point, point) }

func (linear) similarities(out []panel.Lanes, point []float64, panels []panel.Panel) {
	clear(out)
	for i, p := range panels {
		panel.WeightedSum(&out[i], p, point)
	}
}

func (linear) decision(vectors [][]float64, weights []float64, offset float64) func(panel.Panel) panel.Lanes {
	var normal []float64
	for i, vector := range vectors {
		if normal == nil {
			normal = make([]float64, len(vector))
		}
		floats.AddScaled(normal, weights[i], vector)
	}
	return func(probes panel.Panel) (sums panel.Lanes) {
		panel.WeightedSum(&sums, probes[:len(normal)], normal)
		floats.AddConst(offset, sums[:])
		return sums
	}
}

// cacheBytes bounds the kernel rows kept while fitting. All rows fit up to about 5,800 points.
const cacheBytes = 128 << 20

// gram gives rows of the kernel matrix on demand. Like LIBSVM it rounds them to single precision,
// which decides near ties between working sets the same way.
type gram struct {
	kernel   kernel
	points   [][]float64
	panels   []panel.Panel
	diagonal []float64
	scratch  []panel.Lanes
	rows     [][]float32 // nil where not cached
	lastUse  []int
	clock    int
	cached   []int
	capacity int
}

func newGram(k kernel, points [][]float64) *gram {
	n := len(points)
	g := &gram{
		kernel: k, points: points, panels: panel.Pack(points), diagonal: make([]float64, n),
		rows: make([][]float32, n), lastUse: make([]int, n), capacity: max(2, cacheBytes/(4*n)),
	}
	g.scratch = make([]panel.Lanes, len(g.panels))
	for i, point := range points {
		g.diagonal[i] = k.self(point)
	}
	return g
}

// row returns the similarities of point i to all. The two rows last asked for are always valid.
func (g *gram) row(i int) []float32 {
	g.clock++
	g.lastUse[i] = g.clock
	if g.rows[i] == nil {
		row := g.makeRoom(i)
		g.kernel.similarities(g.scratch, g.points[i], g.panels)
		for p := range g.scratch {
			part := (*[panel.Size]float32)(row[p*panel.Size : (p+1)*panel.Size])
			for lane, x := range &g.scratch[p] {
				part[lane] = float32(x)
			}
		}
		g.rows[i] = row[:len(g.points)]
	}
	return g.rows[i]
}

// makeRoom finds memory for row i: new, or that of the row unused for longest.
func (g *gram) makeRoom(i int) []float32 {
	if len(g.cached) < g.capacity {
		g.cached = append(g.cached, i)
		return make([]float32, len(g.panels)*panel.Size)
	}
	oldest := slices.MinFunc(g.cached, func(a, b int) int { return g.lastUse[a] - g.lastUse[b] })
	g.cached[slices.Index(g.cached, oldest)] = i
	row := g.rows[oldest]
	g.rows[oldest] = nil
	return row
}

// fit solves the problem, whose points are images under the transform, and keeps the support vectors.
func (s *solver) fit(transform columns.Transform, tolerance float64) (sdk.Template, error) {
	offset, err := s.solve(tolerance)
	if err != nil {
		return nil, err
	}
	var vectors [][]float64
	var weights []float64
	for i, c := range s.coefficients {
		if c != 0 {
			vectors, weights = append(vectors, s.kernel.points[i]), append(weights, c)
		}
	}
	return panel.Template{Transform: transform, Scores: s.kernel.kernel.decision(vectors, weights, offset)}, nil
}

func newSolver(k kernel, points [][]float64) *solver {
	zeros := func() []float64 { return make([]float64, len(points)) }
	return &solver{kernel: newGram(k, points), coefficients: zeros(), low: zeros(), high: zeros(), reward: zeros(), pull: zeros()}
}
