package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
)

// Records has a row for each result, with fractions in full. An undefined figure is an empty cell.
func Records(card *scorecards.Scorecard, dataset string) *document.Table {
	mostAttempts := 0
	for _, r := range card.Results {
		mostAttempts = max(mostAttempts, len(r.Attempts))
	}
	table := &document.Table{}
	origins := map[string][]string{}
	for _, m := range card.Methods {
		origins[m.Label] = Origin(dataset, card.Dataset, []uint64{card.Seed}, m.Plugin, card.Marks(m.Label))
	}
	for i := range card.Results {
		var row []string
		table.Header = table.Header[:0]
		record(card, &card.Results[i], mostAttempts, func(name, cell string) {
			table.Header, row = append(table.Header, name), append(row, cell)
		})
		table.Add(append(row, origins[card.Results[i].Method]...)...)
	}
	table.Header = append(table.Header, OriginColumns...)
	return table
}

// OriginColumns end the rows of every CSV of figures, so that those of several files can be put together.
var OriginColumns = []string{"dataset", "source", "fingerprint", "seed", "parameters", "marks"}

// Origin fills the OriginColumns.
func Origin(name string, data scorecards.Dataset, seeds []uint64, plugin scorecards.Plugin, marks []scorecards.Mark) []string {
	return []string{name, data.Source, data.Fingerprint, spellSeeds(seeds), Parameters(plugin, ","), MarkList(marks)}
}

func spellSeeds(seeds []uint64) string { return strings.Trim(fmt.Sprint(seeds), "[]") }

// Parameters lists a plugin's as in "C=1,kernel=rbf".
func Parameters(plugin scorecards.Plugin, separator string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(plugin.Parameters)) {
		value := plugin.Parameters[name]
		if number, ok := value.(float64); ok {
			value = document.Number(number, -1) // as a whole number reads before it is stored
		}
		pairs = append(pairs, fmt.Sprintf("%s=%v", name, value))
	}
	return strings.Join(pairs, separator)
}

// Bounds spells an interval for CSV.
func Bounds(interval *[2]float64) (low, high string) {
	if interval == nil {
		return "", ""
	}
	return Cell(scorecards.Of(interval[0])), Cell(scorecards.Of(interval[1]))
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
	low, high := Bounds(r.EERInterval)
	var genuine, impostor scorecards.Figure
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
			text("eer_low", low)
			text("eer_high", high)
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
