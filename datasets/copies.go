package datasets

import (
	"fmt"
	"math/bits"
)

// A stretch is this many keystrokes in a row. Those whose hash is a multiple of stretchSampling stand for all.
const (
	stretchLength   = 16
	stretchSampling = 4
)

// checkCopies refuses a session that is largely a copy of other sessions, in a way that the dropping of repeats
// does not mend: the recordings are short, as a PIN's are, or were cut at other places.
func (d *Dataset) checkCopies() error {
	const leastCopied, mostKeystrokes = 2, 20_000_000
	// The stretches of a crowd would take more memory than its typing, and one copy moves no figure there.
	keystrokes := d.CountKeystrokes()
	if keystrokes > mostKeystrokes {
		return nil
	}
	var sessions []*Recording
	hashes, starts := make([]uint64, 0, keystrokes/(stretchSampling-1)), []int{0}
	runs(d.Recordings, sameSession, func(session []Recording) {
		hashes = appendStretches(hashes, session)
		sessions, starts = append(sessions, &session[0]), append(starts, len(hashes))
	})
	mayRepeat, firstIn := repeatFilter(hashes), map[uint64]int{}
	for own, session := range sessions {
		stretches, copied, original := hashes[starts[own]:starts[own+1]], 0, 0
		for _, hash := range stretches {
			if !mayRepeat(hash) {
				continue
			}
			if first, seen := firstIn[hash]; !seen {
				firstIn[hash] = own
			} else if first != own {
				copied, original = copied+1, first
			}
		}
		if copied >= leastCopied && 5*copied > len(stretches) {
			return fmt.Errorf("much of the typing of %s has the same keys and times as that of %s: remove the copy", session.where(), sessions[original].where())
		}
	}
	return nil
}

// repeatFilter passes every hash that is there twice, and about one in thirty of the others. A map of them all
// would take longer than the rest of a dataset's checks together.
func repeatFilter(hashes []uint64) func(hash uint64) bool {
	type word struct{ once, twice uint64 }
	words := make([]word, len(hashes)/2+1)
	place := func(hash uint64) (w *word, bit uint64) {
		index, rest := bits.Mul64(hash, uint64(len(words)))
		return &words[index], 1 << (rest >> 58)
	}
	for _, hash := range hashes {
		w, bit := place(hash)
		w.once, w.twice = w.once|bit, w.twice|w.once&bit
	}
	return func(hash uint64) bool {
		w, bit := place(hash)
		return w.twice&bit != 0
	}
}

// appendStretches hashes keys, holds and the times between presses. It leaves out stretches with few
// different times, which a held key or a coarse clock can repeat.
func appendStretches(hashes []uint64, session []Recording) []uint64 {
	var keystrokes [stretchLength]uint64
	var hash uint64
	count := 0
	for i := range session {
		r := &session[i]
		for j, key := range r.Keys {
			times := uint64(r.Hold(j))<<32 ^ uint64(r.Press[j]-r.Press[max(0, j-1)])
			high, low := bits.Mul64(times^0x9e3779b97f4a7c15, uint64(key)^0xe7037ed1a0b428db)
			oldest := &keystrokes[count%stretchLength]
			hash, *oldest = bits.RotateLeft64(hash, 1)^bits.RotateLeft64(*oldest, stretchLength)^high^low, high^low
			if count++; count >= stretchLength && hash%stretchSampling == 0 && isVaried(&keystrokes) {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes
}

func isVaried(hashes *[stretchLength]uint64) bool {
	var seen uint64
	for _, hash := range hashes {
		seen |= 1 << (hash >> 58)
	}
	return bits.OnesCount64(seen) >= 3*stretchLength/4
}
