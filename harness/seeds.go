package harness

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// deriveSeed gives a named piece of work a seed of its own, whatever the order of the work.
func deriveSeed(seed uint64, names ...string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q", seed, names))
	return binary.LittleEndian.Uint64(sum[:])
}

// secretOrder shuffles n things in a way that a plugin cannot work out, since it never learns the fingerprint.
func (r *Run) secretOrder(n int, names ...string) []int {
	return rand.New(rand.NewPCG(deriveSeed(0, r.attempts.Fingerprint), deriveSeed(0, names...))).Perm(n)
}
