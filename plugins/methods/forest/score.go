package forest

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/sdk"
)

// forest is a template. It sends a whole block of probes down a tree at once, as a set of bits,
// so a split costs a few word operations where walking would cost a branch for each probe.
type forest struct {
	trees, depth int
	nodes        []node
	// thresholds holds those in use, ascending, for each feature. They are numbered across features.
	thresholds  [][]float64
	importances []float64
}

func newForest(g *grower) *forest {
	f := &forest{
		trees: g.trees, depth: g.depth, nodes: g.nodes, importances: g.importances,
		thresholds: make([][]float64, len(g.features)),
	}
	if sum := floats.Sum(f.importances); sum > 0 {
		floats.Scale(1/sum, f.importances)
	}
	rows := len(g.draws)
	numbers := make([]int32, len(g.features)*rows) // by feature and level; at first 1 marks those in use
	for _, n := range f.nodes {
		if n.feature >= 0 {
			numbers[int(n.feature)*rows+int(n.cut)] = 1
		}
	}
	next := int32(0)
	for at, used := range numbers {
		if used != 0 {
			j := at / rows
			f.thresholds[j] = append(f.thresholds[j], g.features[j].threshold(at%rows))
			numbers[at] = next
			next++
		}
	}
	for i, n := range f.nodes {
		if n.feature >= 0 {
			f.nodes[i].cut = numbers[int(n.feature)*rows+int(n.cut)]
		}
	}
	return f
}

// Importances implements sdk.Explainer: each feature's share of the fall in impurity, averaged over the trees.
func (f *forest) Importances() []float64 { return f.importances }

const (
	blockWords = 8
	blockSize  = 64 * blockWords
)

// probeSet has a bit for each probe of a block.
type probeSet [blockWords]uint64

// Score implements sdk.Template.
func (f *forest) Score(attempts []sdk.Attempt) ([]float64, error) {
	count := 0
	for _, thresholds := range f.thresholds {
		count += len(thresholds)
	}
	scores := make([]float64, len(attempts))
	atOrBelow, pending := make([]probeSet, count+1), make([]probeSet, f.depth+1)
	for start := 0; start < len(attempts); start += blockSize {
		block := attempts[start:min(start+blockSize, len(attempts))]
		f.compare(atOrBelow, block)
		var present probeSet
		for i := range block {
			present[i/64] |= 1 << (i % 64)
		}
		var total shareSums
		f.descend(atOrBelow, pending, &present, &total)
		for i := range block {
			scores[start+i] = float64(total.sums[i]) / (wholeShare * float64(f.trees))
		}
	}
	return scores, nil
}

// compare finds, for every threshold, the probes at or below it. The sets have one element to spare.
func (f *forest) compare(sets []probeSet, block []sdk.Attempt) {
	var values [blockSize]float64
	var passed [blockSize]int
	for j, thresholds := range f.thresholds {
		if len(thresholds) == 0 {
			continue
		}
		for i := range block {
			values[i] = block[i].Features[j]
		}
		countBelow(passed[:len(block)], values[:], thresholds)
		clear(sets[:len(thresholds)])
		for i, n := range passed[:len(block)] {
			sets[n][i/64] |= 1 << (i % 64)
		}
		for n := 1; n < len(thresholds); n++ {
			set, previous := &sets[n], &sets[n-1]
			for w := range set {
				set[w] |= previous[w]
			}
		}
		sets = sets[len(thresholds):]
	}
}

// countBelow counts the thresholds under each value. The binary searches advance in step and
// without branches, so that the processor overlaps them.
func countBelow(counts []int, values, thresholds []float64) {
	clear(counts)
	values = values[:len(counts)]
	for span := len(thresholds) + 1; span > 1; span -= span / 2 {
		half := span / 2
		middles := thresholds[half-1:]
		for i, n := range counts {
			// Adding 0 turns -0 into 0, so the sign bit is set only where the value is the greater.
			counts[i] = n + half&int(int64(math.Float64bits(middles[n]-values[i]+0))>>63)
		}
	}
}

// descend adds up the shares of the leaves that each probe reaches.
func (f *forest) descend(atOrBelow, pending []probeSet, present *probeSet, total *shareSums) {
	top := -1 // pending[top] reaches the next node, and those under it wait at upper sides
	for _, n := range f.nodes {
		if top < 0 {
			top, pending[0] = 0, *present
		}
		here := &pending[top]
		if n.feature >= 0 {
			top++
			lower, test := &pending[top], &atOrBelow[n.cut]
			for w := range here {
				word := here[w]
				lower[w], here[w] = word&test[w], word&^test[w]
			}
			continue
		}
		top--
		if n.share != 0 {
			total.add(here, n.share)
		}
	}
	total.count()
}

// shareSums sums the leaves' shares for each probe. Looping over the few bits of each set as it comes
// would mispredict at every word, so the words are queued and counted in bulk.
type shareSums struct {
	sums   [blockSize]uint64
	queue  [512]queuedShare
	queued int
}

// queuedShare gives a share to the probe first+i for each bit i of probes.
type queuedShare struct {
	probes       uint64
	first, share uint32
}

func (b *shareSums) add(set *probeSet, share uint32) {
	if b.queued > len(b.queue)-len(set) {
		b.count()
	}
	queued := b.queued
	for w := range set {
		b.queue[queued] = queuedShare{set[w], uint32(64 * w), share}
		queued += nonzero(set[w])
	}
	b.queued = queued
}

// count empties the queue. Each pass takes one bit from every entry, and keeps those with more.
func (b *shareSums) count() {
	for queue := b.queue[:b.queued]; len(queue) > 0; {
		kept := 0
		for _, v := range queue {
			b.sums[(v.first+uint32(bits.TrailingZeros64(v.probes)))%blockSize] += uint64(v.share)
			v.probes &= v.probes - 1
			queue[kept] = v
			kept += nonzero(v.probes)
		}
		queue = queue[:kept]
	}
	b.queued = 0
}

// nonzero is 1 or 0, without a branch.
func nonzero(x uint64) int { return int((x | -x) >> 63) }
