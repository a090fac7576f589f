package metrics

import (
	"math"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/keybench/keybench/protocols/trials"
)

// sortedEntries deals the trials straight into many buckets and sorts each on its own, on all
// cores, so that no second copy of them all is needed.
func sortedEntries(scored *trials.Scored) []entry {
	// A key starts with its sign and exponent, which tell few scores apart, so a large set needs this many bits.
	shift := 64 - min(16, bits.Len(uint(len(scored.Scores)))/2+6)
	ends := make([]int, 1<<(64-shift))
	for _, score := range scored.Scores {
		if !math.IsNaN(score) {
			ends[keyOf(score)>>shift]++
		}
	}
	total, buckets := 0, [][2]int{}
	for digit, count := range ends {
		if ends[digit], total = total, total+count; count > 1 {
			buckets = append(buckets, [2]int{total - count, total})
		}
	}
	entries := make([]entry, total)
	for stream, scores := range scored.All() {
		for _, score := range scores {
			if key := keyOf(score); !math.IsNaN(score) {
				entries[ends[key>>shift]] = entry{key, stream.Claimed, stream.Typist}
				ends[key>>shift]++
			}
		}
	}
	var next atomic.Int64
	var sorters sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 1+total>>17) {
		sorters.Go(func() {
			var spare []entry
			for i := next.Add(1) - 1; int(i) < len(buckets); i = next.Add(1) - 1 {
				bucket := entries[buckets[i][0]:buckets[i][1]]
				if len(spare) < len(bucket) {
					spare = make([]entry, max(len(bucket), min(2*len(spare), total)))
				}
				sortEntries(bucket, spare[:len(bucket)], true)
			}
		})
	}
	sorters.Wait()
	return entries
}

// sortEntries is a stable radix sort from the highest differing bit down. Against slices.SortFunc, it takes
// a fifth off the CPU time of scoring five million trials.
// The result ends up in from if inPlace, and otherwise in spare.
func sortEntries(from, spare []entry, inPlace bool) {
	const digitBits, fewEntries = 11, 24
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, e := range from {
		low, high = min(low, e.key), max(high, e.key)
	}
	if len(from) <= fewEntries || low == high {
		if !inPlace {
			from = spare[:copy(spare, from)]
		}
		insertionSort(from)
		return
	}
	shift := max(0, bits.Len64(high-low)-min(digitBits, bits.Len(uint(len(from)))-2))
	var room [1 << digitBits]uint32
	ends := room[:(high-low)>>shift+1]
	for _, e := range from {
		ends[(e.key-low)>>shift]++
	}
	total := uint32(0)
	for digit, count := range ends {
		ends[digit], total = total, total+count
	}
	for _, e := range from {
		digit := (e.key - low) >> shift
		spare[ends[digit]] = e
		ends[digit]++
	}
	start := uint32(0)
	for _, end := range ends {
		if end-start > fewEntries {
			sortEntries(spare[start:end], from[start:end], !inPlace)
		} else if inPlace {
			insertionSort(from[start:][:copy(from[start:], spare[start:end])])
		} else {
			insertionSort(spare[start:end])
		}
		start = end
	}
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].key > e.key; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}
