package freetext

import (
	"cmp"
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// similarRatio is the most by which two mean times may differ and still count as alike.
const similarRatio = 1.25

// GunettiPicardi is gunetti-picardi (2005): the negated sum of their R and A distances over digraphs.
func GunettiPicardi() sdk.Method {
	return method("gunetti-picardi", "Disorder and dissimilarity of the mean times of shared digraphs", enrollGunettiPicardi)
}

// sharedDigraph holds the mean times of a digraph that both the enrollment and the probe have.
type sharedDigraph struct {
	graph            graph
	enrolled, probed float64
	enrolledRank     int
}

func enrollGunettiPicardi(times map[graph][]float64) sdk.ScoreEach {
	means := map[graph]float64{}
	for g, enrolled := range times {
		if g.isDigraph() {
			means[g] = columns.Mean(enrolled)
		}
	}
	return func(a *sdk.Attempt) float64 {
		shared := sharedDigraphs(means, a)
		if len(shared) == 0 {
			return math.NaN()
		}
		return -disorder(shared) - dissimilarity(shared)
	}
}

func sharedDigraphs(means map[graph]float64, a *sdk.Attempt) []sharedDigraph {
	seen := make([]timing, 0, len(a.Keys))
	for t := range timings(a) {
		if t.graph.isDigraph() {
			seen = append(seen, t)
		}
	}
	slices.SortFunc(seen, func(x, y timing) int { return cmp.Compare(x.graph, y.graph) })
	shared := make([]sharedDigraph, 0, len(seen))
	for len(seen) > 0 {
		g, sum, count := seen[0].graph, 0.0, 0
		for ; count < len(seen) && seen[count].graph == g; count++ {
			sum += seen[count].time
		}
		if mean, ok := means[g]; ok {
			shared = append(shared, sharedDigraph{graph: g, enrolled: mean, probed: sum / float64(count)})
		}
		seen = seen[count:]
	}
	return shared
}

// disorder is R: how far the digraphs move between the two orders by time, over the most that they could.
// Equal times go in key order on both sides. It reorders shared.
func disorder(shared []sharedDigraph) float64 {
	slices.SortFunc(shared, func(x, y sharedDigraph) int {
		return cmp.Or(cmp.Compare(x.enrolled, y.enrolled), cmp.Compare(x.graph, y.graph))
	})
	for rank := range shared {
		shared[rank].enrolledRank = rank
	}
	slices.SortFunc(shared, func(x, y sharedDigraph) int {
		return cmp.Or(cmp.Compare(x.probed, y.probed), cmp.Compare(x.graph, y.graph))
	})
	moves := 0
	for rank, d := range shared {
		moves += max(rank-d.enrolledRank, d.enrolledRank-rank)
	}
	return float64(moves) / float64(max(1, len(shared)*len(shared)/2))
}

// dissimilarity is A: the share of digraphs whose two times are not alike.
func dissimilarity(shared []sharedDigraph) float64 {
	unlike := 0
	for _, d := range shared {
		// A ratio needs positive times, and coarse clocks and dithering make others.
		enrolled, probed := max(d.enrolled, 1), max(d.probed, 1)
		if max(enrolled, probed) > similarRatio*min(enrolled, probed) {
			unlike++
		}
	}
	return float64(unlike) / float64(len(shared))
}
