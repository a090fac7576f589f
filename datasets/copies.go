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
func (d *Dataset) checkCopies() (err error) {
	const leastCopied, mostKeystrokes = 2, 20_000_000
	// The stretches of a crowd would take more memory than its typing, and one copy moves no figure there.
	keystrokes := 0
	for i := range d.Recordings {
		keystrokes += d.Recordings[i].Len()
	}
	if keystrokes > mostKeystrokes {
		return nil
	}
	var sessions []*Recording
	firstIn := make(map[uint64]int32, keystrokes/stretchSampling)
	runs(d.Recordings, sameSession, func(session []Recording) {
		own, all, copied, original := int32(len(sessions)), 0, 0, int32(0)
		sessions = append(sessions, &session[0])
		eachStretch(session, func(hash uint64) {
			all++
			if first, seen := firstIn[hash]; !seen {
				firstIn[hash] = own
			} else if first != own {
				copied, original = copied+1, first
			}
		})
		if err == nil && copied >= leastCopied && 5*copied > all {
			err = fmt.Errorf("much of the typing of %s has the same keys and times as that of %s: remove the copy", session[0].where(), sessions[original].where())
		}
	})
	return err
}

// eachStretch hashes keys, holds and the times between presses. It leaves out stretches with few
// different times, which a held key or a coarse clock can repeat.
func eachStretch(session []Recording, each func(hash uint64)) {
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
				each(hash)
			}
		}
	}
}

func isVaried(hashes *[stretchLength]uint64) bool {
	var seen uint64
	for _, hash := range hashes {
		seen |= 1 << (hash >> 58)
	}
	return bits.OnesCount64(seen) >= 3*stretchLength/4
}
