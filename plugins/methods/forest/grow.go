package forest

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// node is a split or a leaf. A tree lists its nodes depth first, the lower side before the upper.
type node struct {
	// feature is -1 in a leaf.
	feature int32
	// cut is the highest level on the lower side. newForest replaces it by a threshold's number.
	cut int32
	// share is the subject's part of a leaf's weight.
	share float64
}

// grower grows the trees of one forest, and reuses its memory from node to node.
type grower struct {
	settings
	splitter
	features []feature
	others   int // rows below this are the background's
	rng      *rand.Rand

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
		settings: s, splitter: newSplitter(rows, others, s.minLeaf), features: features, others: others, rng: rng,
		order: make([]int32, len(features)), draws: make([]tally, rows), bag: make([]sample, rows),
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
	for range g.draws {
		g.draws[g.rng.IntN(len(g.draws))]++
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
			pick := i + g.rng.IntN(len(g.order)-i)
			g.order[i], g.order[pick] = g.order[pick], g.order[i]
			if s := g.bestSplit(&g.features[g.order[i]], bag, total); s.gain > best.gain {
				best, chosen = s, g.order[i]
			}
		}
	}
	if chosen < 0 {
		own, all := g.weigh(total)
		g.nodes = append(g.nodes, node{feature: -1, share: own / all})
		return
	}
	f := &g.features[chosen]
	g.gains[chosen] += best.gain
	g.nodes = append(g.nodes, node{feature: chosen, cut: f.levelBetween(best.below, best.above)})
	partition(bag, f.levels, best.below)
	g.grow(bag[:best.lower.rows()], best.lower, depth+1)
	g.grow(bag[best.lower.rows():], total-best.lower, depth+1)
}

// partition moves the samples at or below the cut to the front. It has no branch to mispredict.
func partition(bag []sample, levels []int32, cut int32) {
	lower := 0
	for i, s := range bag {
		bag[i], bag[lower] = bag[lower], s
		lower += int(uint32(levels[s.row]-cut-1) >> 31)
	}
}
