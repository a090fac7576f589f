package harness

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/keybench/keybench/protocols"
)

// witness is for a method whose files cannot be watched. It scores attempts that are the same for every
// background, so that one stray checkpoint gives them all the same scores.
func (w *worker) witness(ctx context.Context) (string, error) {
	first := w.run.plan.Jobs[0].Enrollment
	i := slices.IndexFunc(first.Templates, protocols.Template.Enrollable)
	if i < 0 {
		return "", nil
	}
	if enrolled, _, err := w.enroll(ctx, first, first.Templates[i]); !enrolled {
		return "", err
	}
	usable := w.run.attempts.Usable(0, int32(len(w.run.attempts.List)))
	probes := (&protocols.Background{Attempts: usable}).Thinned(8 * auditProbes)
	scores, err := w.Score(ctx, w.packer.Pack(len(probes), w.run.keystrokesOf(probes)))
	// Scores that are nearly all alike could agree by chance.
	if distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(scores), math.IsNaN)))); len(distinct) < 3 {
		return "", err
	}
	return fmt.Sprintf("%016x", deriveSeed(0, fmt.Sprint(scores))), err
}

// heedsBackground reports whether training on two typists alone changes the witness, as it would not with a checkpoint.
// A method that only chooses features or settings may well learn the same from two whole backgrounds.
func (r *Run) heedsBackground(ctx context.Context, task Task, threads int, witness string) (bool, error) {
	attempts := task.background.Attempts
	typists, _ := labelsOf(r.attempts, attempts)
	third := slices.Index(typists, 2)
	if third < 0 {
		return false, nil
	}
	task.background, task.retrain = &protocols.Background{Name: task.background.Name, Attempts: attempts[:third]}, true
	var again string
	w, err := r.startWorker(ctx, task, threads)
	if err == nil {
		defer w.Close()
		again, err = w.witness(ctx)
	}
	if _, failed := AsFailure(err); failed {
		return true, nil // two were too few for it
	}
	return again != witness, err
}
