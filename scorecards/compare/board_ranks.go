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

// skipping is the method as it would be had it not applied where it failed.
func (m BoardMethod) skipping() BoardMethod {
	m.Cells = slices.Clone(m.Cells)
	for i, cell := range m.Cells {
		if cell.Status == scorecards.Failed {
			m.Cells[i].Rank = scorecards.Figure{}
		}
	}
	return m
}

func (m BoardMethod) beats(other BoardMethod) bool { return m.meanRank(other) < other.meanRank(m) }

// counted leaves out a method's failures where they would only put it on more datasets than a better one that has as many results.
func (m BoardMethod) counted(methods []BoardMethod) BoardMethod {
	skipping := m.skipping()
	if !m.measured() || slices.ContainsFunc(methods, func(other BoardMethod) bool {
		return skipping.rankedOn() <= other.rankedOn() && other.rankedOn() < m.rankedOn() && other.beats(m)
	}) {
		return skipping
	}
	return m
}

// order sorts and numbers the methods. Those on the most datasets go by mean rank. So that skipping a dataset cannot
// win, any other stands behind the first of those, and behind each that it does not beat where both are ranked.
// Nor can failing win over skipping, and one that failed everywhere is last.
func order(methods []BoardMethod) {
	counted, most := make([]BoardMethod, len(methods)), 0
	for i, m := range methods {
		methods[i].MeanRank, counted[i] = scorecards.Of(m.meanRank(m)), m.counted(methods)
		counted[i].MeanRank = scorecards.Of(max(m.meanRank(m), counted[i].meanRank(m)))
		most = max(most, counted[i].rankedOn())
	}
	widest := slices.DeleteFunc(slices.Clone(counted), func(m BoardMethod) bool { return m.rankedOn() < most })
	keys := map[string][]float64{}
	for i, m := range counted {
		// after is the mean rank of the last of the widest that the method does not stand before.
		after := m.MeanRank.Float()
		if !m.measured() {
			after = math.Inf(1)
		} else if m.rankedOn() < most {
			after = slices.MinFunc(widest, func(a, b BoardMethod) int { return cmp.Compare(a.MeanRank.Float(), b.MeanRank.Float()) }).MeanRank.Float()
			for _, other := range widest {
				if !m.beats(other) {
					after = max(after, other.MeanRank.Float())
				}
			}
			if m.rankedOn() < methods[i].rankedOn() { // its failures still hold it back
				after = max(after, m.MeanRank.Float())
			}
		}
		keys[m.Method] = []float64{after, -float64(m.rankedOn()), m.MeanRank.Float()}
	}
	compare := func(a, b BoardMethod) int { return slices.Compare(keys[a.Method], keys[b.Method]) }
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
