package render

import (
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
)

// The signs that follow a name or figure with a mark.
const (
	AuditSign = " (!)"
	MarkSign  = " †"
)

// Signed is a name or figure as tables and plots show it.
func Signed(text string, marks []scorecards.Mark) string {
	switch {
	case slices.Contains(scorecards.MarkNames(marks), scorecards.FailedAuditMark):
		return text + AuditSign
	case len(marks) > 0:
		return text + MarkSign
	}
	return text
}

// Labels has each method's label, Signed.
func Labels(card *scorecards.Scorecard) map[string]string {
	labels := map[string]string{}
	for _, method := range card.Methods {
		labels[method.Label] = Signed(method.Label, card.Marks(method.Label))
	}
	return labels
}

// MarkList names the marks in one cell.
func MarkList(marks []scorecards.Mark) string { return strings.Join(scorecards.MarkNames(marks), "; ") }

// Remark says whether a method is unranked, with the ranking's note and the marks that the note leaves out.
func Remark(rank int, note string, marks []scorecards.Mark) string {
	others := slices.DeleteFunc(scorecards.MarkNames(marks), func(name string) bool { return strings.Contains(note, name) })
	if note = join("; ", append([]string{note}, others...)...); rank == 0 {
		return "unranked: " + note
	}
	return note
}

// remarks has a sentence on each method that has a Remark.
func remarks(card *scorecards.Scorecard) (notes []document.Footnote) {
	for _, place := range card.Ranking.Methods {
		marks := card.Marks(place.Method)
		if label, remark := Signed(place.Method, marks), Remark(place.Rank, place.Note, marks); remark != "" {
			notes = append(notes, document.Footnote{Sign: label, Text: label + ": " + remark + "."})
		}
	}
	return notes
}

// Footnotes are what must go with a table that is read apart from its scorecard.
func Footnotes(card *scorecards.Scorecard) []document.Footnote {
	notes := []document.Footnote{{Sign: "%" + unresolvedSign, Text: unresolvedSign + " Too few impostor trials to resolve this FAR."}}
	if card.Dataset.Synthetic {
		notes = append(notes, document.Footnote{Text: "The data is synthetic."})
	}
	if card.Custom {
		notes = append(notes, document.Footnote{Text: "Custom settings: " + strings.Join(customSettings(card), "; ") + "."})
	}
	return append(notes, remarks(card)...)
}
