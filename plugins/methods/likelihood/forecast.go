package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

// block is the columns of a row that hold one measure.
type block struct {
	measure
	from, to int
}

func (b block) of(row []float64) []float64 { return row[b.from:b.to] }

// blockOf is empty for a measure that was left out.
func blockOf(blocks []block, k kind) block {
	if i := slices.IndexFunc(blocks, func(b block) bool { return b.kind == k }); i >= 0 {
		return blocks[i]
	}
	return block{}
}

// split takes the difference of two rows apart: the block's mean, and the pattern around that.
func (b block) split(row, origin []float64) (level float64, pattern []float64) {
	pattern = floats.SubTo(make([]float64, b.to-b.from), b.of(row), b.of(origin))
	level = columns.Mean(pattern)
	floats.AddConst(-level, pattern)
	return level, pattern
}

// doubtShare is the share of a forecast's mean squared error on the background that joins a variance.
const doubtShare = 0.3

// forecast tells, from the centers of a short enrollment, where a person's will be in the long run.
// A novice's speed lasts in part, and their rhythm much less.
type forecast struct {
	blocks []block
	// early and late are the background's mean centers, after so few attempts and after all.
	early, late []float64
	// levels and patterns are the shares of a person's difference from others that last, for each block.
	levels, patterns []float64
	// doubts join the variances of the gaps. Wider holds gain nothing.
	doubts []float64
}

// learnForecast regresses each typist's late centers on their early ones. Where the two are the same, it changes nothing.
func learnForecast(blocks []block, early, late [][]float64, spreads []float64) *forecast {
	f := &forecast{blocks: blocks, early: columns.Each(early, columns.Mean), late: columns.Each(late, columns.Mean)}
	for _, b := range blocks {
		// A little ridge toward 1, for a background whose typists do not differ.
		ridge := 0.01 * floats.Dot(b.of(spreads), b.of(spreads))
		levelXY, levelXX, patternXY, patternXX, n := ridge, ridge, ridge, ridge, float64(b.to-b.from)
		for i := range early {
			x, xs := b.split(early[i], f.early)
			y, ys := b.split(late[i], f.late)
			levelXY, levelXX = levelXY+float64(n*x*y), levelXX+float64(n*x*x)
			patternXY, patternXX = patternXY+floats.Dot(xs, ys), patternXX+floats.Dot(xs, xs)
		}
		f.levels, f.patterns = append(f.levels, levelXY/levelXX), append(f.patterns, patternXY/patternXX)
	}
	f.doubts = make([]float64, len(spreads))
	for i := range early {
		errs := floats.SubTo(make([]float64, len(spreads)), f.centers(early[i]), late[i])
		for _, b := range blocks {
			if b.isGap() {
				floats.AddScaled(b.of(f.doubts), doubtShare/float64(len(early)), floats.MulTo(b.of(errs), b.of(errs), b.of(errs)))
			}
		}
	}
	return f
}

func (f *forecast) centers(early []float64) []float64 {
	late := slices.Clone(f.late)
	for i, b := range f.blocks {
		level, pattern := b.split(early, f.early)
		floats.AddConst(float64(f.levels[i]*level), b.of(late))
		floats.AddScaled(b.of(late), f.patterns[i], pattern)
	}
	return late
}

// faintPattern keeps a pattern of less than a third of a spread from being scaled up as if it were a clear one.
const faintPattern = 0.1

// patternOf gives each block's pattern about unit length, times the root of the block's weight. The dot product of two
// is a weighted sum of correlations, which heeds neither a person's speed nor how marked their rhythm is.
func patternOf(blocks []block, row, origin, spreads []float64) []float64 {
	patterns := make([]float64, 0, len(row))
	for _, b := range blocks {
		if b.weight == 0 {
			continue
		}
		_, pattern := b.split(row, origin)
		for j, spread := range b.of(spreads) {
			pattern[j] = asinh(pattern[j] / spread)
		}
		floats.Scale(math.Sqrt(b.weight/(floats.Dot(pattern, pattern)+float64(faintPattern*float64(len(pattern))))), pattern)
		patterns = append(patterns, pattern...)
	}
	return patterns
}
