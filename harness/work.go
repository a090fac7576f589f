package harness

import (
	"context"

	"github.com/keybench/keybench/harness/internal/work"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/worker"
)

type (
	// Shard is number Index, from 1, of Count shares of a run's tasks. The zero value is the whole run.
	Shard = work.Shard
	// Task is a method's job, or its audit on one background.
	Task = work.Task
)

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) { return work.ParseShard(text) }

// newWork needs an open folder.
func (r *Run) newWork(number int) *work.Method {
	m := r.methods[number]
	w := &work.Method{
		Method: &worker.Method{
			Plugin: m.Plugin, Number: number, Folder: r.Folder, Attempts: r.attempts, Plan: r.plan,
			Launch: r.launchOptions(), TrainTimeout: r.settings.TrainTimeout,
		},
		OnFailure: func(failure *launch.Failure) {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			if r.options.OnFailure != nil {
				r.options.OnFailure(m.outline.Label, &launch.Failure{Reason: failure.Reason, Output: plugin.Redact(r.attempts, failure.Output)})
			}
		},
	}
	if onPrint := r.options.OnPrint; onPrint != nil {
		w.Launch.OnLine = func(line string) { onPrint(m.outline.Label, line) }
	}
	if onTraining := r.options.OnTraining; onTraining != nil {
		w.OnTraining = func(log string) func() { return onTraining(m.outline.Label, log) }
	}
	return w
}

// Work does the share's tasks until none is pending. A plugin's failure is stored, and is no error.
func (r *Run) Work(ctx context.Context, shard Shard) error {
	return work.Do(ctx, r.work, shard, r.options.Jobs, func(done, total int) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.options.Progress != nil {
			r.options.Progress(done, total)
		}
	})
}

// Pending lists the share's tasks that are not done and can start now.
func (r *Run) Pending(shard Shard) (all []Task, err error) {
	for _, m := range r.work {
		pending, err := m.Pending(shard)
		if err != nil {
			return nil, err
		}
		all = append(all, pending...)
	}
	return all, nil
}

// Retry forgets the share's failures, so that their tasks are pending again.
func (r *Run) Retry(shard Shard) error {
	for _, m := range r.work {
		if err := m.Retry(shard); err != nil {
			return err
		}
	}
	return nil
}

// HasFailures reports whether a plugin failed to start, or failed on one of the share's jobs.
func (r *Run) HasFailures(shard Shard) (bool, error) {
	for _, m := range r.work {
		if failed, err := m.HasFailures(shard); failed || err != nil {
			return failed, err
		}
	}
	return false, nil
}
