package report

import (
	"bytes"
	"context"
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
)

func (p *Page) html(ctx context.Context, templates *template.Template, content part) (template.HTML, error) {
	var name string
	var data any
	switch block := content.block; {
	case content.plot != nil:
		file, err := content.plot.encode(ctx, plots.SVG)
		if err != nil {
			return "", err
		}
		name, data = "plot", struct {
			Name, Caption string
			SVG           template.HTML
		}{content.plot.name, content.plot.caption, template.HTML(file[bytes.Index(file, []byte("<svg")):])} //nolint:gosec // vgsvg escapes all text
	case content.methods != nil:
		name, data = "methods", content.methods
	case block.Table != nil:
		name, data = "table", p.table(block.Table)
	default:
		leftOut := max(0, len(block.Items)-mostRows)
		block.Items = block.Items[:len(block.Items)-leftOut]
		name, data = "block", struct {
			document.Block
			LeftOut int
		}{block, leftOut}
	}
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err //nolint:gosec // the template has escaped it
}

// table has at most mostRows rows, and the number of those left out.
type table struct {
	Header  []cell
	Rows    [][]cell
	Compact bool
	LeftOut int
}

// cell has the SD that follows a figure apart from its Text.
type cell struct{ Text, SD, Class, Link string }

var figureAndSD = regexp.MustCompile(`^([\d.]+) (± .*)$`)

func (p *Page) table(from *document.Table) table {
	const longText = 24
	t := table{Compact: from.Compact, LeftOut: max(0, len(from.Rows)-mostRows)}
	t.Rows = make([][]cell, len(from.Rows)-t.LeftOut)
	for column, title := range from.Header {
		numeric := from.Numeric(column) && title != "Method" && title != "Fingerprint"
		newCell := func(text string, header bool) cell {
			c := cell{Text: document.OneLine(text)}
			switch style, isMethod := p.styles[text]; {
			case isMethod && !numeric && (header || column < 2):
				c.Class = fmt.Sprintf("method s%d", style)
			case from.Compact && text == "+":
				c.Class = "plus"
			case numeric && (!from.Compact || column == 0):
				c.Class = "n"
			case len(text) > longText:
				c.Class = "long"
			}
			return c
		}
		if t.Header = append(t.Header, newCell(title, true)); title == "Method" {
			t.Header[column].Class = "method"
		} else if numeric {
			t.Header[column].Link = p.links[title]
		}
		for row := range t.Rows {
			c := newCell(from.Rows[row][column], false)
			if parts := figureAndSD.FindStringSubmatch(c.Text); parts != nil {
				c.Text, c.SD = parts[1], parts[2]
			}
			if from.Best(row, column) {
				c.Class += " best"
			}
			t.Rows[row] = append(t.Rows[row], c)
		}
	}
	return t
}
