package figures

import (
	"math"
	"sort"
)

// walker finds the exact EER under weights without a pass over all trials. A weighted crossing lies
// near the plain one, so it sums each stream's decisions there and walks along the ranking.
type walker struct {
	streams []streamCounts
	// down and up lead away from the plain crossing.
	down, up path
}

// streamCounts is a stream's trials, and how many of them pass at the plain crossing.
type streamCounts struct {
	claimed, typist, trials, accepted int32
}

// path is the ranking in one direction, with neighboring trials of one score and pair merged, which
// makes methods with few distinct scores cheap. It is laid out only as far as a walk has needed.
type path struct {
	entries    []entry
	next, step int
	stones     []stone
}

type stone struct {
	claimed, typist, trials int32
	// endsScore marks the last stone with its score.
	endsScore bool
}

func (r *Ranking) newWalker() *walker {
	_, threshold := r.Pooled.crossing()
	start := sort.Search(len(r.entries), func(i int) bool { return r.entries[i].score() >= threshold })
	w := &walker{
		streams: make([]streamCounts, 0, len(r.Streams)),
		down:    path{entries: r.entries, next: start - 1, step: -1},
		up:      path{entries: r.entries, next: start, step: 1},
	}
	for stream, scores := range r.All() {
		counts := streamCounts{stream.Claimed, stream.Typist, stream.Count, 0}
		for _, score := range scores {
			if score >= threshold {
				counts.accepted++
			}
		}
		w.streams = append(w.streams, counts)
	}
	return w
}

func (p *path) has(i int) bool { return i >= 0 && i < len(p.entries) }

// extend lays one more stone, if any trial is left.
func (p *path) extend() bool {
	if !p.has(p.next) {
		return false
	}
	first := p.entries[p.next]
	s := stone{claimed: first.claimed, typist: first.typist}
	for ; p.has(p.next) && p.entries[p.next] == first; p.next += p.step {
		s.trials++
	}
	s.endsScore = !p.has(p.next) || p.entries[p.next].key != first.key
	p.stones = append(p.stones, s)
	return true
}

// tally is weighted trials. Its floats hold whole numbers, exactly.
type tally struct{ genuine, impostor float64 }

func (w *walker) eer(weights []int32) float64 {
	var genuine, impostor, trueAccepts, falseAccepts int64
	for _, s := range w.streams {
		weight := int64(weights[s.claimed])
		if s.claimed == s.typist {
			genuine, trueAccepts = genuine+weight*int64(s.trials), trueAccepts+weight*int64(s.accepted)
		} else {
			weight *= int64(weights[s.typist])
			impostor, falseAccepts = impostor+weight*int64(s.trials), falseAccepts+weight*int64(s.accepted)
		}
	}
	if genuine == 0 || impostor == 0 {
		return math.NaN()
	}
	total, accepted := tally{float64(genuine), float64(impostor)}, tally{float64(trueAccepts), float64(falseAccepts)}
	at := func(t tally) point { return point{t.impostor / total.impostor, 1 - t.genuine/total.genuine} }
	tooLax := func(t tally) bool { return t.impostor*total.genuine > (total.genuine-t.genuine)*total.impostor }

	rising, p := tooLax(accepted), &w.down
	if rising {
		p = &w.up
	}
	previous, sign := accepted, float64(-p.step)
	for i := 0; i < len(p.stones) || p.extend(); i++ {
		s := p.stones[i]
		if weight := sign * float64(s.trials) * float64(weights[s.claimed]); s.claimed == s.typist {
			accepted.genuine += weight
		} else {
			accepted.impostor += weight * float64(weights[s.typist])
		}
		if !s.endsScore {
			continue
		}
		if lax := tooLax(accepted); rising && !lax {
			return equalError(at(previous), at(accepted))
		} else if !rising && lax {
			return equalError(at(accepted), at(previous))
		}
		previous = accepted
	}
	// Only a walk down can run out: it has accepted every score, and the failed trials remain.
	return equalError(acceptAll, at(accepted))
}
