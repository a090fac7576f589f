package worker

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// DeriveSeed gives a named piece of work a seed of its own, whatever the order of the work.
func DeriveSeed(seed uint64, names ...string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q", seed, names))
	return binary.LittleEndian.Uint64(sum[:])
}

// SecretOrder shuffles n things in a way that a plugin cannot work out, since it never learns the fingerprint.
func (m *Method) SecretOrder(n int, names ...string) []int {
	return rand.New(rand.NewPCG(DeriveSeed(0, m.Attempts.Fingerprint), DeriveSeed(0, names...))).Perm(n)
}
