package datasets

import (
	"math/rand/v2"
	"testing"
)

func TestRepeatFilterPassesEveryRepeatAndFewOthers(t *testing.T) {
	const repeated, single = 100, 10_000
	rng := rand.New(rand.NewPCG(1, 0))
	hashes := make([]uint64, repeated+single)
	for i := range hashes {
		hashes[i] = stretchSampling * rng.Uint64()
	}
	mayRepeat, passed := repeatFilter(append(hashes, hashes[:repeated]...)), 0
	for i, hash := range hashes {
		if mayRepeat(hash) {
			passed++
		} else if i < repeated {
			t.Fatalf("repeat %d is held back", i)
		}
	}
	if passed > repeated+single/20 {
		t.Errorf("%d of %d hashes pass, though %d repeat", passed, len(hashes), repeated)
	}
}
