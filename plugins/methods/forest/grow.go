package forest

import (
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// node is a split or a leaf. A tree lists its nodes depth first, the lower side before the upper.
type node struct {
	// feature is -1 in a leaf.
	feature int32
	// cut is the highest level on the lower side. newForest replaces it by a threshold's number.
	cut int32
	// share is the subject's part of a leaf's weight, out of wholeShare.
	share uint32
}

// wholeShare stands for 1. Shares are whole numbers so that their sum is the same in any order.
const wholeShare = 1 << 31

// grower grows the trees of one forest, and reuses its memory from node to node.
type grower struct {
	settings
	splitter
	others int      // rows below this are the background's
	source rand.PCG // called directly, which is faster than through a rand.Rand

	order       []int32 // the features, reshuffled at each node
	draws       []tally
	bag         []sample
	gains       []float64 // by feature, in the current tree
	nodes       []node
	importances []float64
}

func newGrower(s settings, features []feature, others int, rng *rand.Rand) *grower {
	rows := len(features[0].levels)
	g := &grower{
		settings: s, splitter: newSplitter(features, others, s.minLeaf), others: others,
		source: *rand.NewPCG(rng.Uint64(), rng.Uint64()),
		order:  make([]int32, len(features)), draws: make([]tally, rows), bag: make([]sample, rows),
		gains: make([]float64, len(features)), importances: make([]float64, len(features)),
	}
	for j := range g.order {
		g.order[j] = int32(j)
	}
	return g
}

func (g *grower) growTree() {
	clear(g.gains)
	bag, total := g.bootstrap()
	g.grow(bag, total, 0)
	if sum := floats.Sum(g.gains); sum > 0 {
		floats.AddScaled(g.importances, 1/sum, g.gains)
	}
}

// bootstrap draws as many rows as there are, with replacement, and lists each drawn row once.
func (g *grower) bootstrap() (bag []sample, total tally) {
	clear(g.draws)
	rows := uint64(len(g.draws))
	for left := rows; left > 0; {
		// Each multiplication draws a row from the top of the random word. Two leave no bias to speak of.
		word := g.source.Uint64()
		for range min(left, 2) {
			var row uint64
			row, word = bits.Mul64(word, rows)
			g.draws[row]++
			left--
		}
	}
	drawn := 0
	for row, times := range g.draws {
		t := times * oneOther
		if row >= g.others {
			t = times * oneOwn
		}
		present := min(times, 1)
		t += present * oneRow
		g.bag[drawn] = sample{t, int32(row)}
		drawn += int(present)
		total += t
	}
	return g.bag[:drawn], total
}

func (g *grower) grow(bag []sample, total tally, depth int) {
	best, chosen := split{gain: -1}, int32(-1)
	if depth < g.depth && len(bag) >= max(g.minSplit, 2*g.minLeaf) && total.own() > 0 && total.others() > 0 {
		// Features beyond the usual number are tried only while none can split the node.
		for i := 0; i < len(g.order) && (i < g.tried || chosen < 0); i++ {
			ahead, _ := bits.Mul64(g.source.Uint64(), uint64(len(g.order)-i))
			pick := i + int(ahead)
			g.order[i], g.order[pick] = g.order[pick], g.order[i]
			if s := g.bestSplit(g.order[i], bag, total); s.gain > best.gain {
				best, chosen = s, g.order[i]
			}
		}
	}
	if chosen < 0 {
		share := float64(total.own()*g.ownWeight) / float64(g.weight(total))
		g.nodes = append(g.nodes, node{feature: -1, share: uint32(share * wholeShare)})
		return
	}
	f := &g.features[chosen]
	g.gains[chosen] += float64(best.gain) / float64(g.weight(total))
	lower, above := partition(bag, f.levels, best.level)
	g.nodes = append(g.nodes, node{feature: chosen, cut: f.levelBetween(best.level, above)})
	g.grow(bag[:lower.rows()], lower, depth+1)
	g.grow(bag[lower.rows():], total-lower, depth+1)
}

// partition moves the samples at or below the cut to the front, with no branch to mispredict.
// It returns their tally, and the lowest level of the others.
func partition(bag []sample, levels []int32, cut int32) (lower tally, above int32) {
	count, nearest := 0, uint32(1<<31)
	for i, s := range bag {
		gap := levels[s.row] - cut - 1
		bag[i], bag[count] = bag[count], s
		count -= int(gap >> 31)
		lower += s.tally & tally(gap>>31)
		nearest = min(nearest, uint32(gap))
	}
	return lower, cut + 1 + int32(nearest)
}
