package scorecards

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Metric is a number that a result can have. Tables, CSV, JSON and the gate all read [Metrics].
type Metric struct {
	// Name is for CSV, JSON and the config, and Title for people.
	Name, Title    string
	HigherIsBetter bool
	// Count marks a number that is not a rate.
	Count bool
	// Minor ones get no column in a table for people.
	Minor bool
	// Protocol is the only one that has it, if set.
	Protocol string
	// OfLogin is set if it also has a value for logins of several attempts.
	OfLogin func(Login) Figure

	// One of these computes it: from the scores, or from the decisions at the thresholds.
	ofScores    func(*metrics.Sorted) float64
	ofDecisions func(decided, scored metrics.Counts) float64
	// oneIn is the fewest impostor trials that resolve it.
	oneIn int
	// since is the [Revision] that brought it, if the first did not.
	since int
	// field is where it is kept, if not in [Figures.More]. Those are written to JSON under their name, or else as key in group.
	field      func(*Figures) *Figure
	group, key string
}

// Metrics lists them all, each protocol's own last.
var Metrics = withProtocolFigures([]Metric{
	{Name: "eer", Title: "EER", ofScores: (*metrics.Sorted).EER, field: func(f *Figures) *Figure { return &f.EER }},
	{Name: "subject_eer_mean", Title: "Subject EER", field: func(f *Figures) *Figure { return &f.SubjectEERMean },
		ofScores: func(s *metrics.Sorted) float64 { return stat.Mean(s.SubjectEERs(), nil) }},
	{Name: "subject_eer_sd", Title: "Subject EER SD", Minor: true, field: func(f *Figures) *Figure { return &f.SubjectEERSD },
		ofScores: func(s *metrics.Sorted) float64 { return sampleSD(s.SubjectEERs()) }},
	{Name: "far", Title: "FAR", field: func(f *Figures) *Figure { return &f.FAR }, OfLogin: func(l Login) Figure { return l.FAR },
		ofDecisions: func(n, _ metrics.Counts) float64 { return n.FAR() }},
	{Name: "frr", Title: "FRR", field: func(f *Figures) *Figure { return &f.FRR }, OfLogin: func(l Login) Figure { return l.FRR },
		ofDecisions: func(n, _ metrics.Counts) float64 { return n.FRR() }},
	{Name: "accuracy", Title: "Accuracy", HigherIsBetter: true, field: func(f *Figures) *Figure { return &f.Accuracy },
		ofDecisions: func(n, _ metrics.Counts) float64 { return n.Balanced().Accuracy }},
	{Name: "precision", Title: "Precision", HigherIsBetter: true, field: func(f *Figures) *Figure { return &f.Precision },
		ofDecisions: func(n, _ metrics.Counts) float64 { return n.Balanced().Precision }},
	{Name: "recall", Title: "Recall", HigherIsBetter: true, field: func(f *Figures) *Figure { return &f.Recall },
		ofDecisions: func(n, _ metrics.Counts) float64 { return n.Balanced().Recall }},
	{Name: "f1", Title: "F1", HigherIsBetter: true, field: func(f *Figures) *Figure { return &f.F1 },
		ofDecisions: func(n, _ metrics.Counts) float64 { return n.Balanced().F1 }},
	{Name: "fer", Title: "FER", field: func(f *Figures) *Figure { return &f.FER },
		ofScores: func(s *metrics.Sorted) float64 { return metrics.Ratio(len(s.Unenrolled), len(s.Claimed)) }},
	{Name: "fta", Title: "FTA", field: func(f *Figures) *Figure { return &f.FTA },
		ofScores: func(s *metrics.Sorted) float64 { return metrics.FailuresToAcquire(s.Scored) }},
	{Name: "fmr", Title: "FMR", Minor: true, field: func(f *Figures) *Figure { return &f.FMR },
		ofDecisions: func(n, scored metrics.Counts) float64 { return metrics.Ratio(n.FalseAccepts, scored.FalseAccepts) }},
	{Name: "fnmr", Title: "FNMR", Minor: true, field: func(f *Figures) *Figure { return &f.FNMR },
		ofDecisions: func(n, scored metrics.Counts) float64 {
			return metrics.Ratio(scored.TrueAccepts-n.TrueAccepts, scored.TrueAccepts)
		}},
	{Name: "auc", Title: "AUC", HigherIsBetter: true, ofScores: meanOf(metrics.Curve.AUC), field: func(f *Figures) *Figure { return &f.AUC }},
	frrAt(100, Metric{Name: "frr_at_far_0.01", Title: "FRR@1%", field: func(f *Figures) *Figure { return &cmp.Or(f.FRRAtFAR, &FRRAtFAR{}).OneIn100 }}),
	frrAt(1000, Metric{Name: "frr_at_far_0.001", Title: "FRR@0.1%", field: func(f *Figures) *Figure { return &cmp.Or(f.FRRAtFAR, &FRRAtFAR{}).OneIn1000 }}),
	frrAt(10_000, Metric{Name: "frr_at_far_0.0001", Title: "FRR@0.01%", field: func(f *Figures) *Figure { return &cmp.Or(f.FRRAtFAR, &FRRAtFAR{}).OneIn10000 }}),
	frrAt(metrics.FARLimit, Metric{Name: "frr_at_far_limit", Title: "FRR@0.001%", Minor: true,
		field: func(f *Figures) *Figure { return &cmp.Or(f.EN50133, &EN50133{}).FRRAtFARLimit }}),
	{Name: "eer_scored", Title: "Scored EER", since: 2, ofScores: meanOf(func(c metrics.Curve) float64 { return c.Scored().EER() })},
	{Name: "subject_eer_nearest", Title: "Nearest subject EER", since: 2,
		ofScores: func(s *metrics.Sorted) float64 { return stat.Mean(s.NearestSubjectEERs(), nil) }},
})

func meanOf(figure func(metrics.Curve) float64) func(*metrics.Sorted) float64 {
	return func(s *metrics.Sorted) float64 { return s.Mean(figure) }
}

func sampleSD(values []float64) float64 {
	if len(values) < 2 {
		return math.NaN()
	}
	return stat.StdDev(values, nil)
}

func frrAt(oneIn int, m Metric) Metric {
	m.oneIn, m.ofScores = oneIn, meanOf(func(c metrics.Curve) float64 { return c.FRRAtFAR(oneIn) })
	return m
}

func withProtocolFigures(table []Metric) []Metric {
	for _, p := range protocols.All() {
		for _, f := range p.Figures {
			table = append(table, Metric{
				Name: f.Name, Title: f.Title, HigherIsBetter: f.HigherIsBetter, Count: f.Count, Protocol: p.Name, group: f.Group, key: f.Key,
			})
		}
	}
	return table
}

// MetricNamed returns one of the [Metrics], if there is one of that name.
func MetricNamed(name string) (Metric, bool) {
	if i := slices.IndexFunc(Metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return Metrics[i], true
	}
	return Metric{}, false
}

// Of returns a result's value.
func (m Metric) Of(r *Result) Figure {
	if m.field != nil {
		return *m.field(&r.Figures)
	}
	return r.More[m.Name]
}

// Resolved is false where a result has too few impostor trials to show the FAR that the metric asks for.
func (m Metric) Resolved(r *Result) bool { return !slices.Contains(r.Unresolved, m.Name) }

// Set gives a result a value.
func (m Metric) Set(f *Figures, value float64) {
	if m.field != nil {
		*m.field(f) = Of(value)
		return
	}
	if f.More == nil {
		f.More = map[string]Figure{}
	}
	f.More[m.Name] = Of(value)
}

// undefinedFigures are those of a result before any is known.
func undefinedFigures() (f Figures) {
	for _, m := range Metrics {
		if m.Protocol == "" {
			m.Set(&f, math.NaN())
		}
	}
	return f
}
