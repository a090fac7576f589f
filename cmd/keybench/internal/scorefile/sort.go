package scorefile

import "slices"

// probeSorter keeps its room from one claimed subject to the next.
type probeSorter struct {
	probes []int32
	scores []float64
}

// sort is a radix sort, so the trials of one probe keep the file's order.
func (s *probeSorter) sort(probes []int32, scores []float64) {
	if slices.IsSorted(probes) {
		return
	}
	for shift, highest := 0, slices.Max(probes); shift < 32 && highest>>shift > 0; shift += 8 {
		s.probes, s.scores = append(s.probes[:0], probes...), append(s.scores[:0], scores...)
		var next [257]int32
		for _, probe := range probes {
			next[probe>>shift&0xff+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for i, probe := range s.probes {
			at := &next[probe>>shift&0xff]
			probes[*at], scores[*at] = probe, s.scores[i]
			*at++
		}
	}
}
