package harness

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/keybench/keybench/harness/internal/schedule"
	"github.com/keybench/keybench/internal/launch"
)

// trainingPatience is how long a training may keep the other methods waiting.
const trainingPatience = time.Second

// Work does the share's tasks until none is pending. A plugin's failure is stored, and is no error.
func (r *Run) Work(ctx context.Context, shard Shard) error {
	methods := make([]schedule.Method[Task], len(r.entrants))
	for i, e := range r.entrants {
		methods[i] = schedule.Method[Task]{
			MaxProcesses: int(e.Traits.MaxProcesses),
			Pending:      func() ([]schedule.Batch[Task], error) { return r.batches(i, shard) },
		}
	}
	options := schedule.Options{Slots: r.options.Jobs, Patience: trainingPatience, Progress: r.reportProgress}
	return schedule.Run(ctx, methods, options, r.work)
}

// batches groups a method's pending tasks: the jobs of one background, or one audit.
func (r *Run) batches(method int, shard Shard) (batches []schedule.Batch[Task], err error) {
	tasks, err := r.pending(method, shard)
	if len(tasks) == 0 {
		return nil, err
	}
	for i, t := range tasks {
		if i == 0 || t.job == nil || t.background != tasks[i-1].background {
			batches = append(batches, schedule.Batch[Task]{Trains: r.trains(t)})
		}
		last := &batches[len(batches)-1]
		last.Tasks = append(last.Tasks, t)
	}
	return batches, r.Folder.RemoveScorecard()
}

// threadsEach shares the cores among processes that work at once.
func threadsEach(processes int) int { return max(1, runtime.GOMAXPROCS(0)/max(1, processes)) }

// work does a batch's tasks in one process, until they run out or the process fails.
func (r *Run) work(ctx context.Context, slot *schedule.Worker[Task]) error {
	task, ok := slot.Next()
	if !ok {
		return nil
	}
	if task.job == nil {
		defer slot.Done(0, 0)
		return r.audit(ctx, task, slot)
	}
	w, err := r.startWorker(ctx, task, slot)
	if err != nil {
		return r.fail(slot, task, err)
	}
	defer w.Close()
	for ; ok; task, ok = slot.Next() {
		record, err := w.do(ctx, task.job)
		if err != nil {
			return r.fail(slot, task, err)
		}
		if err := r.Folder.WriteJob(task.method, task.job.Name, record); err != nil {
			return err
		}
		slot.Done(w.startUp+w.stockTime, w.jobTime)
	}
	return nil
}

// trainingError is a failure that every job on the background would meet again, perhaps hours later.
type trainingError struct{ error }

func (e trainingError) Unwrap() error { return e.error }

// fail stores a plugin's fault and drops the jobs that it makes pointless. Any other error ends the run.
func (r *Run) fail(slot *schedule.Worker[Task], task Task, err error) error {
	failure, ok := errors.AsType[*launch.Failure](err)
	if !ok {
		return err
	}
	if failure != r.entrants[task.method].Failure {
		r.reportFailure(task.method, failure)
	}
	_, inTraining := errors.AsType[trainingError](err)
	for ok {
		slot.Fail(func(t Task) bool { return t.job != nil && t.job.Enrollment == task.job.Enrollment })
		if err := r.Folder.WriteFailure(task.method, task.job.Name, failure.Reason); err != nil || !inTraining {
			return err
		}
		task, ok = slot.Next()
	}
	return nil
}
