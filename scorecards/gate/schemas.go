package gate

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// sameWhenPooled are the metrics that schema 1 gives for two models too. The EER comes from its folds'.
var sameWhenPooled = []string{eer, "subject_eer_mean", "subject_eer_sd", "fer", "fta"}

// acrossSchemas reports whether both sides have figures, and only one has schema 1.
func (e *Entry) acrossSchemas() bool {
	return e.before.Status == scorecards.OK && e.after.Status == scorecards.OK && (e.before.card.Schema == 1) != (e.after.card.Schema == 1)
}

// modelsWerePooled reports whether one side has two models, whose scores the other's schema pooled.
func (e *Entry) modelsWerePooled() bool {
	return e.acrossSchemas() && max(e.before.Models, e.after.Models) > 1
}

func (e *Entry) older() *side {
	if e.after.card.Schema == 1 {
		return &e.after
	}
	return &e.before
}

// unpoolEER gives the side of schema 1 the mean of its folds' EERs, as schema 2 would.
func (e *Entry) unpoolEER() {
	if !e.modelsWerePooled() {
		return
	}
	var eers []float64
	for _, fold := range e.older().Folds {
		if fold.EER.Defined() {
			eers = append(eers, fold.EER.Float())
		}
	}
	unpooled := *e.older().Result
	unpooled.EER = scorecards.Of(stat.Mean(eers, nil))
	e.older().Result = &unpooled
}

// comparable is false for a metric that means something else on the side of schema 1, or that it did not have.
func (e *Entry) comparable(m metric) bool {
	switch {
	case e.modelsWerePooled():
		// Where templates are renewed at the thresholds, the very scores depend on them.
		return !protocols.Named(e.Protocol).Adapts && slices.Contains(sameWhenPooled, m.Name)
	case e.acrossSchemas():
		return m.byDefault || m.Of(e.older().Result).Defined()
	}
	return true
}

// listIncomparable names the metrics that the new side has and that cannot be compared.
func (e *Entry) listIncomparable() {
	for _, m := range gated {
		if !e.comparable(m) && (m.at(e.after.Result, 0).Defined() || m.at(e.after.Result, 1).Defined()) {
			e.NotComparable = append(e.NotComparable, m.Name)
		}
	}
}
