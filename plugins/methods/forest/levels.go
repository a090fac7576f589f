package forest

import (
	"cmp"
	"slices"
)

// feature is one column of the training rows, coded by rank so that no node has to sort.
type feature struct {
	// values are the distinct values, ascending. A value's position among them is its level.
	values []float64
	// levels holds the level of each row.
	levels []int32
}

type entry struct {
	value float64
	row   int
}

// sortColumns sorts each column, and numbers the rows from firstRow.
func sortColumns(rows [][]float64, firstRow int) [][]entry {
	sorted := make([][]entry, len(rows[0]))
	for j := range sorted {
		sorted[j] = make([]entry, len(rows))
		for i, row := range rows {
			sorted[j][i] = entry{row[j], firstRow + i}
		}
		slices.SortFunc(sorted[j], func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	}
	return sorted
}

// mergeColumns codes two sorted columns as one.
func mergeColumns(a, b []entry) feature {
	f := feature{values: make([]float64, 0, len(a)+len(b)), levels: make([]int32, len(a)+len(b))}
	for range f.levels {
		if len(a) == 0 || len(b) > 0 && b[0].value < a[0].value {
			a, b = b, a
		}
		if len(f.values) == 0 || a[0].value > f.values[len(f.values)-1] {
			f.values = append(f.values, a[0].value)
		}
		f.levels[a[0].row] = int32(len(f.values) - 1)
		a = a[1:]
	}
	return f
}

// levelBetween returns the highest level that is no farther from low than from high.
func (f *feature) levelBetween(low, high int32) int32 {
	middle := f.values[low]/2 + f.values[high]/2
	above, exact := slices.BinarySearch(f.values[low+1:high], middle)
	if exact {
		above++
	}
	return low + int32(above)
}

// threshold lies halfway from a level to the next.
func (f *feature) threshold(level int) float64 {
	low, high := f.values[level], f.values[level+1]
	if middle := low/2 + high/2; middle < high {
		return middle
	}
	return low // neighboring floats have nothing between them
}
