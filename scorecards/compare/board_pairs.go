package compare

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/scorecards"
)

// pairsOf also gives each method the range of its rank. One that failed everywhere is in no test, and its rank is not in doubt.
func pairsOf(ranked []BoardMethod) []BoardPair {
	pairs, measured := []BoardPair{}, len(slices.DeleteFunc(slices.Clone(ranked), func(m BoardMethod) bool { return !m.measured() }))
	for i := range ranked {
		ranked[i].RankRange = &[2]int{1, len(ranked)}
	}
	for i, a := range ranked {
		for _, b := range ranked[i+1:] {
			pair := BoardPair{a.Method, b.Method, overallDifference(a, b, measured)}
			if pair.Separated || a.measured() && !b.measured() {
				a.RankRange[1]--
				b.RankRange[0]++
			} else if pair.Value.Float() < 0 && !b.failsBeside(a) {
				if reversed := overallDifference(b, a, measured); reversed.Separated {
					pair = BoardPair{b.Method, a.Method, reversed}
				}
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// failsBeside reports whether the method fails where the other has an EER, which no lead elsewhere makes up for.
func (m BoardMethod) failsBeside(other BoardMethod) bool {
	for i, cell := range m.Cells {
		if cell.Status == scorecards.Failed && other.Cells[i].Status == scorecards.OK {
			return true
		}
	}
	return false
}

// overallDifference leaves out the datasets that are too small for an interval, unless all are.
func overallDifference(a, b BoardMethod, methods int) Difference {
	var differences []float64
	var ahead, behind []*estimate
	for i, own := range a.Cells {
		other := b.Cells[i]
		if !own.competes() || !other.competes() || own.Status != scorecards.OK || other.Status != scorecards.OK {
			continue
		}
		if differences = append(differences, other.EER.Float()-own.EER.Float()); own.estimate != nil && other.estimate != nil {
			ahead, behind = append(ahead, own.estimate), append(behind, other.estimate)
		}
	}
	if len(ahead) == 0 {
		return newDifference(stat.Mean(differences, nil), nil, nil, methods)
	}
	first, second := meanOf(ahead), meanOf(behind)
	return newDifference(second.mean()-first.mean(), first, second, methods)
}
