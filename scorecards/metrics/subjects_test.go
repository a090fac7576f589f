package metrics_test

import (
	"cmp"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

func TestOverlapsAreThoseOfEveryPairOfTrials(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const subjects = 4
		scored, models := &trials.Scored{}, rapid.Int32Range(1, 2).Draw(t, "models")
		for claimed := range int32(subjects) {
			for _, typist := range []int32{claimed, (claimed + 2) % subjects} {
				scores := rapid.SliceOfN(rapid.SampledFrom([]float64{math.NaN(), -1, 0, 1, 2}), 1, 4).Draw(t, "scores")
				scored.Streams = append(scored.Streams, trials.Stream{Claimed: claimed, Typist: typist, Count: int32(len(scores))})
				scored.Scores = append(scored.Scores, scores...)
			}
		}
		var sums, pairs [subjects]metrics.Overlap
		for owner, genuine := range scored.All() {
			for attack, impostor := range scored.All() {
				if !owner.Genuine() || attack.Genuine() || owner.Claimed%models != attack.Claimed%models {
					continue
				}
				for _, g := range genuine {
					for _, i := range impostor {
						above := float64(cmp.Compare(i, g)+1) / 2 // NaN is under all, and ties with itself
						sums[owner.Claimed].Owner, sums[attack.Claimed].Target = sums[owner.Claimed].Owner+above, sums[attack.Claimed].Target+above
						pairs[owner.Claimed].Owner++
						pairs[attack.Claimed].Target++
					}
				}
			}
		}
		for i, got := range metrics.Sort(scored, int(models)).Overlaps() {
			if want := (metrics.Overlap{Owner: sums[i].Owner / pairs[i].Owner, Target: sums[i].Target / pairs[i].Target}); got != want {
				t.Fatalf("subject %d: got %v, want %v", i, got, want)
			}
		}
	})
}
