package document

import (
	"slices"
	"strings"
)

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
