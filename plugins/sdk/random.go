package sdk

import (
	"math/rand/v2"
	"sync/atomic"
)

// drawn says that the method has used a generator that it was given, in this process or in training the model that it loaded.
var drawn atomic.Bool

// randomMark is a file beside a saved model whose training drew random numbers.
const randomMark = ".random"

// watchedRand is a generator for the method.
func watchedRand(seed1, seed2 uint64) *rand.Rand {
	return rand.New(&watchedSource{*rand.NewPCG(seed1, seed2)})
}

type watchedSource struct{ rand.PCG }

func (s *watchedSource) Uint64() uint64 {
	if !drawn.Load() { // which is cheaper than a store
		drawn.Store(true)
	}
	return s.PCG.Uint64()
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
