package analysis

import (
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Grouping sorts a run's subjects by an attribute.
type Grouping struct {
	By    string
	Names []string
	// Of has each subject number's place in Names, or -1.
	Of []int
	// Notes say who is in no group, and how values were read.
	Notes []string
}

// Group is the trials against the templates of subjects who share a value.
type Group struct {
	Group    string `json:"group"`
	Subjects int    `json:"subjects"`
	Rates
}

// Fairness compares the groups.
type Fairness struct {
	FDR   scorecards.Figure `json:"fdr"`
	IR    scorecards.Figure `json:"ir"`
	GARBE scorecards.Figure `json:"garbe"`
	// FARGap and FRRGap are nil unless two groups have intervals.
	FARGap *Gap `json:"far_gap"`
	FRRGap *Gap `json:"frr_gap"`
}

// Gap is the clearest difference between two groups.
type Gap struct {
	Higher     string  `json:"higher"`
	Lower      string  `json:"lower"`
	Difference float64 `json:"difference"`
	// Chance is the largest difference that chance could make, and Clear says that this one is larger.
	Chance float64 `json:"chance"`
	Clear  bool    `json:"clear"`
}

func (m *measurement) measureGroups(grouping *Grouping) {
	sizes, counted := make([]int, len(grouping.Names)), make([]bool, len(grouping.Of))
	for _, pair := range m.pairs {
		if group := grouping.Of[pair.Claimed]; group >= 0 && !counted[pair.Claimed] {
			sizes[group]++
			counted[pair.Claimed] = true
		}
	}
	var far, frr []metrics.Rate
	var farValues, frrValues []float64
	small, inHindsight := 0, metrics.RatesByGroup(m.inHindsight, grouping.Of, len(sizes))
	for group, rates := range metrics.RatesByGroup(m.pairs, grouping.Of, len(sizes)) {
		if sizes[group] == 0 {
			continue
		} else if sizes[group] < metrics.MinSubjectsForInterval {
			small++
		}
		m.Groups = append(m.Groups, Group{grouping.Names[group], sizes[group], ratesOf(rates, inHindsight[group])})
		far, frr = append(far, rates.FAR), append(frr, rates.FRR)
		farValues, frrValues = append(farValues, rates.FAR.Value()), append(frrValues, rates.FRR.Value())
	}
	measures := metrics.FairnessOf(farValues, frrValues)
	m.Fairness = &Fairness{scorecards.Of(measures.FDR), scorecards.Of(measures.IR), scorecards.Of(measures.GARBE), m.gap(far), m.gap(frr)}
	if len(m.Groups) < 2 {
		m.warn("the subjects do not fall into two groups, so there is nothing to compare")
	} else if small > 0 {
		m.warn("groups of under %d subjects (%d of %d) are too small to differ: they have no interval, yet weigh as much as any in FDR, IR and GARBE",
			metrics.MinSubjectsForInterval, small, len(m.Groups))
	}
}

func (m *measurement) gap(rates []metrics.Rate) *Gap {
	gap, ok := metrics.ClearestGap(rates, chance/2) // FAR and FRR share it
	if !ok {
		return nil
	}
	return &Gap{m.Groups[gap.Higher].Group, m.Groups[gap.Lower].Group, gap.Difference, gap.Chance, gap.Clear()}
}
