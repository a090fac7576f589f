package render

import (
	"cmp"
	"fmt"
	"strconv"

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
	en, atFAR, locks := cmp.Or(r.EN50133, &scorecards.EN50133{}), cmp.Or(r.FRRAtFAR, &scorecards.FRRAtFAR{}), cmp.Or(r.Continuous, &scorecards.Continuous{})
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
	figure("eer", r.EER)
	figure("eer_low", low)
	figure("eer_high", high)
	figure("subject_eer_mean", r.SubjectEERMean)
	figure("subject_eer_sd", r.SubjectEERSD)
	figure("far", r.FAR)
	figure("frr", r.FRR)
	figure("accuracy", r.Accuracy)
	figure("precision", r.Precision)
	figure("recall", r.Recall)
	figure("f1", r.F1)
	figure("fer", r.FER)
	figure("fta", r.FTA)
	figure("fmr", r.FMR)
	figure("fnmr", r.FNMR)
	figure("auc", r.AUC)
	figure("frr_at_far_0.01", atFAR.OneIn100)
	figure("frr_at_far_0.001", atFAR.OneIn1000)
	figure("frr_at_far_0.0001", atFAR.OneIn10000)
	text("en50133", string(en.Verdict))
	figure("frr_at_far_limit", en.FRRAtFARLimit)
	figure("impostor_keystrokes_to_lock", locks.ImpostorKeystrokes)
	figure("impostors_never_locked", locks.NeverLocked)
	figure("owner_locks_per_10000", locks.OwnerLocks)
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
