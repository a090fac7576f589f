package metrics

import (
	"math/rand/v2"
	"testing"

	"github.com/keybench/keybench/protocols/trials"
)

func TestTalliesEqualPlainSumsWhereLanesWouldOverflow(t *testing.T) {
	const subjects = 30
	rng := rand.New(rand.NewPCG(1, 0))
	w := &walker{}
	for i := range int32(40_000) {
		count := 1 + rng.Int32N([]int32{1, 50, 7000, 200_000}[rng.IntN(4)])
		w.streams = append(w.streams, trials.Stream{Claimed: i / 500 % subjects, Typist: rng.Int32N(subjects), Count: count})
		w.accepted = append(w.accepted, rng.Int32N(count+1))
	}
	draws := make([][]int32, batchDraws)
	for draw := range draws {
		for range subjects {
			draws[draw] = append(draws[draw], rng.Int32N(10))
		}
	}
	for draw, got := range w.tallies(draws) {
		var want drawTally
		for i, s := range w.streams {
			want.add(s, w.accepted[i], int64(draws[draw][s.Claimed]), int64(draws[draw][s.Typist]))
		}
		if got != want {
			t.Fatalf("draw %d: got %+v, want %+v", draw, got, want)
		}
	}
}
