package forest

import "golang.org/x/sys/cpu"

// The AVX-512 search gives the same bits as bestSplitPortable. It tries every level, occupied or
// not, 16 at a time: each lane of a vector climbs its own sixteenth of the levels.
//
// A lane holds a tally in 32 bits, 10 for each count. Masking out the rows leaves two 16-bit
// words, others and 16 * own, so one multiply-add of word pairs gives a weight or an excess,
// times 16. That factor cancels in the gain.
const (
	lanes          = 16
	maxVectorRows  = 1<<10 - 1
	leastVectorBag = 12 // smaller nodes are quicker to visit row by row
)

var hasAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasBMI2

// vectorScratch is empty where the vector search does not apply.
type vectorScratch struct {
	// histogram[step][lane] counts the level lane * len(histogram) + step. It is empty between calls.
	histogram [][lanes]uint32
	// slots holds, by feature and row, the position of the row's level in the flattened histogram.
	slots [][]uint16
	// firstLevels holds the level at which each lane starts.
	firstLevels [lanes]int32
}

func newVectorScratch(features []feature) (v vectorScratch) {
	rows := len(features[0].levels)
	if !hasAVX512 || rows > maxVectorRows {
		return v
	}
	steps := int32(rows+lanes-1) / lanes
	v.histogram = make([][lanes]uint32, steps)
	for lane := range v.firstLevels {
		v.firstLevels[lane] = int32(lane) * steps
	}
	for _, f := range features {
		slots := make([]uint16, rows)
		for row, level := range f.levels {
			slots[row] = uint16(level%steps*lanes + level/steps)
		}
		v.slots = append(v.slots, slots)
	}
	return v
}

// searchTerms are what the assembly needs to know of a node.
type searchTerms struct {
	weights, mix [2]int16 // what others and 16 * own are multiplied by, for the weight and the excess
	totalWeight  int32
	// The rows on the lower side, in their place in a lane, less leastRows, are at most spareRows.
	leastRows, spareRows int32
}

func (s *splitter) bestSplit(feature int32, bag []sample, total tally) split {
	v := &s.vector
	if v.slots == nil || len(bag) < leastVectorBag {
		return s.bestSplitPortable(feature, bag, total)
	}
	terms := searchTerms{
		weights:     [2]int16{int16(16 * s.otherWeight), int16(s.ownWeight)},
		mix:         [2]int16{int16(-16 * total.own()), int16(total.others())},
		totalWeight: int32(16 * s.weight(total)),
		leastRows:   int32(s.leastRows << 10), spareRows: int32((len(bag) - 2*s.leastRows) << 10),
	}
	countByLevel(&v.histogram[0], &v.slots[feature][0], bag)
	gain, level := searchLevels(v.histogram, &v.firstLevels, &terms)
	return split{gain, level}
}

//go:noescape
func countByLevel(histogram *[lanes]uint32, slots *uint16, bag []sample)

//go:noescape
func searchLevels(histogram [][lanes]uint32, firstLevels *[lanes]int32, terms *searchTerms) (gain float32, level int32)
