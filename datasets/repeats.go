package datasets

import (
	"fmt"
	"math/bits"
	"slices"
)

const (
	// minRepeatedRecording is the fewest keystrokes whose times cannot all be equal by chance.
	minRepeatedRecording = 8
	// minRepeatedStart is fewer, since a recording that goes on past a whole other one is rare by itself.
	minRepeatedStart = 4
)

// dropRepeatedKeystrokes drops each keystroke that its recording already has.
func (d *Dataset) dropRepeatedKeystrokes() {
	type tied struct {
		key     uint16
		release int64
	}
	dropped := 0
	for i := range d.Recordings {
		r := &d.Recordings[i]
		var repeats []int
		for from, to := 0, 1; to < r.Len(); from, to = to, to+1 {
			if r.Press[to] != r.Press[from] {
				continue
			}
			seen := map[tied]bool{}
			for to = from; to < r.Len() && r.Press[to] == r.Press[from]; to++ {
				this := tied{r.Keys[to], r.Release[to]}
				if seen[this] {
					repeats = append(repeats, to)
				}
				seen[this] = true
			}
		}
		dropped += r.remove(repeats)
	}
	d.AddNote("repeated keystrokes", dropped, true)
}

// remove takes out the keystrokes with these ascending indexes, and returns how many they are.
func (k *Keystrokes) remove(indexes []int) int {
	if len(indexes) == 0 {
		return 0
	}
	kept := make([]int, 0, k.Len()-len(indexes))
	for i := range k.Keys {
		if _, found := slices.BinarySearch(indexes, i); !found {
			kept = append(kept, i)
		}
	}
	*k = k.Pick(kept)
	return len(indexes)
}

// startsWith compares keys, and times from the first press.
func (k *Keystrokes) startsWith(start *Keystrokes) bool {
	if start.Len() > k.Len() {
		return false
	}
	shift := k.Press[0] - start.Press[0]
	for i, key := range start.Keys {
		if k.Keys[i] != key || k.Press[i] != start.Press[i]+shift || k.Release[i] != start.Release[i]+shift {
			return false
		}
	}
	return true
}

// trimCumulative mends a log that was not cleared between recordings, so that each begins with the one before.
func (d *Dataset) trimCumulative() error {
	dropped := 0
	for i := len(d.Recordings) - 1; i > 0; i-- {
		before, r := &d.Recordings[i-1], &d.Recordings[i]
		switch {
		case min(before.Len(), r.Len()) < minRepeatedStart || before.Len() == r.Len():
		case r.startsWith(&before.Keystrokes):
			r.Keystrokes = r.Slice(before.Len(), r.Len())
			dropped += before.Len()
		case r.Len() >= minRepeatedRecording && before.startsWith(&r.Keystrokes):
			return fmt.Errorf("a recording of %s is the start of the one before it: the log is cumulative and its labels are out of order, "+
				"or part of a recording is there twice", r.where())
		}
	}
	d.AddNote("keystrokes of the recording before, in a cumulative log", dropped, true)
	return nil
}

// dropRepeatedRecordings drops each recording that has the keys and times of an earlier one. Where
// two subjects share more than the odd one, nothing tells whose they are.
func (d *Dataset) dropRepeatedRecordings() (err error) {
	earlier := make(map[uint64]int32, len(d.Recordings))
	kept, total := d.Recordings[:0], len(d.Recordings)
	runs(d.Recordings, sameSubject, func(own []Recording) {
		subject, other, shared := own[0].Subject, "", 0
		for _, r := range own {
			if r.Len() >= minRepeatedRecording {
				hash := r.hash()
				if i, seen := earlier[hash]; seen && kept[i].Len() == r.Len() && r.startsWith(&kept[i].Keystrokes) {
					if kept[i].Subject != subject {
						other, shared = kept[i].Subject, shared+1
					}
					continue
				}
				earlier[hash] = int32(len(kept))
			}
			kept = append(kept, r)
		}
		if 10*shared > len(own) && err == nil {
			err = fmt.Errorf("subjects %q and %q have %d recordings with the same keys and times: one person's typing is there under two ids, so remove it from one",
				other, subject, shared)
		}
	})
	d.Recordings = kept
	d.AddNote("repeated recordings", total-len(kept), true)
	return err
}

// hash is of the keys, and the times from the first press.
func (k *Keystrokes) hash() (hash uint64) {
	for i, key := range k.Keys {
		high, low := bits.Mul64(hash^uint64(k.Press[i]-k.Press[0])^0x9e3779b97f4a7c15, uint64(k.Hold(i))<<16^uint64(key)^0xe7037ed1a0b428db)
		hash = high ^ low
	}
	return hash
}

// where names a recording in a message. It leaves out the sample, whose label may be the text that was typed.
func (r *Recording) where() string {
	text := fmt.Sprintf("subject %q", r.Subject)
	if r.Keyboard != "" {
		text += fmt.Sprintf(", keyboard %q", r.Keyboard)
	}
	if r.Session != "" {
		text += fmt.Sprintf(", session %q", r.Session)
	}
	return text
}
