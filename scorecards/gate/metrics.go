package gate

import (
	"cmp"
	"slices"

	"github.com/keybench/keybench/internal/document"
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
	name, title string
	// byDefault metrics are gated unless the config turns them off, and shown ones are reported even if not gated.
	byDefault, shown bool
	higherIsBetter   bool
	// count marks a number that is not a rate.
	count bool
	// One metric may be read from a result, from its logins or from its lockouts.
	ofResult   func(*scorecards.Result) scorecards.Figure
	ofLogin    func(scorecards.Login) scorecards.Figure
	ofLockouts func(*scorecards.Continuous) scorecards.Figure
}

func gated() []metric {
	type (
		result   = *scorecards.Result
		login    = scorecards.Login
		lockouts = *scorecards.Continuous
		figure   = scorecards.Figure
	)
	return []metric{
		{name: eer, title: "EER", byDefault: true, ofResult: func(r result) figure { return r.EER }},
		{name: "fer", title: "FER", byDefault: true, ofResult: func(r result) figure { return r.FER }},
		{name: "fta", title: "FTA", byDefault: true, ofResult: func(r result) figure { return r.FTA }},
		{name: hter, title: "(FAR + FRR)/2", byDefault: true, ofLogin: func(l login) figure { return scorecards.Of((l.FAR.Float() + l.FRR.Float()) / 2) }},
		{name: "far", title: "FAR", shown: true, ofResult: func(r result) figure { return r.FAR }, ofLogin: func(l login) figure { return l.FAR }},
		{name: "frr", title: "FRR", shown: true, ofResult: func(r result) figure { return r.FRR }, ofLogin: func(l login) figure { return l.FRR }},
		{name: "subject_eer_mean", title: "mean subject EER", ofResult: func(r result) figure { return r.SubjectEERMean }},
		{name: "frr_at_far_limit", title: "FRR at the EN-50133 FAR", ofResult: func(r result) figure { return cmp.Or(r.EN50133, &scorecards.EN50133{}).FRRAtFARLimit }},
		{name: "accuracy", title: "accuracy", higherIsBetter: true, ofResult: func(r result) figure { return r.Accuracy }},
		{name: "precision", title: "precision", higherIsBetter: true, ofResult: func(r result) figure { return r.Precision }},
		{name: "recall", title: "recall", higherIsBetter: true, ofResult: func(r result) figure { return r.Recall }},
		{name: "f1", title: "F1", higherIsBetter: true, ofResult: func(r result) figure { return r.F1 }},
		{name: "auc", title: "AUC", higherIsBetter: true, ofResult: func(r result) figure { return r.AUC }},
		{name: "impostor_keystrokes_to_lock", title: "impostor keystrokes to lock", shown: true, count: true, ofLockouts: func(c lockouts) figure { return c.ImpostorKeystrokes }},
		{name: "impostors_never_locked", title: "impostors never locked", shown: true, ofLockouts: func(c lockouts) figure { return c.NeverLocked }},
		{name: "owner_locks_per_10000", title: "owner locks per 10,000", shown: true, count: true, ofLockouts: func(c lockouts) figure { return c.OwnerLocks }},
	}
}

// at returns the figure for logins of k attempts, or with k = 0 that of the result itself.
func (m metric) at(r *scorecards.Result, k int) scorecards.Figure {
	switch i := slices.IndexFunc(r.Attempts, func(l scorecards.Login) bool { return l.K == k }); {
	case k > 0 && i >= 0 && m.ofLogin != nil:
		return m.ofLogin(r.Attempts[i])
	case k == 0 && m.ofResult != nil:
		return m.ofResult(r)
	case k == 0 && m.ofLockouts != nil && r.Continuous != nil:
		return m.ofLockouts(r.Continuous)
	}
	return scorecards.Figure{}
}

// spell writes a value of the metric.
func (m metric) spell(f scorecards.Figure) string {
	if m.count {
		return document.Number(f.Float(), 2)
	}
	return document.Percent(f.Float())
}
