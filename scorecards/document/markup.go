package document

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

func escapeAll(cells []string, escape func(string) string) []string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape(cell)
	}
	return escaped
}

// markdownText also defuses what GitHub would turn into a link or mathematics.
func markdownText(text string) string {
	text = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", `\@`, "://", `\://`, "www.", `www\.`,
	).Replace(OneLine(text))
	return strings.TrimSpace(text)
}

// markdownLine is markdownText at the start of a line, where more characters have a meaning.
func markdownLine(text string) string {
	text = markdownText(text)
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if rest := text[digits:]; digits == 0 && strings.IndexAny(rest, "-+=") == 0 || digits > 0 && (strings.HasPrefix(rest+" ", ". ") || strings.HasPrefix(rest+" ", ") ")) {
		return text[:digits] + `\` + rest
	}
	return text
}

func writeMarkdown(out *strings.Builder, block Block) error {
	switch t := block.Table; {
	case t != nil:
		row := func(cells []string) { out.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
		row(escapeAll(t.Header, markdownText))
		row(byAlignment(t, "---", "--:"))
		for _, cells := range t.Rows {
			row(escapeAll(cells, markdownText))
		}
	case block.Code != "":
		fence := "```"
		for strings.Contains(block.Code, fence) {
			fence += "`"
		}
		out.WriteString(fence + "\n" + block.Code + "\n" + fence + "\n")
	case block.Heading != "":
		out.WriteString("### " + markdownText(block.Heading) + "\n")
	case block.Items != nil:
		out.WriteString("- " + strings.Join(escapeAll(block.Items, markdownLine), "\n- ") + "\n")
	default:
		out.WriteString(markdownLine(block.Paragraph) + "\n")
	}
	return nil
}

func byAlignment(t *Table, left, right string) []string {
	marks := make([]string, len(t.Header))
	for column := range marks {
		if marks[column] = left; t.Numeric(column) {
			marks[column] = right
		}
	}
	return marks
}

// latexText braces [ and *, which would be read as arguments of a preceding \\ or \item.
func latexText(text string) string {
	text = strings.NewReplacer(
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "%", `\%`, "&", `\&`, "_", `\_`, "#", `\#`, "$", `\$`,
		"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
		"[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-", "`", `\textasciigrave{}`,
	).Replace(OneLine(text))
	return strings.ReplaceAll(text, "--", "-{}-") // three or more hyphens take a second pass
}

// A tabular neither shrinks nor breaks, so what is beyond the page would be lost. These fit the article class.
const (
	latexRows    = 40
	latexLetters = 68
)

func writeTabular(out *strings.Builder, t *Table, rows [][]string) {
	row := func(cells []string) { out.WriteString(strings.Join(escapeAll(cells, latexText), " & ") + ` \\` + "\n") }
	size := ""
	if _, letters := measure(t); letters > latexLetters {
		size = `\footnotesize\setlength{\tabcolsep}{3pt}`
	}
	out.WriteString(`{` + size + `\noindent\begin{tabular}{` + strings.Join(byAlignment(t, "l", "r"), "") + "}\n\\hline\n")
	row(t.Header)
	out.WriteString("\\hline\n")
	for _, cells := range rows {
		row(cells)
	}
	out.WriteString("\\hline\n\\end{tabular}\\par\\medskip}\n")
}

// writeLaTeX needs no package, so that its output can be included anywhere.
func writeLaTeX(out *strings.Builder, block Block) error {
	switch t := block.Table; {
	case t != nil:
		for rows := range slices.Chunk(t.Rows, latexRows) {
			writeTabular(out, t, rows)
		}
	case block.Code != "":
		out.WriteString(`\noindent\texttt{` + strings.Join(escapeAll(strings.Split(block.Code, "\n"), latexText), `\\`+"\n") + "}\n")
	case block.Heading != "":
		out.WriteString(`\subsection*{` + latexText(block.Heading) + "}\n")
	case block.Items != nil:
		out.WriteString("\\begin{itemize}\n\\item " + strings.Join(escapeAll(block.Items, latexText), "\n\\item ") + "\n\\end{itemize}\n")
	default:
		out.WriteString(latexText(block.Paragraph) + "\n")
	}
	return nil
}

// csvText keeps a spreadsheet from running a cell as a formula. Negative numbers stay numbers.
func csvText(cell string) string {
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
