package document

import (
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	// Width is the most columns that the text format takes.
	Width = 100
	gap   = "  "
)

var terminal = layout{width: twwidth.Width, room: Width, gap: len(gap), narrowest: 23}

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
func writeTextTable(out *strings.Builder, t *Table) error {
	for i, p := range terminal.parts(t) {
		if i > 0 {
			out.WriteByte('\n')
		}
		if err := drawTable(out, t, p); err != nil {
			return err
		}
	}
	return nil
}

func drawTable(out *strings.Builder, t *Table, p part) error {
	wrapped := func(row []string) (cells []string) {
		for _, lines := range terminal.cells(row, p) {
			cells = append(cells, strings.Join(lines, "\n"))
		}
		return cells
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
		tablewriter.WithAlignment(byAlignment(t, p.columns, tw.AlignLeft, tw.AlignRight)))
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
