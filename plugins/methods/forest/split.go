package forest

import (
	"math"
	"math/bits"
)

// tally packs three counts, so that one addition updates them all: draws of background rows,
// draws of the subject's rows, and distinct rows.
type tally uint64

const (
	countBits       = 21
	maxRows         = 1<<countBits - 1
	oneOther  tally = 1
	oneOwn    tally = 1 << countBits
	oneRow    tally = 1 << (2 * countBits)
)

func (t tally) others() int { return int(t & maxRows) }
func (t tally) own() int    { return int(t >> countBits & maxRows) }
func (t tally) rows() int   { return int(t >> (2 * countBits)) }

// sample is a row that the bootstrap drew.
type sample struct {
	tally tally
	row   int32
}

// split divides a node between two levels that are neighbors within it.
type split struct {
	// gain is proportional to the fall in weighted Gini impurity, and negative if there is no split.
	gain         float64
	below, above int32
	lower        tally
}

// splitter finds the best split of a node on one feature.
type splitter struct {
	// Each class is weighted by the size of the other, which balances them.
	ownWeight, otherWeight int
	leastRows              int

	histogram []tally  // by level, and empty between calls
	occupied  []uint64 // a bit for each level, likewise
	levels    []int32  // the node's levels, ascending
	upTo      []tally  // the node's rows at or below each of those
}

func newSplitter(rows, others, minLeaf int) splitter {
	return splitter{
		ownWeight: others, otherWeight: rows - others, leastRows: minLeaf,
		histogram: make([]tally, rows), occupied: make([]uint64, (rows+63)/64),
		levels: make([]int32, rows), upTo: make([]tally, rows),
	}
}

func (s *splitter) weigh(t tally) (own, all float64) {
	weight := t.own() * s.ownWeight
	return float64(weight), float64(weight + t.others()*s.otherWeight)
}

func (s *splitter) bestSplit(f *feature, bag []sample, total tally) split {
	count := s.accumulate(f.levels, bag)
	first, end := 0, count-1
	for first < end && s.upTo[first].rows() < s.leastRows {
		first++
	}
	for first < end && (total-s.upTo[end-1]).rows() < s.leastRows {
		end--
	}
	if first == end {
		return split{gain: -1}
	}
	i, gain := s.bestGain(s.upTo[first:end], total)
	i += first
	return split{gain, s.levels[i], s.levels[i+1], s.upTo[i]}
}

// accumulate fills levels and upTo by a counting sort, and returns their length.
func (s *splitter) accumulate(levels []int32, bag []sample) int {
	histogram, occupied := s.histogram, s.occupied
	for _, sample := range bag {
		level := uint32(levels[sample.row])
		histogram[level] += sample.tally
		occupied[level/64] |= 1 << (level % 64)
	}
	count, sum := 0, tally(0)
	found, upTo := s.levels, s.upTo[:len(s.levels)]
	for w, word := range occupied {
		for ; word != 0; word &= word - 1 {
			level := w*64 + bits.TrailingZeros64(word)
			sum += histogram[level]
			histogram[level] = 0
			found[count], upTo[count] = int32(level), sum
			count++
		}
	}
	clear(occupied)
	return count
}

// bestGain finds the lower side that lowers the Gini impurity most. With two classes the fall is
// proportional to (own weight there - its expected part)² / (weight there * weight elsewhere).
func (s *splitter) bestGain(lowerSides []tally, total tally) (best int, gain float64) {
	totalOwn, totalAll := s.weigh(total)
	share := totalOwn / totalAll
	var most uint64 // floats of one sign order as their bits do, and integers compare without a branch
	for i, lower := range lowerSides {
		own, all := s.weigh(lower)
		excess := own - share*all
		if g := math.Float64bits(excess * excess / (all * (totalAll - all))); g > most {
			best, most = i, g
		}
	}
	return best, math.Float64frombits(most) * totalAll
}
