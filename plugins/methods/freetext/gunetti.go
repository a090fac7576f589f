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

// gunettiTemplate has the enrollment's digraphs from the quickest to the slowest. Equal times go in key order.
type gunettiTemplate struct {
	digraphs []timing
	places   map[graph]int
	// sums and counts are room for a probe's times, by place.
	sums, counts []float64
}

func enrollGunettiPicardi(times map[graph][]float64) sdk.ScoreEach {
	t := gunettiTemplate{places: map[graph]int{}, sums: make([]float64, len(times)), counts: make([]float64, len(times))}
	for g, enrolled := range times {
		if g.isDigraph() {
			t.digraphs = append(t.digraphs, timing{g, columns.Mean(enrolled)})
		}
	}
	slices.SortFunc(t.digraphs, compareTimings)
	for place, d := range t.digraphs {
		t.places[d.graph] = place
	}
	return func(a *sdk.Attempt) float64 {
		shared := t.shared(a)
		if len(shared) == 0 {
			return math.NaN()
		}
		return -disorder(shared) - dissimilarity(shared)
	}
}

func compareTimings(x, y timing) int {
	if x.time == y.time {
		return cmp.Compare(x.graph, y.graph)
	}
	return int(math.Copysign(1, x.time-y.time))
}

func (t gunettiTemplate) shared(a *sdk.Attempt) []sharedDigraph {
	places := make([]int, 0, len(a.Keys))
	for seen := range timings(a) {
		if !seen.graph.isDigraph() {
			continue
		}
		if place, enrolled := t.places[seen.graph]; enrolled {
			if t.counts[place] == 0 {
				places = append(places, place)
			}
			t.sums[place] += seen.time
			t.counts[place]++
		}
	}
	slices.Sort(places)
	shared := make([]sharedDigraph, len(places))
	for rank, place := range places {
		shared[rank] = sharedDigraph{t.digraphs[place].graph, t.digraphs[place].time, t.sums[place] / t.counts[place], rank}
		t.sums[place], t.counts[place] = 0, 0
	}
	return shared
}

// disorder is R: how far the digraphs move between the two orders by time, over the most that they could. It reorders shared.
func disorder(shared []sharedDigraph) float64 {
	slices.SortFunc(shared, func(x, y sharedDigraph) int {
		return compareTimings(timing{x.graph, x.probed}, timing{y.graph, y.probed})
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
