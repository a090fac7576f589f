package forest

import (
	"math"
	"math/bits"
)

// tally packs three counts, so that one addition updates them all: draws of background rows,
// distinct rows, and draws of the subject's rows.
type tally uint64

const (
	countBits       = 21
	maxRows         = 1<<countBits - 1
	oneOther  tally = 1
	oneRow    tally = 1 << countBits
	oneOwn    tally = 1 << (2 * countBits)
)

func (t tally) others() int { return int(t & maxRows) }
func (t tally) rows() int   { return int(t >> countBits & maxRows) }
func (t tally) own() int    { return int(t >> (2 * countBits)) }

// sample is a row that the bootstrap drew.
type sample struct {
	tally tally
	row   int32
}

// split divides a node on one feature.
type split struct {
	// gain is the fall in weighted Gini impurity, times a factor that depends only on the node's
	// total weight. It is negative where the feature cannot split the node.
	gain float32
	// level is the highest of the node's levels on the lower side, the lowest such on a tie.
	level int32
}

// splitter finds the best split of a node on one feature.
type splitter struct {
	features []feature
	// Each class is weighted by the size of the other, which balances them.
	ownWeight, otherWeight int
	leastRows              int

	histogram []tally  // by level, and empty between calls
	occupied  []uint64 // a bit for each level, likewise
	vector    vectorScratch
}

func newSplitter(features []feature, others, minLeaf int) splitter {
	rows := len(features[0].levels)
	return splitter{
		features: features, ownWeight: others, otherWeight: rows - others, leastRows: minLeaf,
		histogram: make([]tally, rows), occupied: make([]uint64, (rows+63)/64),
		vector: newVectorScratch(features),
	}
}

func (s *splitter) weight(t tally) int { return t.own()*s.ownWeight + t.others()*s.otherWeight }

// bestSplitPortable counts the node's rows by level, and tries each cut on the way up the levels.
//
// With two classes, the fall in impurity is proportional to excess² / (lower weight * upper weight),
// where the excess says how far the lower side's mix of classes is from the node's.
func (s *splitter) bestSplitPortable(feature int32, bag []sample, total tally) split {
	levels, histogram, occupied := s.features[feature].levels, s.histogram, s.occupied
	for _, sample := range bag {
		level := uint32(levels[sample.row])
		histogram[level] += sample.tally
		occupied[level/64] |= 1 << (level % 64)
	}
	// Gains order as their bits do, and integers compare without a branch.
	most, best := int32(math.Float32bits(-1)), 0
	lower, totalWeight := tally(0), s.weight(total)
	for w, word := range occupied {
		for ; word != 0; word &= word - 1 {
			level := w*64 + bits.TrailingZeros64(word)
			lower += histogram[level]
			histogram[level] = 0
			if lower.rows() < s.leastRows || len(bag)-lower.rows() < s.leastRows {
				continue
			}
			excess, weight := float32(lower.own()*total.others()-lower.others()*total.own()), s.weight(lower)
			gain := int32(math.Float32bits(excess * excess / (float32(weight) * float32(totalWeight-weight))))
			if gain > most {
				most, best = gain, level
			}
		}
	}
	clear(occupied)
	return split{math.Float32frombits(uint32(most)), int32(best)}
}
