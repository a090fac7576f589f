package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// methodCard says what a method is.
type methodCard struct {
	Label                     string
	Style                     plots.Style
	Summary, Code, Parameters string
	// Remark has its marks, and why it is unranked.
	Remark string
}

// methodCard takes the scorecard in which the method has this label.
func (p *Page) methodCard(card *scorecards.Scorecard, label, summary, remark string) methodCard {
	m := card.Method(label)
	code := []string{withoutFolders(m.Name)}
	if m.Version != "" {
		code = append(code, "version "+m.Version)
	}
	switch {
	case m.SelfReported:
		code = []string{"scores from a file"}
	case m.External:
		code = append(code, "external")
	default:
		code = append(code, "built in")
	}
	if m.Hash != "" {
		code = append(code, fmt.Sprintf("SHA-256 %.12s", m.Hash))
	}
	if slices.ContainsFunc(card.Results, func(r scorecards.Result) bool { return r.Method == label && r.Audit == scorecards.AuditPassed }) {
		code = append(code, "passed the audit")
	}
	parameters := map[string]any{}
	for name, value := range m.Parameters {
		if text, ok := value.(string); ok {
			value = withoutFolders(text)
		}
		parameters[name] = value
	}
	return methodCard{
		p.labels[label], p.style(label), clip(document.Capitalize(summary)), clip(strings.Join(code, ", ")),
		clip(render.Parameters(scorecards.Plugin{Parameters: parameters}, ", ")), clip(document.Capitalize(remark)),
	}
}

func madeBy(version string) string { return "keybench " + cmp.Or(version, "of unknown version") }
