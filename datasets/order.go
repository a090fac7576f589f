package datasets

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// CompareNatural orders "s2" before "s10": runs of digits compare as integers and come before
// text, text compares by code point, and what is still equal compares as plain text.
func CompareNatural(a, b string) int {
	if a == b {
		return 0
	}
	x, y := a, b
	for x != "" && y != "" {
		runX, runY := leadingRun(x), leadingRun(y)
		if order := compareRuns(runX, runY); order != 0 {
			return order
		}
		x, y = x[len(runX):], y[len(runY):]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func leadingRun(s string) string {
	end := 1
	for end < len(s) && isDigit(s[end]) == isDigit(s[0]) {
		end++
	}
	return s[:end]
}

func compareRuns(x, y string) int {
	switch numberX, numberY := isDigit(x[0]), isDigit(y[0]); {
	case numberX && numberY:
		x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
	case numberX:
		return -1
	case numberY:
		return 1
	}
	return strings.Compare(x, y)
}

// sortByLabels is stable, so the pieces of a recording stay in the order in which they came.
func sortByLabels(batches [][]Recording) []Recording {
	bySubject, total := map[string][][]Recording{}, 0
	for _, batch := range batches {
		total += len(batch)
		runs(batch, sameSubject, func(run []Recording) {
			bySubject[run[0].Subject] = append(bySubject[run[0].Subject], run)
		})
	}
	sorted := make([]Recording, 0, total)
	for _, subject := range slices.SortedFunc(maps.Keys(bySubject), CompareNatural) {
		from := len(sorted)
		for _, run := range bySubject[subject] {
			sorted = append(sorted, run...)
		}
		if own := sorted[from:]; !slices.IsSortedFunc(own, compareLabels) {
			slices.SortStableFunc(own, compareLabels)
		}
	}
	return sorted
}

func compareLabels(a, b Recording) int {
	return cmp.Or(CompareNatural(a.Keyboard, b.Keyboard), CompareNatural(a.Session, b.Session), CompareNatural(a.Sample, b.Sample))
}
