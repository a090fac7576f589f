package document

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const (
	// Width is the most columns that the text format takes.
	Width = 100
	gap   = "  "
)

var terminal = layout{width: displaywidth.String, room: Width, gap: len(gap), narrowest: 23}

func writeText(out *strings.Builder, block Block) error {
	switch {
	case block.Table != nil:
		writeTextTable(out, block.Table)
	case block.Code != "":
		for line := range strings.Lines(block.Code) {
			out.WriteString("    " + OneLine(strings.TrimSuffix(line, "\n")) + "\n")
		}
	case block.Items != nil:
		for _, item := range block.Items {
			out.WriteString("- " + strings.Join(terminal.wrap(item, Width-2), "\n  ") + "\n")
		}
	default:
		out.WriteString(strings.Join(terminal.wrap(block.Heading+block.Paragraph, Width), "\n") + "\n")
	}
	return nil
}

// Fits reports whether the text format can print the table without wrapping a cell.
func (t *Table) Fits() bool {
	_, fits := terminal.fit(terminal.measure(t), allColumns(t), natural)
	return fits
}

// writeTextTable continues a table with too many columns below.
func writeTextTable(out *strings.Builder, t *Table) {
	for i, p := range terminal.parts(t) {
		if i > 0 {
			out.WriteByte('\n')
		}
		drawTable(out, t, p)
	}
}

func drawTable(out *strings.Builder, t *Table, p part) {
	rows := [][][]string{terminal.cells(t.Header, p), nil}
	for _, row := range t.Rows {
		rows = append(rows, terminal.cells(row, p))
	}
	widths := make([]int, len(p.columns))
	for _, row := range rows {
		for i, lines := range row {
			widths[i] = max(widths[i], terminal.widest(lines))
		}
	}
	for _, width := range widths {
		rows[1] = append(rows[1], []string{strings.Repeat("-", width)})
	}
	toRight := byAlignment(t, p.columns, false, true)
	for _, row := range rows {
		for n := 0; slices.ContainsFunc(row, func(lines []string) bool { return n < len(lines) }); n++ {
			cells := make([]string, len(row))
			for i, lines := range row {
				if n < len(lines) {
					cells[i] = lines[n]
				}
				if padding := strings.Repeat(" ", widths[i]-terminal.width(cells[i])); toRight[i] {
					cells[i] = padding + cells[i]
				} else {
					cells[i] += padding
				}
			}
			out.WriteString(strings.TrimRight(strings.Join(cells, gap), " ") + "\n")
		}
	}
}
