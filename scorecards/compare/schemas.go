package compare

import (
	"context"
	"slices"

	"github.com/keybench/keybench/scorecards"
)

// Recomputed gives the runs in one schema, with scorecards that come from their scores.
func Recomputed(ctx context.Context, runs []Run) ([]Run, error) {
	runs, err := inOneSchema(ctx, runs)
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i].Card, err = scorecards.Compute(ctx, runs[i].Evidence)
	}
	return runs, err
}

// inOneSchema computes the runs of schema 1 again if any is later, so that no pooled EER stands beside one that is not.
func inOneSchema(ctx context.Context, runs []Run) ([]Run, error) {
	// Schema 1 did not record that a method trains where it can, but a later run of the same plugin does.
	trains, mixed := map[string]bool{}, false
	for _, run := range runs {
		mixed = mixed || run.Card.Schema > 1
		for _, entrant := range run.Evidence.Outline().Entrants {
			trains[entrant.Name] = trains[entrant.Name] || entrant.Trains
		}
	}
	runs = slices.Clone(runs)
	for i, run := range runs {
		if !mixed || run.Card.Schema > 1 {
			continue
		}
		if err := run.checkOutline(); err != nil {
			return nil, err
		}
		var err error
		runs[i].Evidence = scorecards.Upgraded(run.Evidence, trains)
		if runs[i].Card, err = scorecards.Compute(ctx, runs[i].Evidence); err != nil {
			return nil, err
		}
	}
	return runs, nil
}
