package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// IEEEtran has columns of 252 pt on a page of 516 pt, and sets tables in 8 pt. These are in hundredths of that em.
var (
	oneColumn  = layout{width: timesWidth, room: 3130, gap: 62, narrowest: 1000}
	twoColumns = layout{width: timesWidth, room: 6420, gap: 62, narrowest: 1000, stackSD: true}
)

const (
	// floatLines fit on a page, with the caption.
	floatLines = 66
	// latexFloats is how many every LaTeX can hold back, before they must be put on pages.
	latexFloats = 18
)

// float is as many of a table's rows and columns as fit on a page.
type float struct {
	*Table
	layout
	part
	environment string
	from, to    int
}

// writeLaTeX makes each table a float, with the heading before it as its caption and the paragraph after it as a note.
// All else becomes a comment, so that the output adds nothing to a paper's text. It needs no package.
func writeLaTeX(out *strings.Builder, d *Document) {
	heading, floats, uses := "Results", 0, map[string]int{}
	for i, block := range d.Blocks {
		heading = cmp.Or(block.Heading, heading)
		for _, text := range slices.Concat([]string{block.Paragraph}, block.Items, strings.Split(block.Code, "\n")) {
			if text != "" {
				out.WriteString("% " + latexText(text) + "\n")
			}
		}
		if block.Table == nil {
			continue
		}
		caption, name := heading, Slug(d.Subject+" "+heading)
		if d.Subject != "" {
			caption += " (" + d.Subject + ")"
		}
		footnotes := d.Footnotes
		if next := d.Blocks[min(i+1, len(d.Blocks)-1)].Paragraph; next != "" && !slices.ContainsFunc(footnotes, func(n Footnote) bool { return n.Text == next }) {
			footnotes = append(slices.Clip(footnotes), Footnote{Text: next})
		}
		for _, f := range floatsOf(block.Table, footnotes) {
			if floats++; floats%latexFloats == 0 {
				out.WriteString("\\clearpage\n")
			}
			if uses[name]++; uses[name] == 1 {
				f.write(out, caption, name, footnotes)
			} else {
				f.write(out, caption+", continued", fmt.Sprintf("%s:%d", name, uses[name]), footnotes)
			}
		}
	}
}

// floatsOf prefers one column of the paper.
func floatsOf(t *Table, footnotes []Footnote) (floats []float) {
	whole, fits := oneColumn.fit(oneColumn.measure(t), allColumns(t), least)
	f, parts := float{Table: t, layout: oneColumn, environment: "table"}, []part{whole}
	if !fits {
		f.layout, f.environment, parts = twoColumns, "table*", twoColumns.parts(t)
	}
	for _, f.part = range parts {
		for f.from = 0; f.from < len(t.Rows); f.from = f.to {
			lines := height(f.cells(t.Header, f.part))
			for f.to = f.from; f.to < len(t.Rows); {
				lines, f.to = lines+height(f.cells(t.Rows[f.to], f.part)), f.to+1
				if f.to > f.from+1 && lines+f.width(f.note(footnotes))/f.room >= floatLines {
					f.to--
					break
				}
			}
			floats = append(floats, f)
		}
	}
	return floats
}

func height(cells [][]string) int {
	return len(slices.MaxFunc(cells, func(a, b []string) int { return len(a) - len(b) }))
}

// note explains the signs in the float's cells.
func (f float) note(footnotes []Footnote) string {
	var texts []string
	if len(f.best) > 0 {
		texts = append(texts, "Bold: best among the ranked methods.")
	}
	rows := append([][]string{f.Header}, f.Rows[f.from:f.to]...)
	for _, note := range footnotes {
		if slices.ContainsFunc(rows, func(row []string) bool {
			return slices.ContainsFunc(f.columns, func(column int) bool { return strings.Contains(row[column], note.Sign) })
		}) {
			texts = append(texts, note.Text)
		}
	}
	return strings.Join(texts, " ")
}

func (f float) write(out *strings.Builder, caption, label string, footnotes []Footnote) {
	const pointsPerUnit, widestPadding = 0.08, 6
	padding := min(widestPadding, pointsPerUnit*float64(f.gap+f.spare(f.part)/len(f.columns))/2)
	alignment := byAlignment(f.Table, f.columns, "l", "r")
	fmt.Fprintf(out, "\\begin{%s}[!tp]\n\\caption{%s}\n\\label{tab:%s}\n", f.environment, latexProse(caption), label)
	fmt.Fprintf(out, "\\centering\\footnotesize\\setlength{\\tabcolsep}{%.2fpt}\n", padding)
	fmt.Fprintf(out, "\\begin{tabular}{@{}%s@{}}\n%s", strings.Join(alignment, ""), latexRule)
	f.writeRow(out, f.Header, func(_ int, text string) string { return latexText(text) })
	out.WriteString(`\noalign{\vskip1pt}` + latexRule)
	for row := f.from; row < f.to; row++ {
		f.writeRow(out, f.Rows[row], func(i int, text string) string {
			if alignment[i] == "l" {
				return latexText(text)
			} else if f.Best(row, f.columns[i]) {
				return `\textbf{` + latexFigure(text) + "}"
			}
			return latexFigure(text)
		})
	}
	out.WriteString("\\noalign{\\vskip1pt}\\hline\n\\end{tabular}\n")
	if note := f.note(footnotes); note != "" {
		out.WriteString(`\par\smallskip ` + latexProse(note) + "\\par\n")
	}
	fmt.Fprintf(out, "\\end{%s}\n\n", f.environment)
}

const latexRule = "\\hline\\noalign{\\vskip2pt}\n"

// writeRow continues wrapped cells on further lines of the tabular.
func (f float) writeRow(out *strings.Builder, row []string, set func(i int, text string) string) {
	cells := f.cells(row, f.part)
	for line := range height(cells) {
		texts := make([]string, len(cells))
		for i, lines := range cells {
			if line < len(lines) {
				texts[i] = set(i, lines[line])
			}
		}
		out.WriteString(strings.Join(texts, " & ") + " \\\\\n")
	}
}
