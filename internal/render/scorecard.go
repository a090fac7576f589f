// Package render lays a scorecard out as a document. It computes no figure.
package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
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
