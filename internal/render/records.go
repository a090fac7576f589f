package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
)

// Records has a row for each result, with fractions in full. An undefined figure is an empty cell.
func Records(card *scorecards.Scorecard) *document.Table {
	mostAttempts := 0
	for _, r := range card.Results {
		mostAttempts = max(mostAttempts, len(r.Attempts))
	}
	table := &document.Table{}
	for i := range card.Results {
		var row []string
		table.Header = table.Header[:0]
		record(card, &card.Results[i], mostAttempts, func(name, cell string) {
			table.Header, row = append(table.Header, name), append(row, cell)
		})
		table.Add(row...)
	}
	return table
}

// Cell spells a figure for CSV.
func Cell(f scorecards.Figure) string {
	if !f.Defined() {
		return ""
	}
	return document.Number(f.Float(), -1)
}

func record(card *scorecards.Scorecard, r *scorecards.Result, mostAttempts int, text func(name, cell string)) {
	figure := func(name string, f scorecards.Figure) { text(name, Cell(f)) }
	var low, high, genuine, impostor scorecards.Figure
	if r.EERInterval != nil {
		low, high = scorecards.Of(r.EERInterval[0]), scorecards.Of(r.EERInterval[1])
	}
	if r.Trials != nil {
		genuine, impostor = scorecards.Of(float64(r.Trials.Genuine)), scorecards.Of(float64(r.Trials.Impostor))
	}
	text("method", r.Method)
	text("protocol", r.Protocol)
	text("enroll_keyboard", r.EnrollKeyboard)
	text("probe_keyboard", r.ProbeKeyboard)
	text("variant", r.Variant)
	text("status", string(r.Status))
	text("reason", r.Reason)
	text("audit", string(r.Audit))
	text("ranking_note", rankingNote(card, r.Method))
	text("synthetic", strconv.FormatBool(card.Dataset.Synthetic))
	text("custom", strconv.FormatBool(card.Custom))
	figure("genuine_trials", genuine)
	figure("impostor_trials", impostor)
	for _, m := range scorecards.Metrics {
		if figure(m.Name, m.Of(r)); m.Name == "eer" {
			figure("eer_low", low)
			figure("eer_high", high)
		}
	}
	text("en50133", string(cmp.Or(r.EN50133, &scorecards.EN50133{}).Verdict))
	text("unresolved", strings.Join(r.Unresolved, " "))
	for k := range mostAttempts {
		var login scorecards.Login
		if k < len(r.Attempts) {
			login = r.Attempts[k]
		}
		figure(fmt.Sprintf("far_k%d", k+1), login.FAR)
		figure(fmt.Sprintf("frr_k%d", k+1), login.FRR)
		figure(fmt.Sprintf("far_formula_k%d", k+1), login.FARFormula)
		figure(fmt.Sprintf("frr_formula_k%d", k+1), login.FRRFormula)
	}
}

// rankingNote marks a method whose figures must not be taken at face value, such as a pretrained one.
func rankingNote(card *scorecards.Scorecard, method string) string {
	for _, place := range card.Ranking.Methods {
		if place.Method == method {
			return place.Note
		}
	}
	return ""
}
