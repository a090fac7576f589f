package document

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

// csvText keeps a spreadsheet from running a cell as a formula, and a terminal from obeying it. Negative numbers stay numbers.
func csvText(cell string) string {
	if line := OneLine(cell); line != cell {
		cell = strings.TrimSpace(line)
	}
	if _, err := strconv.ParseFloat(cell, 64); err == nil && strings.Trim(cell, "-.0123456789") == "" {
		return cell
	}
	return table.Escape(cell)
}

func writeCSV(w io.Writer, t *Table) error {
	records := [][]string{escapeAll(t.Header, csvText)}
	for _, row := range t.Rows {
		records = append(records, escapeAll(row, csvText))
	}
	return csv.NewWriter(w).WriteAll(records)
}
