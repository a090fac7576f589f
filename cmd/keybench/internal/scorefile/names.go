package scorefile

import (
	"hash/maphash"
	"strings"
)

// names numbers distinct texts as they appear. A file can name millions of probes, for which a map
// would take several times the memory, all of it for the collector to scan.
type names struct {
	text strings.Builder
	// ends has where each name stops in text.
	ends []int
	// slots is a hash table of one more than a name's number, under the upper half of its hash.
	slots  []uint64
	seed   maphash.Seed
	latest int32
}

func (n *names) at(number int32) string {
	if number == 0 {
		return n.text.String()[:n.ends[0]]
	}
	return n.text.String()[n.ends[number-1]:n.ends[number]]
}

func (n *names) number(name []byte) int32 {
	// Files mostly repeat a name, or go through the names in the same order again.
	for guess := n.latest; guess <= n.latest+1 && int(guess) < len(n.ends); guess++ {
		if n.at(guess) == string(name) {
			n.latest = guess
			return guess
		}
	}
	if 4*len(n.ends) >= 3*len(n.slots) {
		n.grow()
	}
	hash, mask := maphash.Bytes(n.seed, name)>>32, uint64(len(n.slots)-1)
	i := hash & mask
	for ; n.slots[i] != 0; i = (i + 1) & mask {
		if n.latest = int32(n.slots[i]) - 1; n.slots[i]>>32 == hash && n.at(n.latest) == string(name) {
			return n.latest
		}
	}
	if n.text.Len()+len(name) > n.text.Cap() {
		n.text.Grow(len(name)) // doubles, where a write would grow by a quarter
		release(len(n.ends))
	}
	n.text.Write(name)
	n.latest, n.ends = int32(len(n.ends)), append(n.ends, n.text.Len())
	n.slots[i] = hash<<32 | uint64(len(n.ends))
	return n.latest
}

func (n *names) grow() {
	old := n.slots
	if old == nil {
		n.seed = maphash.MakeSeed()
	}
	n.slots = make([]uint64, max(256, 2*len(old)))
	n.ends = append(make([]int, 0, 3*len(n.slots)/4), n.ends...)
	release(len(n.ends))
	mask := uint64(len(n.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			i := slot >> 32 & mask
			for n.slots[i] != 0 {
				i = (i + 1) & mask
			}
			n.slots[i] = slot
		}
	}
	release(len(n.ends))
}
