package svm

import (
	"slices"
	"sync"

	"github.com/keybench/keybench/plugins/methods/internal/panel"
)

// cacheBytes bounds the kernel rows kept while fitting. All rows fit up to about 5,800 points.
const cacheBytes = 128 << 20

// spareMemory passes the rows' memory from one fit to the next. Fresh memory costs as much as computing them.
var spareMemory = sync.Pool{New: func() any { return new([]float32) }}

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
	memory   *[]float32
}

func newGram(k kernel, points [][]float64) *gram {
	n := len(points)
	g := &gram{
		kernel: k, points: points, panels: panel.Pack(points), diagonal: make([]float64, n),
		rows: make([][]float32, n), lastUse: make([]int, n), capacity: max(2, min(n, cacheBytes/(4*n))),
		memory: spareMemory.Get().(*[]float32),
	}
	g.scratch = make([]panel.Lanes, len(g.panels))
	if size := g.capacity * len(g.panels) * panel.Size; len(*g.memory) < size {
		*g.memory = make([]float32, size)
	}
	for i, point := range points {
		g.diagonal[i] = k.self(point)
	}
	return g
}

// release ends the use of rows.
func (g *gram) release() { spareMemory.Put(g.memory) }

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
		width := len(g.panels) * panel.Size
		g.cached = append(g.cached, i)
		return (*g.memory)[(len(g.cached)-1)*width : len(g.cached)*width]
	}
	oldest := slices.MinFunc(g.cached, func(a, b int) int { return g.lastUse[a] - g.lastUse[b] })
	g.cached[slices.Index(g.cached, oldest)] = i
	row := g.rows[oldest]
	g.rows[oldest] = nil
	return row
}
