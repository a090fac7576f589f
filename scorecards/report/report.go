// Package report makes one self-contained HTML page of finished runs or a study, and the same plots as files.
package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/analysis"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Run is a finished run, with what its scorecard does not hold. Its Name may be a path.
type Run struct {
	compare.Run
	// Command is the words after "keybench" that repeat it, and Version the keybench that made it.
	Command []string
	Version string
	Costs   []scorecards.Cost
}

type runsPage struct {
	*Page
	runs       []Run
	comparison standings.Comparison
	// card and costs have the methods of all runs, under the names that the comparison gives them.
	card     *scorecards.Scorecard
	costs    []scorecards.Cost
	plotData map[methodCase]*plotData
	analyzed []*analysis.Result
}

// OfRuns fails with a *compare.NotComparableError if the runs do not belong on one page.
func OfRuns(ctx context.Context, runs []Run, options Options) (*Page, error) {
	r := &runsPage{runs: slices.Clone(runs), plotData: map[methodCase]*plotData{}}
	var compared []compare.Run
	for i, name := range shortNames(runs) {
		r.runs[i].Name = name
		compared = append(compared, r.runs[i].Run)
	}
	keepPlotData := func(method string, c scorecards.Case, sorted *metrics.Sorted) {
		r.plotData[methodCase{method, c}] = options.plotDataOf(sorted)
	}
	var err error
	if r.comparison.Comparison, err = compare.Compare(ctx, compared, compare.Options{Observe: keepPlotData}); err != nil {
		return nil, err
	}
	// Every figure on the page comes from the scores, so none can contradict a plot.
	if compared, err = compare.Recomputed(ctx, compared); err != nil {
		return nil, err
	}
	for i := range r.runs {
		r.runs[i].Run = compared[i]
	}
	if err := r.analyze(ctx); err != nil {
		return nil, err
	}
	r.merge()
	options.Title = cmp.Or(options.Title, "keybench report: "+r.card.Dataset.Source)
	if r.Page, err = newPage(options, r.methods(), render.Labels(r.card)); err != nil {
		return nil, err
	}
	r.layOut()
	return r.Page, nil
}

// methods lists their labels by rank.
func (r *runsPage) methods() (labels []string) {
	for _, standing := range r.comparison.Methods {
		labels = append(labels, standing.Method)
	}
	return labels
}

func (r *runsPage) merge() {
	c := r.comparison
	r.card = &scorecards.Scorecard{
		Dataset: c.Dataset, Seed: c.Seed, CustomSettings: r.runs[0].Card.CustomSettings, Ranking: scorecards.Ranking{Protocol: c.Protocol},
	}
	for _, run := range r.runs {
		for _, protocol := range run.Card.Protocols {
			if !slices.ContainsFunc(r.card.Protocols, func(p protocols.Identity) bool { return p.Name == protocol.Name }) {
				r.card.Protocols = append(r.card.Protocols, protocol)
			}
		}
	}
	r.card.Custom = scorecards.IsCustom(r.card.CustomSettings, r.card.Protocols)
	for _, standing := range c.Methods {
		r.card.Ranking.Methods = append(r.card.Ranking.Methods, standing.Place)
		r.copyMethod(r.firstRun(standing), standing.Label, standing.Method)
	}
}

func (r *runsPage) firstRun(standing compare.Standing) *Run {
	return &r.runs[slices.IndexFunc(r.runs, func(run Run) bool { return run.Name == standing.Run })]
}

// copyMethod copies all that a run has on one method, under a new name.
func (r *runsPage) copyMethod(run *Run, label, name string) {
	method := run.Card.Method(label)
	method.Label = name
	r.card.Methods = append(r.card.Methods, method)
	r.card.Results = appendRenamed(r.card.Results, run.Card.Results, label, name, func(x *scorecards.Result) *string { return &x.Method })
	r.card.Assessments = appendRenamed(r.card.Assessments, run.Card.Assessments, label, name, func(x *scorecards.Assessment) *string { return &x.Method })
	r.costs = appendRenamed(r.costs, run.Costs, label, name, func(x *scorecards.Cost) *string { return &x.Method })
}

func appendRenamed[T any](to, from []T, label, name string, method func(*T) *string) []T {
	for i := range from {
		if *method(&from[i]) == label {
			to = append(to, from[i])
			*method(&to[len(to)-1]) = name
		}
	}
	return to
}
