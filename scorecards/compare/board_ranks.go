package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/scorecards"
)

// competes reports whether a cell takes a place on its dataset, if its method is ranked.
func (c Cell) competes() bool { return c.Status != scorecards.NotApplicable && !c.pretrained }

// barred lists the marks that keep a method out of the ranks on all datasets.
func (m BoardMethod) barred() (names []string) {
	for _, cell := range m.Cells {
		for _, mark := range cell.Marks {
			if mark.Unranked && (!cell.pretrained || mark.Name != scorecards.PretrainedMark) && !slices.Contains(names, mark.Name) {
				names = append(names, mark.Name)
			}
		}
	}
	return names
}

// meanRank is over the datasets where both it and the other method are ranked.
func (m BoardMethod) meanRank(other BoardMethod) float64 {
	var ranks []float64
	for i, cell := range m.Cells {
		if cell.Rank.Defined() && other.Cells[i].Rank.Defined() {
			ranks = append(ranks, cell.Rank.Float())
		}
	}
	return stat.Mean(ranks, nil)
}

func (m BoardMethod) rankedOn() int {
	return len(slices.DeleteFunc(slices.Clone(m.Cells), func(c Cell) bool { return !c.Rank.Defined() }))
}

func (b *Board) rank() {
	var ranked, unranked []BoardMethod
	for _, m := range b.Methods {
		m.Marks = commonMarks(m.Cells)
		if barred := m.barred(); len(barred) == 0 && slices.ContainsFunc(m.Cells, Cell.competes) {
			ranked = append(ranked, m)
		} else {
			m.Note = cmp.Or(strings.Join(barred, "; "), "ranked on no dataset")
			unranked = append(unranked, m)
		}
	}
	for dataset := range b.Datasets {
		rankDataset(ranked, dataset)
	}
	order(ranked)
	for i := range ranked {
		m, notes := &ranked[i], scorecards.MarkNames(ranked[i].Marks)
		if m.rankedOn() < len(b.Datasets) {
			notes = append(notes, fmt.Sprintf("on %d of %d datasets", m.rankedOn(), len(b.Datasets)))
		}
		m.Note = strings.Join(notes, "; ")
	}
	b.Pairs, b.Methods = pairsOf(ranked), append(ranked, unranked...)
}

func commonMarks(cells []Cell) (marks []scorecards.Mark) {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return c.Status == scorecards.NotApplicable })
	for i, cell := range cells {
		if i == 0 {
			marks = slices.Clone(cell.Marks)
		}
		marks = slices.DeleteFunc(marks, func(m scorecards.Mark) bool { return !slices.Contains(scorecards.MarkNames(cell.Marks), m.Name) })
	}
	return marks
}

func rankDataset(methods []BoardMethod, dataset int) {
	eer := func(m BoardMethod) float64 {
		if cell := m.Cells[dataset]; cell.Status == scorecards.OK {
			return cell.EER.Float()
		}
		return 2 // a failure is behind any EER
	}
	competing := slices.DeleteFunc(slices.Clone(methods), func(m BoardMethod) bool { return !m.Cells[dataset].competes() })
	for _, m := range competing {
		place := 0.5
		for _, other := range competing {
			if lead := eer(m) - eer(other); math.Abs(lead) <= scorecards.Noise {
				place += 0.5
			} else if lead > 0 {
				place++
			}
		}
		m.Cells[dataset].Rank = scorecards.Of(place)
	}
}

// order sorts and numbers the methods. Those on the most datasets go by mean rank. So that skipping a dataset cannot
// win, any other stands behind the first of those, and behind each that it does not beat where both are ranked.
func order(methods []BoardMethod) {
	most := 0
	for i, m := range methods {
		methods[i].MeanRank, most = scorecards.Of(m.meanRank(m)), max(most, m.rankedOn())
	}
	widest := slices.DeleteFunc(slices.Clone(methods), func(m BoardMethod) bool { return m.rankedOn() < most })
	// after is the mean rank of the last of the widest that a method does not stand before.
	after := map[string]float64{}
	for _, m := range methods {
		if after[m.Method] = m.MeanRank.Float(); m.rankedOn() == most {
			continue
		}
		after[m.Method] = slices.MinFunc(widest, func(a, b BoardMethod) int { return cmp.Compare(a.MeanRank.Float(), b.MeanRank.Float()) }).MeanRank.Float()
		for _, other := range widest {
			if !(m.meanRank(other) < other.meanRank(m)) {
				after[m.Method] = max(after[m.Method], other.MeanRank.Float())
			}
		}
	}
	compare := func(a, b BoardMethod) int {
		return cmp.Or(cmp.Compare(after[a.Method], after[b.Method]), b.rankedOn()-a.rankedOn(), cmp.Compare(a.MeanRank.Float(), b.MeanRank.Float()))
	}
	slices.SortStableFunc(methods, compare)
	for i := range methods {
		if methods[i].Rank = i + 1; i > 0 && compare(methods[i-1], methods[i]) == 0 {
			methods[i].Rank = methods[i-1].Rank
		}
	}
}

func (m BoardMethod) measured() bool {
	return slices.ContainsFunc(m.Cells, func(c Cell) bool { return c.competes() && c.Status == scorecards.OK })
}

// pairsOf also gives each method the range of its rank. One that failed everywhere is in no test, and its rank is not in doubt.
func pairsOf(ranked []BoardMethod) []BoardPair {
	pairs, measured := []BoardPair{}, len(slices.DeleteFunc(slices.Clone(ranked), func(m BoardMethod) bool { return !m.measured() }))
	for i := range ranked {
		ranked[i].RankRange = &[2]int{1, len(ranked)}
	}
	for i, a := range ranked {
		for _, b := range ranked[i+1:] {
			d := overallDifference(a, b, measured)
			if pairs = append(pairs, BoardPair{a.Method, b.Method, d}); d.Separated || a.measured() && !b.measured() {
				a.RankRange[1]--
				b.RankRange[0]++
			}
		}
	}
	return pairs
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
	first, second := overDatasets(ahead), overDatasets(behind)
	return newDifference(second.mean()-first.mean(), first, second, methods)
}
