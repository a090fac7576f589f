// Package overlap finds the recordings that two sets of typing share, whatever their ids, layout and key names.
package overlap

import (
	"iter"

	"github.com/keybench/keybench/datasets"
)

const (
	// window is how many keystrokes in a row make a match, so that part of a long recording is found too.
	window = 16
	// distinctive is the length from which two people never type the same times by chance.
	distinctive = 8
)

// Digest identifies keystrokes by their holds and the times between their presses.
func Digest(k datasets.Keystrokes) uint64 {
	digest := uint64(k.Len())
	add := func(time int64) {
		digest = (digest ^ uint64(time)) * 0x9e3779b97f4a7c15
		digest ^= digest >> 29
	}
	for i, press := range k.Press {
		add(press - k.Press[0])
		add(k.Release[i] - press)
	}
	return digest
}

// digests yields those of the windows that start every step keystrokes, or of the whole if it is shorter.
func digests(k datasets.Keystrokes, step int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		size := min(window, k.Len())
		for from := 0; size > 0 && from+size <= k.Len(); from += step {
			to := from + size
			if !yield(Digest(datasets.Keystrokes{Keys: k.Keys[from:to], Press: k.Press[from:to], Release: k.Release[from:to]})) {
				return
			}
		}
	}
}

// Index holds the digests of a dataset's recordings.
type Index struct {
	recordings map[uint64]int32
	indexed    []datasets.Recording
}

// NewIndex indexes recordings, whose keystrokes are in press order.
func NewIndex(recordings []datasets.Recording) *Index {
	index := &Index{recordings: map[uint64]int32{}, indexed: recordings}
	for i := range recordings {
		for digest := range digests(recordings[i].Keystrokes, window) {
			index.recordings[digest] = int32(i)
		}
	}
	return index
}

// Shared returns the numbers of the indexed recordings that occur among the others, whole or for 31 keystrokes in a row.
// Recordings of under 8 keystrokes can agree by chance, so they count only if most of the others' short ones do.
func (x *Index) Shared(others []datasets.Recording) map[int]bool {
	shared := map[int]bool{}
	var short []int
	shortOthers := 0
	for _, other := range others {
		if other.Len() < distinctive {
			shortOthers++
		}
		for digest := range digests(other.Keystrokes, 1) {
			if i, found := x.recordings[digest]; found && other.Len() < distinctive {
				short = append(short, int(i))
			} else if found {
				shared[int(i)] = true
			}
		}
	}
	if len(short) >= 2 && 2*len(short) > shortOthers {
		for _, i := range short {
			shared[i] = true
		}
	}
	return shared
}

// SubjectsAmong returns those subjects of the others who have a recording that is indexed, whole or for 31 keystrokes in a row.
// Short recordings count only where two subjects share most of those of either.
func (x *Index) SubjectsAmong(others []datasets.Recording) map[string]bool {
	shared, shortMatches := map[string]bool{}, map[[2]string]map[int32]bool{}
	ours, theirs := countShort(x.indexed), countShort(others)
	for _, other := range others {
		if shared[other.Subject] {
			continue
		}
		for digest := range digests(other.Keystrokes, 1) {
			i, found := x.recordings[digest]
			if found && other.Len() < distinctive {
				pair := [2]string{x.indexed[i].Subject, other.Subject}
				if shortMatches[pair] == nil {
					shortMatches[pair] = map[int32]bool{}
				}
				shortMatches[pair][i] = true
				found = 2*len(shortMatches[pair]) > max(2, min(ours[pair[0]], theirs[pair[1]]))
			}
			if found {
				shared[other.Subject] = true
			}
		}
	}
	return shared
}

func countShort(recordings []datasets.Recording) map[string]int {
	counts := map[string]int{}
	for i := range recordings {
		if recordings[i].Len() < distinctive {
			counts[recordings[i].Subject]++
		}
	}
	return counts
}
