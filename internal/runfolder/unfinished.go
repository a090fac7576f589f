package runfolder

import (
	"cmp"
	"context"
	"slices"

	"github.com/keybench/keybench/scorecards"
)

// Unfinished is the status of a result that still lacks scores or an audit. No stored scorecard has it.
const Unfinished scorecards.Status = "unfinished"

// ScorecardSoFar computes the results that an unfinished run already has, and writes nothing.
func (f *Folder) ScorecardSoFar(ctx context.Context) (*scorecards.Scorecard, error) {
	evidence := soFar{f, map[int]scorecards.Audit{}}
	for method := range f.Outline().Entrants {
		audit, err := f.Audit(method)
		if there, err := intact(err); err != nil {
			return nil, err
		} else if there {
			evidence.audits[method] = audit
		}
	}
	card, err := scorecards.Compute(ctx, evidence)
	if err != nil {
		return nil, err
	}
	for i := range card.Results {
		if r := &card.Results[i]; r.Status == scorecards.Failed && r.Reason == string(Unfinished) {
			r.Status, r.Warnings = Unfinished, []string{string(Unfinished)}
		}
	}
	for i, place := range card.Ranking.Methods {
		if slices.ContainsFunc(card.Results, func(r scorecards.Result) bool {
			return r.Method == place.Method && r.Protocol == card.Ranking.Protocol && r.Status == Unfinished
		}) {
			card.Ranking.Methods[i].Note = string(Unfinished)
		}
	}
	return card, nil
}

// soFar is evidence in which whatever --resume would make again is a failure.
type soFar struct {
	*Folder
	// audits lacks the methods whose audit is still to come. It may fail, so none of their figures is shown.
	audits map[int]scorecards.Audit
}

func (s soFar) Audit(method int) (scorecards.Audit, error) {
	return cmp.Or(s.audits[method], scorecards.Audit{Status: scorecards.AuditNotRun}), nil
}

func (s soFar) Outcome(method int, set string) (*scorecards.Outcome, error) {
	outcome, err := s.Folder.Outcome(method, set)
	_, audited := s.audits[method]
	if there, err := intact(err); !there || !audited && outcome.Failure == "" {
		return &scorecards.Outcome{Failure: string(Unfinished)}, err
	}
	return outcome, nil
}
