package document

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	// Width is the most columns that the text format takes.
	Width = 100
	gap   = "  "
	// mostColumns leaves each the room for a percentage.
	mostColumns = 12
)

func writeText(out *strings.Builder, block Block) error {
	switch {
	case block.Table != nil:
		return writeTextTable(out, block.Table)
	case block.Code != "":
		for line := range strings.Lines(block.Code) {
			out.WriteString("    " + OneLine(strings.TrimSuffix(line, "\n")) + "\n")
		}
	case block.Items != nil:
		for _, item := range block.Items {
			out.WriteString("- " + strings.Join(wrap(item, Width-2), "\n  ") + "\n")
		}
	default:
		out.WriteString(strings.Join(wrap(block.Heading+block.Paragraph, Width), "\n") + "\n")
	}
	return nil
}

// wrap breaks at spaces, and within a word that is too long.
func wrap(text string, width int) []string {
	lines := []string{""}
	for _, word := range strings.Fields(OneLine(text)) {
		last := &lines[len(lines)-1]
		if *last != "" && twwidth.Width(*last+" "+word) <= width {
			*last += " " + word
			continue
		}
		if *last != "" {
			lines = append(lines, "")
		}
		for _, r := range word {
			if last := &lines[len(lines)-1]; len(word) <= width || twwidth.Width(*last+string(r)) <= width {
				*last += string(r)
			} else {
				lines = append(lines, string(r))
			}
		}
	}
	return lines
}

// Fits reports whether the text format can print the table without wrapping a cell.
func (t *Table) Fits() bool {
	_, total := measure(t)
	return total <= Width
}

func measure(t *Table) (widths []int, total int) {
	widths, total = make([]int, len(t.Header)), -len(gap)
	for column := range widths {
		widths[column] = twwidth.Width(OneLine(t.Header[column]))
		for _, row := range t.Rows {
			widths[column] = min(Width, max(widths[column], twwidth.Width(OneLine(row[column]))))
		}
		total += widths[column] + len(gap)
	}
	return widths, total
}

// fit narrows the widest columns until the table is no wider than Width.
func fit(t *Table) []int {
	widths, total := measure(t)
	for ; total > Width && slices.Max(widths) > 2; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

// writeTextTable continues a table with too many columns below, under its first column again.
func writeTextTable(out *strings.Builder, t *Table) error {
	if len(t.Header) <= mostColumns || t.Fits() {
		return drawTable(out, t)
	}
	for from := 1; from < len(t.Header); from += mostColumns - 1 {
		columns := func(row []string) []string {
			return slices.Concat(row[:1], row[from:min(from+mostColumns-1, len(row))])
		}
		part := &Table{Header: columns(t.Header)}
		for _, row := range t.Rows {
			part.Add(columns(row)...)
		}
		if from > 1 {
			out.WriteByte('\n')
		}
		if err := drawTable(out, part); err != nil {
			return err
		}
	}
	return nil
}

func drawTable(out *strings.Builder, t *Table) error {
	widths := fit(t)
	wrapped := func(row []string) []string {
		cells := make([]string, len(row))
		for column, cell := range row {
			cells[column] = strings.Join(wrap(cell, widths[column]), "\n")
		}
		return cells
	}
	alignment := make(tw.Alignment, len(t.Header))
	for column := range alignment {
		if alignment[column] = tw.AlignLeft; t.Numeric(column) {
			alignment[column] = tw.AlignRight
		}
	}
	var drawn strings.Builder
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithRendition(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbolCustom("plain").WithRow("-").WithColumn(gap).WithCenter(gap),
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.On}, Lines: tw.Lines{ShowHeaderLine: tw.On}},
		}),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithAlignment(alignment))
	table.Header(wrapped(t.Header))
	for _, row := range t.Rows {
		if err := table.Append(wrapped(row)); err != nil {
			return err
		}
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(drawn.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return nil
}
