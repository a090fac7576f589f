package gate

import (
	"slices"

	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

// The metrics with rules of their own.
const (
	eer = "eer"
	// hter is (FAR + FRR)/2 of logins with up to k attempts.
	hter = "hter"
)

// defaultTolerance is half a percentage point.
const defaultTolerance = 0.005

// metric is a figure that the config can name.
type metric struct {
	scorecards.Metric
	// byDefault metrics are gated unless the config turns them off, and shown ones are reported even if not gated.
	byDefault, shown bool
}

// gated is the table of metrics, and hter.
func gated() (all []metric) {
	for _, m := range append(slices.Clip(scorecards.Metrics), scorecards.Metric{
		Name: hter, Title: "(FAR + FRR)/2",
		OfLogin: func(l scorecards.Login) scorecards.Figure { return scorecards.Of((l.FAR.Float() + l.FRR.Float()) / 2) },
	}) {
		all = append(all, metric{m, slices.Contains([]string{eer, "fer", "fta", hter}, m.Name), m.Name == "far" || m.Name == "frr" || m.Protocol != ""})
	}
	return all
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
