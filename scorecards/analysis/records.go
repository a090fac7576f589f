package analysis

import (
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// records has a row for each number, of the result as a whole or of a model, a group or a subject.
func (a *Analysis) records() *document.Table {
	table := &document.Table{Header: strings.Fields("method keyboard probe_keyboard variant far_target kind name metric value low high resolved marks synthetic custom")}
	for _, r := range a.Results {
		target, marks := render.Cell(scorecards.Of(r.FARTarget)), render.MarkList(r.Marks)
		add := func(kind, name, metric string, value scorecards.Figure, interval *[2]float64) {
			low, high := render.Bounds(interval)
			table.Add(r.Method, r.Keyboard, r.ProbeKeyboard, r.Variant, target, kind, name, metric, render.Cell(value), low, high,
				strconv.FormatBool(r.Resolved), marks, strconv.FormatBool(a.Dataset.Synthetic), strconv.FormatBool(a.Custom))
		}
		addRates := func(kind, name string, rates Rates) {
			add(kind, name, "far", rates.FAR, rates.FARInterval)
			add(kind, name, "frr", rates.FRR, rates.FRRInterval)
		}
		for _, t := range r.Thresholds {
			add("model", t.Model, "threshold", t.Threshold, nil)
			addRates("model", t.Model, t.Rates)
		}
		addRates("result", "", r.Rates)
		if f := r.Fairness; f != nil {
			add("result", "", "fdr", f.FDR, nil)
			add("result", "", "ir", f.IR, nil)
			add("result", "", "garbe", f.GARBE, nil)
		}
		for _, g := range r.Groups {
			add("group", g.Group, "subjects", scorecards.Of(float64(g.Subjects)), nil)
			addRates("group", g.Group, g.Rates)
		}
		for _, s := range r.Subjects {
			addRates("subject", s.Subject, Rates{FAR: s.FAR, FRR: s.FRR})
			add("subject", s.Subject, "as_impostor", s.AsImpostor, nil)
		}
	}
	return table
}
