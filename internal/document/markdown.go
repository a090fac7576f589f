package document

import (
	"strings"
)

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
		row(byAlignment(t, allColumns(t), "---", "--:"))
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
