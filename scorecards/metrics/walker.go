package metrics

import (
	"math"
	"sort"

	"github.com/keybench/keybench/protocols/trials"
)

// walker finds the exact EER under weights without a pass over all trials. A weighted crossing lies
// near the plain one, so it sums each stream's decisions there and walks along the sorted trials.
type walker struct {
	streams []trials.Stream
	// accepted has how many of each stream's trials pass at the plain crossing.
	accepted []int32
	// down and up lead away from the plain crossing.
	down, up path
}

// path is the sorted trials in one direction, with neighboring trials of one score and pair merged, which
// makes methods with few distinct scores cheap. It is built only as far as a walk has needed.
type path struct {
	entries    []entry
	next, step int
	runs       []run
}

type run struct {
	claimed, typist, trials int32
	// endsScore marks the last run with its score.
	endsScore bool
}

func (m *Model) newWalker() *walker {
	_, threshold := m.crossing()
	start := sort.Search(len(m.entries), func(i int) bool { return m.entries[i].score() >= threshold })
	w := &walker{
		streams: m.scored.Streams, accepted: make([]int32, 0, len(m.scored.Streams)),
		down: path{entries: m.entries, next: start - 1, step: -1},
		up:   path{entries: m.entries, next: start, step: 1},
	}
	for _, scores := range m.scored.All() {
		accepted := int32(0)
		for _, score := range scores {
			if score >= threshold {
				accepted++
			}
		}
		w.accepted = append(w.accepted, accepted)
	}
	return w
}

func (p *path) has(i int) bool { return i >= 0 && i < len(p.entries) }

// extend adds one more run, if any trial is left.
func (p *path) extend() bool {
	if !p.has(p.next) {
		return false
	}
	first := p.entries[p.next]
	s := run{claimed: first.claimed, typist: first.typist}
	for ; p.has(p.next) && p.entries[p.next] == first; p.next += p.step {
		s.trials++
	}
	s.endsScore = !p.has(p.next) || p.entries[p.next].key != first.key
	p.runs = append(p.runs, s)
	return true
}

// eer walks from where the tally was taken to the crossing under these weights.
func (w *walker) eer(weights []int32, start drawTally) float64 {
	if start.total.genuine == 0 || start.total.impostor == 0 {
		return math.NaN()
	}
	genuine, impostor, accepted := float64(start.total.genuine), float64(start.total.impostor), start.accepted
	at := func(t tally) point { return point{float64(t.impostor) / impostor, 1 - float64(t.genuine)/genuine} }
	tooLax := func(t tally) bool {
		return float64(t.impostor)*genuine > float64(start.total.genuine-t.genuine)*impostor
	}

	rising, p := tooLax(accepted), &w.down
	if rising {
		p = &w.up
	}
	previous, sign := accepted, int64(-p.step)
	for i := 0; i < len(p.runs) || p.extend(); i++ {
		s := p.runs[i]
		if weight := sign * int64(s.trials) * int64(weights[s.claimed]); s.claimed == s.typist {
			accepted.genuine += weight
		} else {
			accepted.impostor += weight * int64(weights[s.typist])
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
