package metrics

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/keybench/keybench/protocols/trials"
)

// A set can have millions of streams, so each is visited once for a whole batch of draws. A
// subject's weights in those lie side by side, 16 bits each, and one addition serves four draws.
const (
	lanesPerWord = 4
	batchDraws   = Resamples / 5
)

type lanes [batchDraws / lanesPerWord]uint64

func (l *lanes) at(draw int) int64 {
	return int64(uint16(l[draw/lanesPerWord] >> (16 * (draw % lanesPerWord))))
}

func (l *lanes) add(other *lanes, times int32) {
	for i, t := 0, uint64(times); i < len(l); i += 4 {
		l[i] += t * other[i]
		l[i+1] += t * other[i+1]
		l[i+2] += t * other[i+2]
		l[i+3] += t * other[i+3]
	}
}

// tally is weighted trials.
type tally struct{ genuine, impostor int64 }

// drawTally is one draw's trials, and those of them that pass at the plain crossing.
type drawTally struct{ total, accepted tally }

// tallies weighs the streams under each of a batch of draws.
func (w *walker) tallies(draws [][]int32) []drawTally {
	weights, heaviest := make([]lanes, len(draws[0])), int32(1)
	for draw, drawn := range draws {
		heaviest = max(heaviest, slices.Max(drawn))
		for subject, weight := range drawn {
			weights[subject][draw/lanesPerWord] |= uint64(weight) << (16 * (draw % lanesPerWord))
		}
	}
	shares := make([][batchDraws]drawTally, min(runtime.GOMAXPROCS(0), 1+len(w.streams)>>14))
	var group sync.WaitGroup
	for i := range shares {
		from, to := len(w.streams)*i/len(shares), len(w.streams)*(i+1)/len(shares)
		group.Go(func() {
			shares[i] = tallyStreams(w.streams[from:to], w.accepted[from:to], weights, math.MaxUint16/heaviest)
		})
	}
	group.Wait()
	sums := make([]drawTally, len(draws))
	for _, share := range shares {
		for draw := range sums {
			sums[draw] = drawTally{sums[draw].total.plus(share[draw].total), sums[draw].accepted.plus(share[draw].accepted)}
		}
	}
	return sums
}

func (t tally) plus(u tally) tally { return tally{t.genuine + u.genuine, t.impostor + u.impostor} }

// tallyStreams sums the impostors of one claimed subject in lanes, which hold so many trials without overflow.
func tallyStreams(streams []trials.Stream, accepted []int32, weights []lanes, capacity int32) (sums [batchDraws]drawTally) {
	var passed, stopped lanes
	var claimed, held int32
	flush := func() {
		for draw := range sums {
			weight := weights[claimed].at(draw)
			sums[draw].total.impostor += weight * (passed.at(draw) + stopped.at(draw))
			sums[draw].accepted.impostor += weight * passed.at(draw)
		}
		passed, stopped, held = lanes{}, lanes{}, 0
	}
	for i, s := range streams {
		if s.Genuine() || s.Count > capacity {
			for draw := range sums {
				sums[draw].add(s, accepted[i], weights[s.Claimed].at(draw), weights[s.Typist].at(draw))
			}
			continue
		}
		if s.Claimed != claimed || held+s.Count > capacity {
			flush()
		}
		if claimed, held = s.Claimed, held+s.Count; accepted[i] > 0 {
			passed.add(&weights[s.Typist], accepted[i])
		}
		if accepted[i] < s.Count {
			stopped.add(&weights[s.Typist], s.Count-accepted[i])
		}
	}
	flush()
	return sums
}

func (d *drawTally) add(s trials.Stream, accepted int32, claimedWeight, typistWeight int64) {
	if s.Genuine() {
		d.total.genuine += claimedWeight * int64(s.Count)
		d.accepted.genuine += claimedWeight * int64(accepted)
		return
	}
	d.total.impostor += claimedWeight * typistWeight * int64(s.Count)
	d.accepted.impostor += claimedWeight * typistWeight * int64(accepted)
}
