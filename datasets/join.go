package datasets

import (
	"cmp"
	"math"
	"slices"
)

// join makes one recording of its pieces, in press order, less the keystrokes that follow a jump of the clock.
func join(pieces []Recording) (whole Recording, dropped int) {
	whole = pieces[0]
	inOrder := true // pieces come in any order, so a step back between two says nothing of the clock
	if len(pieces) > 1 {
		whole.Keystrokes = concat(pieces)
		for i, piece := range pieces[1:] {
			inOrder = inOrder && piece.Press[0] >= pieces[i].Press[pieces[i].Len()-1]
		}
	}
	if !slices.IsSorted(whole.Press) {
		if inOrder {
			dropped = whole.remove(whole.afterClockJumps())
		}
		order := indexesTo(whole.Len())
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(whole.Press[i], whole.Press[j]) })
		// In place, since the piece shares its memory with others, which a copy would not free.
		sorted := whole.Pick(order)
		copy(whole.Keys, sorted.Keys)
		copy(whole.Press, sorted.Press)
		copy(whole.Release, sorted.Release)
		whole.Channels = sorted.Channels
	}
	return whole, dropped
}

func concat(pieces []Recording) Keystrokes {
	total := 0
	for _, piece := range pieces {
		total += piece.Len()
	}
	whole := Keystrokes{
		Keys: make([]uint16, 0, total), Press: make([]int64, 0, total), Release: make([]int64, 0, total),
		Channels: map[string][]float64{},
	}
	for _, piece := range pieces {
		for name, values := range piece.Channels {
			if whole.Channels[name] == nil {
				whole.Channels[name] = slices.Repeat([]float64{math.NaN()}, total)
			}
			copy(whole.Channels[name][whole.Len():], values)
		}
		whole.Keys = append(whole.Keys, piece.Keys...)
		whole.Press = append(whole.Press, piece.Press...)
		whole.Release = append(whole.Release, piece.Release...)
	}
	return whole
}
