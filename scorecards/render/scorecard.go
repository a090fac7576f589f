// Package render lays a scorecard out as a document. It computes no figure.
package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/document"
	"github.com/keybench/keybench/scorecards/figures"
)

// Scorecard leads with the ranking, then has a section for each protocol, the scheme and the notes.
func Scorecard(card *scorecards.Scorecard, costs ...scorecards.Cost) *document.Document {
	doc := &document.Document{Data: card, Records: Records(card)}
	Ranking(doc, card, soleIntervals(card))
	About(doc, card)
	for _, protocol := range card.Protocols {
		Protocol(doc, card, protocol.Name)
	}
	Scheme(doc, card, costs)
	if notes := Notes(card); len(notes) > 0 {
		doc.Heading("Notes")
		doc.List(notes)
	}
	return doc
}

func percent(f scorecards.Figure) string { return document.Percent(f.Float()) }

func rankingTitle(card *scorecards.Scorecard) string {
	title := fmt.Sprintf("Ranking by %s EER", card.Ranking.Protocol)
	if cases := card.RankedCases(card.Ranking.Protocol); len(cases) > 1 {
		over := "keyboards"
		if cases[0].Variant != "" || cases[0].EnrollKeyboard != cases[0].ProbeKeyboard {
			over = "cases"
		}
		title += fmt.Sprintf(", mean over %d %s", len(cases), over)
	}
	if card.Dataset.Synthetic {
		title += ", on synthetic data"
	}
	return title
}

// soleIntervals are those of the ranking. A scorecard has none for a mean over several cases.
func soleIntervals(card *scorecards.Scorecard) []*[2]float64 {
	cases := card.RankedCases(card.Ranking.Protocol)
	if len(cases) != 1 {
		return nil
	}
	var intervals []*[2]float64
	for _, place := range card.Ranking.Methods {
		result := card.Select(func(r *scorecards.Result) bool { return r.Method == place.Method && r.Case == cases[0] })[0]
		intervals = append(intervals, result.EERInterval)
	}
	return intervals
}

// Ranking adds the table of places. intervals has one for each place, or is nil.
func Ranking(doc *document.Document, card *scorecards.Scorecard, intervals []*[2]float64) {
	header := []string{"Rank", "Method", "EER"}
	if intervals != nil {
		header = append(header, "95% interval")
	}
	noted := slices.ContainsFunc(card.Ranking.Methods, func(p scorecards.Place) bool { return p.Note != "" })
	if noted {
		header = append(header, "Note")
	}
	doc.Heading("%s", rankingTitle(card))
	table := doc.Table(header...)
	for i, place := range card.Ranking.Methods {
		row := []string{strconv.Itoa(place.Rank), place.Method, percent(place.EER)}
		if intervals != nil {
			row = append(row, document.Interval(intervals[i]))
		}
		if place.Rank == 0 {
			row[0], place.Note = "-", "unranked: "+place.Note
		}
		if noted {
			row = append(row, place.Note)
		}
		table.Add(row...)
	}
}

// About adds what the data is, and whether it is synthetic or the settings are custom.
func About(doc *document.Document, card *scorecards.Scorecard) {
	d := card.Dataset
	about := []string{d.Source}
	if d.Subjects > 0 {
		about = append(about, document.Count(d.Subjects)+" subjects")
	}
	if d.Profile != nil {
		about = append(about, fmt.Sprintf("%s attempts of %s text", document.Count(d.Attempts), d.Text))
	}
	doc.Paragraph("Data: %s; fingerprint %.12s; seed %d.", strings.Join(about, ", "), d.Fingerprint, card.Seed)
	if d.Synthetic {
		doc.Paragraph("The data is synthetic: no person typed it, so these figures say nothing about people.")
	}
	if card.Custom {
		doc.Paragraph("This scorecard is custom, and compares only with its like: %s.", strings.Join(customSettings(card), "; "))
	}
}

func customSettings(card *scorecards.Scorecard) []string {
	var custom []string
	c := card.CustomSettings
	for _, setting := range [][2]string{{"text", c.Text}, {"cut", c.Cut}, {"features", c.Features}, {"dither", c.Dither}} {
		if setting[1] != "" {
			custom = append(custom, setting[0]+" "+setting[1])
		}
	}
	for _, p := range card.Protocols {
		for _, name := range slices.Sorted(maps.Keys(p.Custom)) {
			custom = append(custom, fmt.Sprintf("%s with %s=%s", p.Name, name, p.Custom[name]))
		}
	}
	return custom
}

// Where names a case's keyboards and variant; it is empty for the one unnamed keyboard.
func Where(c scorecards.Case) string {
	keyboards := c.EnrollKeyboard
	if c.ProbeKeyboard != c.EnrollKeyboard {
		keyboards = keyboardName(c.EnrollKeyboard) + " to " + keyboardName(c.ProbeKeyboard)
	}
	return join(", ", keyboards, c.Variant)
}

// CaseName is the protocol with Where.
func CaseName(c scorecards.Case) string { return join(", ", c.Protocol, Where(c)) }

func keyboardName(name string) string {
	if name == "" {
		return "(unnamed)"
	}
	return name
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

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
		case figures.Meets:
			note := "meets EN-50133 at the threshold " + document.Number(en.Threshold.Float(), -1)
			if card.Method(r.Method).Negated() {
				note += ", which accepts distances of at most " + document.Number(0-en.Threshold.Float(), -1)
			}
			notes = append(notes, note)
		case figures.Unproven:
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
