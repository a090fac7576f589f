package document

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Table is rows of cells under a header.
type Table struct {
	Header []string
	Rows   [][]string
	// Compact marks a matrix of signs, which a page sets closely.
	Compact bool
	// best has the row and column of each cell that LaTeX and pages set in bold.
	best map[[2]int]bool
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// DropIfEmpty removes a column in which no row has anything. It goes before any cell is marked.
func (t *Table) DropIfEmpty(column int) {
	if slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "" }) {
		return
	}
	t.Header = slices.Delete(t.Header, column, column+1)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Delete(row, column, column+1)
	}
}

// Numeric reports whether a column holds figures, which align to the right.
func (t *Table) Numeric(column int) bool {
	for _, row := range t.Rows {
		cell := strings.TrimLeft(row[column], "+-")
		if cell != "" && cell != Undefined && cell != Failed && !unicode.IsDigit(rune(cell[0])) {
			return false
		}
	}
	return true
}

var leadingNumber = regexp.MustCompile(`^[-+\d.,]*`)

// MarkLowest marks as best the lowest of some rows' values in a column, and those that read the same.
// None is best where all read the same.
func (t *Table) MarkLowest(column int, values map[int]float64) {
	mean := func(row int) string { return leadingNumber.FindString(t.Rows[row][column]) }
	lowest, text := math.Inf(1), ""
	for row, value := range values {
		if value < lowest {
			lowest, text = value, mean(row)
		}
	}
	var best []int
	for row, value := range values {
		if !math.IsNaN(value) && mean(row) == text {
			best = append(best, row)
		}
	}
	if len(best) == len(values) {
		return
	}
	if t.best == nil {
		t.best = map[[2]int]bool{}
	}
	for _, row := range best {
		t.best[[2]int{row, column}] = true
	}
}

// Best reports whether MarkLowest marked a cell.
func (t *Table) Best(row, column int) bool { return t.best[[2]int{row, column}] }

// keyColumns counts the leading columns that say what a row is about, such as its rank, method and keyboard.
func (t *Table) keyColumns() int {
	const most = 3
	keys := 1
	for keys < min(most, len(t.Header)-1) && !t.Numeric(keys) {
		keys++
	}
	return keys
}
