package compare

import (
	"fmt"
	"slices"
	"strings"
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

// anyOf lists names as in "a, b or c".
func anyOf(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
