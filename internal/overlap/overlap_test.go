package overlap

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keybench/keybench/datasets"
)

// typed makes recordings on a clock that ticks every 16 ms, where chance agreement is likeliest.
func typed(rng *rand.Rand, count, length int) []datasets.Recording {
	recordings := make([]datasets.Recording, count)
	for i := range recordings {
		k, now := &recordings[i].Keystrokes, rng.Int64N(1e9)
		for range length {
			now += 16000 * (5 + rng.Int64N(12))
			k.Keys, k.Press, k.Release = append(k.Keys, 0), append(k.Press, now), append(k.Release, now+16000*(4+rng.Int64N(5)))
		}
	}
	return recordings
}

func TestSharedRecordings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, length := range []int{4, 11, 200} {
		dataset := typed(rng, 500, length)
		index := NewIndex(dataset)
		if shared := index.Shared(typed(rng, 500, length)); len(shared) > 0 {
			t.Errorf("length %d: other people's typing shares %v", length, shared)
		}
		subset := slices.Clone(dataset[7:9])
		if length > 100 {
			from := rng.IntN(100)
			subset[0].Keystrokes = subset[0].Slice(from, from+31)
		}
		if got := slices.Sorted(maps.Keys(index.Shared(subset))); len(got) != 2 || length > 4 && !slices.Equal(got, []int{7, 8}) {
			t.Errorf("length %d: got %v, want 7 and 8", length, got)
		}
	}
}
