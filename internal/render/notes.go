package render

import (
	"slices"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Notes says once each what is missing or doubtful, and whom that concerns.
func Notes(card *scorecards.Scorecard) []string {
	var texts []string
	concerned := map[string][]*scorecards.Result{}
	for i := range card.Results {
		r := &card.Results[i]
		for _, text := range notesOn(card, r) {
			if concerned[text] == nil {
				texts = append(texts, text)
			}
			concerned[text] = append(concerned[text], r)
		}
	}
	for i, text := range texts {
		texts[i] = join(": ", whom(card, concerned[text]), text) + "."
	}
	return texts
}

func notesOn(card *scorecards.Scorecard, r *scorecards.Result) []string {
	notes := slices.Clone(r.Warnings)
	switch {
	case r.Status == scorecards.Failed:
		notes = append(notes, "FAILED: "+r.Reason)
	case r.Status == scorecards.NotApplicable:
		notes = append(notes, "not applicable: "+r.Reason)
	case r.Audit == scorecards.AuditFailed:
		notes = append(notes, "FAILED THE AUDIT, and is marked (!): "+r.AuditReason)
	}
	if en := r.EN50133; en != nil && (r.Protocol == protocols.SameKeyboard || r.Variant == "" && r.Attempts == nil && r.Continuous == nil) {
		switch en.Verdict {
		case metrics.Meets:
			note := "meets EN-50133 at the threshold " + document.Number(en.Threshold.Float(), -1)
			if card.Method(r.Method).Negated() {
				note += ", which accepts distances of at most " + document.Number(0-en.Threshold.Float(), -1)
			}
			notes = append(notes, note)
		case metrics.Unproven:
			notes = append(notes, "EN-50133 is unproven; it takes "+en.Needed)
		}
	}
	return notes
}

// whom names the methods, protocols and keyboards of some results, each unless it is all of them.
func whom(card *scorecards.Scorecard, results []*scorecards.Result) string {
	var parts []string
	among := card.Select(func(r *scorecards.Result) bool { return r.Status == scorecards.OK || slices.Contains(results, r) })
	for _, field := range []func(*scorecards.Result) string{
		func(r *scorecards.Result) string { return r.Method },
		func(r *scorecards.Result) string { return r.Protocol },
		func(r *scorecards.Result) string { return Where(r.Case) },
	} {
		named := scorecards.Distinct(results, field)
		if len(named) < len(scorecards.Distinct(among, field)) {
			parts = append(parts, join(", ", slices.Clone(named)...))
		}
		among = slices.DeleteFunc(among, func(r *scorecards.Result) bool { return !slices.Contains(named, field(r)) })
	}
	return join("; ", parts...)
}
