package render

import (
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/ordered"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// unresolvedSign follows a figure that rests on too few trials.
const unresolvedSign = "*"

// Notes says once each what is missing or doubtful, and whom that concerns.
func Notes(card *scorecards.Scorecard) []string { return notes(card, otherMetrics(nil)) }

// ChosenNotes go with tables that have these columns, and none for notes.
func ChosenNotes(card *scorecards.Scorecard, columns []string) (texts []string) {
	for _, remark := range remarks(card) {
		texts = append(texts, remark.Text)
	}
	return append(texts, notes(card, columns)...)
}

// notes explains the unresolvedSign if it follows any of the metrics shown.
func notes(card *scorecards.Scorecard, shown []string) []string {
	var concerned ordered.Groups[string, *scorecards.Result]
	for i := range card.Results {
		r := &card.Results[i]
		for _, text := range notesOn(card, r, shown) {
			concerned.Add(text, r)
		}
	}
	var texts []string
	for _, text := range concerned.Keys {
		texts = append(texts, join(": ", whom(card, concerned.Values[text]), text)+".")
	}
	return slices.Concat(dataNotes(card), markNotes(card), texts)
}

func dataNotes(card *scorecards.Scorecard) (notes []string) {
	for _, note := range card.Dataset.Notes {
		where := "In the data"
		if note.Dropped {
			where = "Left out of the data"
		}
		if note.Count > 0 {
			note.What += ": " + document.Count(note.Count)
		}
		notes = append(notes, where+": "+strings.TrimSuffix(note.What, ".")+".")
	}
	return notes
}

// markNotes give what the ranking has no room for.
func markNotes(card *scorecards.Scorecard) (notes []string) {
	for _, method := range card.Methods {
		for _, mark := range card.Marks(method.Label) {
			if mark.Detail != "" {
				notes = append(notes, join(": ", method.Label, mark.Name, mark.Detail)+".")
			}
		}
	}
	return notes
}

func notesOn(card *scorecards.Scorecard, r *scorecards.Result, shown []string) []string {
	notes := slices.Clone(r.Warnings)
	switch {
	case r.Status == scorecards.Failed:
		notes = append(notes, "FAILED: "+r.Reason)
	case r.Status == scorecards.NotApplicable:
		notes = append(notes, "not applicable: "+r.Reason)
	case r.Audit == scorecards.AuditFailed:
		notes = append(notes, "FAILED THE AUDIT, and is marked"+AuditSign+": "+r.AuditReason)
	}
	layout := protocols.Named(r.Protocol).Layout
	if layout.Full() && slices.ContainsFunc(shown, func(name string) bool { return slices.Contains(r.Unresolved, name) }) {
		notes = append(notes, "an FRR marked "+unresolvedSign+" is at a FAR that the impostor trials are too few to resolve")
	}
	if en := r.EN50133; en != nil && (layout.Full() || layout.Diagonal != "") {
		switch en.Verdict {
		case metrics.Meets:
			notes = append(notes, "meets EN-50133 at "+thresholdsMet(en, card.Method(r.Method).Distances))
		case metrics.Unproven:
			notes = append(notes, "EN-50133 is unproven; it takes "+en.Needed)
		}
	}
	return notes
}

func thresholdsMet(en *scorecards.EN50133, distances bool) string {
	spell := func(threshold scorecards.Figure) string {
		text := "the threshold " + document.Number(threshold.Float(), -1)
		if distances {
			text += ", which accepts distances of at most " + document.Number(0-threshold.Float(), -1)
		}
		return text
	}
	if len(en.Thresholds) == trials.Folds {
		return spell(en.Thresholds[0]) + " for fold A's model, and " + spell(en.Thresholds[1]) + " for fold B's"
	}
	return spell(en.Threshold)
}

// whom names the methods, protocols and keyboards of some results, each unless it is all of them.
func whom(card *scorecards.Scorecard, results []*scorecards.Result) string {
	var parts []string
	among := card.Select(func(r *scorecards.Result) bool { return r.Status == scorecards.OK || slices.Contains(results, r) })
	for _, field := range []func(*scorecards.Result) string{
		func(r *scorecards.Result) string { return r.Method },
		func(r *scorecards.Result) string { return r.Protocol },
		func(r *scorecards.Result) string { return Where(titled(r.Case)) },
	} {
		named := scorecards.Distinct(results, field)
		if len(named) < len(scorecards.Distinct(among, field)) {
			parts = append(parts, join(", ", slices.Clone(named)...))
		}
		among = slices.DeleteFunc(among, func(r *scorecards.Result) bool { return !slices.Contains(named, field(r)) })
	}
	return join("; ", parts...)
}
