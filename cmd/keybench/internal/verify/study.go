package verify

import (
	"context"
	"errors"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/studyfolder"
)

// Study checks each of a study's runs, and that the board follows from them. The error is as for [Run].
func Study(ctx context.Context, dir string) (*Report, error) {
	report := &Report{Problems: []string{}}
	folder, err := studyfolder.Open(dir)
	if _, damaged := errors.AsType[*runfolder.DamageError](err); damaged {
		report.add(err)
		return report, nil
	} else if err != nil {
		return nil, err
	}
	for _, run := range folder.Runs() {
		own, err := Run(ctx, folder.Path(run))
		if errors.Is(err, runfolder.ErrNoRun) {
			report.add(err)
			continue
		} else if err != nil {
			return nil, err
		}
		report.Problems = append(report.Problems, own.Problems...)
		report.Files, report.Results, report.Runs = report.Files+own.Files, report.Results+own.Results, report.Runs+1
	}
	if len(report.Problems) == 0 {
		report.add(folder.Check(ctx)...)
	}
	if len(report.Problems) == 0 {
		report.Board, err = folder.Board(ctx)
		report.add(err)
	}
	return report, ctx.Err()
}
