// Package verify checks that a run's scorecard, or a study's board, follows from its stored scores.
package verify

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// Report is the outcome of checking a run.
type Report struct {
	// Problems name each damaged file and each field that differs. A sound run has none.
	Problems []string `json:"problems"`
	// Files and Results count what was checked.
	Files   int `json:"files"`
	Results int `json:"results"`
	// Runs and Board are a study's.
	Runs  int            `json:"runs,omitempty"`
	Board *compare.Board `json:"board,omitempty"`
}

func (r *Report) add(problems ...error) {
	for _, problem := range problems {
		if problem != nil {
			r.Problems = append(r.Problems, problem.Error())
		}
	}
}

// Run checks the run in dir. The error is for a folder that holds no run, or one that this keybench cannot judge.
func Run(ctx context.Context, dir string) (*Report, error) {
	report, cardPath := &Report{Problems: []string{}}, filepath.Join(dir, runfolder.ScorecardFile)
	text, cardErr := runfolder.ReadRegular(cardPath)
	if _, err := scorecards.Parse(text); errors.Is(err, scorecards.ErrNewer) {
		return nil, fmt.Errorf("%s: %w", cardPath, err)
	}
	folder, err := runfolder.Open(dir)
	if errors.Is(err, scorecards.ErrNewer) || errors.Is(err, runfolder.ErrNoRun) && cardErr != nil {
		return nil, err
	}
	if report.add(cardErr, err); err != nil {
		return report, nil
	}
	index, err := folder.ReadIndex()
	if index.Revision > scorecards.Revision && err == nil {
		return nil, fmt.Errorf("%s has fields from a later release: %w", cardPath, scorecards.ErrNewer)
	}
	if report.add(err); err == nil {
		report.add(folder.Check(index)...)
	}
	if len(report.Problems) > 0 {
		return report, nil
	}
	card, err := scorecards.Compute(ctx, folder)
	if report.add(err); err != nil {
		return report, ctx.Err()
	}
	computed, err := card.JSON()
	if err == nil {
		var differences []string
		differences, err = differencesOf(text, computed, scorecards.AddedAfter(index.Revision))
		for _, difference := range differences {
			report.Problems = append(report.Problems, cardPath+": "+difference)
		}
	}
	if err != nil {
		report.add(&runfolder.DamageError{Path: cardPath, Cause: err.Error()})
	}
	report.Files, report.Results = len(index.Files), len(card.Results)
	return report, nil
}
