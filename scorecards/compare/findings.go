package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/scorecards"
)

func (c *Comparison) findings(ranked []Standing) []string {
	switch {
	case c.NoIntervals != "":
		return []string{fmt.Sprintf("There are no intervals, and the order may be chance: %s.", c.NoIntervals)}
	case len(ranked) < 2:
		return []string{"Fewer than two methods are ranked, so there is no difference to test."}
	}
	var findings []string
	for i, standing := range ranked {
		var level []string
		for _, pair := range c.Pairs {
			if pair.A == standing.Method && !pair.Separated {
				level = append(level, pair.B)
			}
		}
		if len(level) > 0 {
			findings = append(findings, fmt.Sprintf("The data cannot separate %s from %s.", standing.Method, anyOf(level)))
		} else if i == 0 {
			findings = append(findings, standing.Method+" has a lower EER than every other ranked method.")
		}
	}
	switch separated := len(slices.DeleteFunc(slices.Clone(c.Pairs), func(p Pair) bool { return !p.Separated })); {
	case separated == len(c.Pairs):
		findings = append(findings, "The data separates every pair.")
	case separated > 0:
		findings = append(findings, "It separates all remaining pairs.")
	}
	return findings
}

// anyOf lists names as in "a, b or c", and counts the last of many.
func anyOf(names []string) string {
	const mostNamed = 10
	if len(names) > mostNamed+1 {
		names = append(names[:mostNamed:mostNamed], fmt.Sprintf("%d others", len(names)-mostNamed))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func (b *Board) findings() (findings []string) {
	first := b.Methods[0].Method
	var level, behind, ahead []string
	for _, pair := range b.Pairs {
		if pair.Method == first && pair.Separated {
			behind = append(behind, pair.Versus)
		} else if pair.Method == first && pair.Value.Defined() {
			level = append(level, pair.Versus)
		} else if pair.Versus == first {
			ahead = append(ahead, pair.Method)
		}
	}
	if len(ahead) > 0 {
		findings = append(findings, fmt.Sprintf("%s ranks first, but its mean EER is higher, beyond chance, than that of %s, over the datasets where both have one.", first, anyOf(ahead)))
	}
	if len(level) > 0 {
		findings = append(findings, fmt.Sprintf("Overall, the study cannot separate %s from %s.", first, anyOf(level)))
	} else if len(behind) > 0 && len(ahead) == 0 {
		findings = append(findings, "Overall, "+first+" has a lower EER than every ranked method that it can be compared with.")
	}
	findings = append(findings, b.leads()...)
	for _, control := range b.Methods {
		if !slices.Contains(scorecards.MarkNames(control.Marks), scorecards.ControlMark) {
			continue
		}
		for i, cell := range control.Cells {
			var beaten []string
			for _, m := range b.Methods {
				if m.Cells[i].Rank.Defined() && cell.EER.Float() < m.Cells[i].EER.Float() {
					beaten = append(beaten, m.Method)
				}
			}
			if len(beaten) > 0 {
				findings = append(findings, fmt.Sprintf("On %s, the control %s measures no typing and beats %s.", cell.Dataset, control.Method, strings.Join(beaten, ", ")))
			}
		}
	}
	return findings
}

// leads say on which datasets each method is first, and whether it is separated there from all others.
func (b *Board) leads() (findings []string) {
	for _, m := range b.Methods {
		var beyond, within []string
		for i, cell := range m.Cells {
			pairs := slices.DeleteFunc(slices.Clone(b.Datasets[i].Pairs), func(p BoardPair) bool { return p.Method != m.Method })
			if cell.Rank.Float() != 1 || len(pairs) == 0 {
				continue
			} else if slices.ContainsFunc(pairs, func(p BoardPair) bool { return !p.Separated }) {
				within = append(within, cell.Dataset)
			} else {
				beyond = append(beyond, cell.Dataset)
			}
		}
		if len(beyond) > 0 {
			findings = append(findings, fmt.Sprintf("%s leads, and is separated from all others, on %s.", m.Method, strings.Join(beyond, ", ")))
		}
		if len(within) > 0 {
			findings = append(findings, fmt.Sprintf("%s leads, but within chance, on %s.", m.Method, strings.Join(within, ", ")))
		}
	}
	return findings
}
