// Package render lays a scorecard out as a document. It computes no figure.
package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Options may be left out.
type Options struct {
	// Dataset is its name, by default that of its source.
	Dataset string
	// Columns, if any, are the only figures in the tables. They are among the [ColumnNames].
	Columns []string
	Costs   []scorecards.Cost
}

// Scorecard leads with the ranking, then has a section for each protocol, the scheme and the notes.
func Scorecard(card *scorecards.Scorecard, options Options) *document.Document {
	name := cmp.Or(options.Dataset, card.Dataset.Source)
	doc := &document.Document{Data: card, Records: Records(card, name), Subject: name, Footnotes: Footnotes(card)}
	if options.Columns != nil {
		Chosen(doc, card, options.Columns, nil)
		About(doc, card)
		AddNotes(doc, ChosenNotes(card, options.Columns))
		return doc
	}
	Ranking(doc, card, soleIntervals(card))
	About(doc, card)
	for _, protocol := range card.Protocols {
		Protocol(doc, card, protocol.Name)
	}
	Requirements(doc, card, options.Costs)
	AddNotes(doc, Notes(card))
	return doc
}

// AddNotes adds them under a heading, if there are any.
func AddNotes(doc *document.Document, notes []string) {
	if len(notes) > 0 {
		doc.Heading("Notes")
		doc.List(notes)
	}
}

func percent(f scorecards.Figure) string { return document.Percent(f.Float()) }

func rankingTitle(card *scorecards.Scorecard) string {
	title := fmt.Sprintf("Ranking by %s EER", card.Ranking.Protocol)
	cases, variant := card.RankedCases(card.Ranking.Protocol), protocols.Named(card.Ranking.Protocol).RankedVariant
	if variant != "" {
		title += ", at " + titled(scorecards.Case{Protocol: card.Ranking.Protocol, Variant: variant}).Variant
	}
	if len(cases) > 1 {
		over := "keyboards"
		if cases[0].Variant != variant || cases[0].EnrollKeyboard != cases[0].ProbeKeyboard {
			over = "cases"
		}
		title += fmt.Sprintf(", mean over %d %s", len(cases), over)
	}
	if card.Dataset.Synthetic {
		title += ", on synthetic data"
	}
	return title
}

// Spread is the uncertainty of a place's EER. SD is over seeds, and undefined for one.
type Spread struct {
	Interval *[2]float64
	SD       scorecards.Figure
}

// soleIntervals are those of the ranking. A scorecard has none for a mean over several cases.
func soleIntervals(card *scorecards.Scorecard) (spreads []Spread) {
	cases := card.RankedCases(card.Ranking.Protocol)
	if len(cases) != 1 {
		return nil
	}
	for _, place := range card.Ranking.Methods {
		result := card.Select(func(r *scorecards.Result) bool { return r.Method == place.Method && r.Case == cases[0] })[0]
		spreads = append(spreads, Spread{Interval: result.EERInterval})
	}
	return spreads
}

// Ranking adds the table of places. spreads has one for each place, or is nil.
func Ranking(doc *document.Document, card *scorecards.Scorecard, spreads []Spread) {
	doc.Heading("%s", rankingTitle(card))
	table, noted, eers := doc.Table("Rank", "Method", "EER"), len(remarks(card)) > 0, map[int]float64{}
	if spreads != nil {
		table.Header = append(table.Header, "95% interval")
	}
	if noted {
		table.Header = append(table.Header, "Note")
	}
	for i, place := range card.Ranking.Methods {
		marks := card.Marks(place.Method)
		row := []string{Rank(place.Rank), Signed(place.Method, marks), percent(place.EER)}
		if spreads != nil {
			row = append(row[:2], document.MeanAndSD(row[2], percent(spreads[i].SD)), document.Interval(spreads[i].Interval))
		}
		if noted {
			row = append(row, Remark(place.Rank, place.Note, marks))
		}
		if table.Add(row...); place.Rank > 0 {
			eers[i] = place.EER.Float()
		}
	}
	table.MarkLowest(2, eers)
}

// About adds what the data is, and whether it is synthetic or the settings are custom.
// The seeds are those of all runs, where the scorecard merges several.
func About(doc *document.Document, card *scorecards.Scorecard, seeds ...uint64) {
	for _, paragraph := range Description(card, seeds...) {
		doc.Paragraph("%s", paragraph)
	}
}

// Description is what About adds.
func Description(card *scorecards.Scorecard, seeds ...uint64) []string {
	seed := fmt.Sprint("seed ", card.Seed)
	if len(seeds) > 1 {
		seed = "seeds " + strings.ReplaceAll(spellSeeds(seeds), " ", ", ")
	}
	d := card.Dataset
	facts := []string{d.Source}
	if d.Subjects > 0 {
		facts = append(facts, document.Count(d.Subjects)+" subjects")
	}
	if d.Profile != nil {
		facts = append(facts, fmt.Sprintf("%s attempts of %s text", document.Count(d.Attempts), d.Text))
	}
	lines := []string{fmt.Sprintf("Data: %s; fingerprint %.12s; %s.", strings.Join(facts, ", "), d.Fingerprint, seed)}
	if d.Synthetic {
		lines = append(lines, "The data is synthetic: no person typed it, so these figures say nothing about people.")
	}
	if card.Custom {
		lines = append(lines, fmt.Sprintf("This scorecard is custom, and compares only with its like: %s.", strings.Join(customSettings(card), "; ")))
	}
	return lines
}

func customSettings(card *scorecards.Scorecard) []string {
	var custom []string
	c := card.CustomSettings
	for _, setting := range c.Flags() {
		if setting[1] != "" {
			custom = append(custom, setting[0]+" "+setting[1])
		}
	}
	if c.TrainData != "" {
		custom = append(custom, fmt.Sprintf("training data with the fingerprint %.12s", c.TrainData))
	}
	for _, p := range card.Protocols {
		for _, name := range slices.Sorted(maps.Keys(p.Custom)) {
			custom = append(custom, fmt.Sprintf("%s with %s=%s", p.Name, name, p.Custom[name]))
		}
	}
	return custom
}
