package gate

import (
	"slices"

	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// The metrics with rules of their own.
const (
	eer      = "eer"
	frrAtFAR = "frr_at_far_0.01"
	// hter is (FAR + FRR)/2 of logins with up to k attempts.
	hter = "hter"
)

// These take a tolerance in the config, but are not one number.
const (
	subjectFAR = "subject_far"
	subjectFRR = "subject_frr"
	threshold  = "threshold"
)

const en50133 = "en50133"

// metric is a figure that the config can name.
type metric struct {
	scorecards.Metric
	// byDefault metrics are gated unless the config turns them off, and shown ones are reported even if not gated.
	byDefault, shown bool
}

// gated is the table of metrics, and hter.
var gated = func() (all []metric) {
	for _, m := range append(slices.Clip(scorecards.Metrics), scorecards.Metric{
		Name: hter, Title: "(FAR + FRR)/2",
		OfLogin: func(l scorecards.Login) scorecards.Figure { return scorecards.Of((l.FAR.Float() + l.FRR.Float()) / 2) },
	}) {
		all = append(all, metric{m, slices.Contains([]string{eer, frrAtFAR, "fer", "fta", hter}, m.Name), m.Name == "far" || m.Name == "frr" || m.Protocol != ""})
	}
	return all
}()

// named returns the zero value for a name that is not among the gated.
func named(name string) metric {
	if i := slices.IndexFunc(gated, func(m metric) bool { return m.Name == name }); i >= 0 {
		return gated[i]
	}
	return metric{}
}

// at returns the figure for logins of k attempts, or with k = 0 that of the result itself.
func (m metric) at(r *scorecards.Result, k int) scorecards.Figure {
	switch i := slices.IndexFunc(r.Attempts, func(l scorecards.Login) bool { return l.K == k }); {
	case k > 0 && i >= 0 && m.OfLogin != nil:
		return m.OfLogin(r.Attempts[i])
	case k == 0:
		return m.Of(r)
	}
	return scorecards.Figure{}
}

func (m metric) spell(f scorecards.Figure) string { return render.Spell(m.Metric, f) }
