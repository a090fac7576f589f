// Package work divides a method's part of a run into tasks, and does those that the run folder lacks.
package work

import (
	"context"
	"errors"
	"time"

	"github.com/keybench/keybench/harness/internal/schedule"
	"github.com/keybench/keybench/internal/audit"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/protocols"
)

// trainingPatience is how long a training may keep the other methods waiting.
const trainingPatience = time.Second

// Method is one method's work in one run.
type Method struct {
	*worker.Method
	// Family is the same for one method in several runs, which so get no more processes than it would in one.
	Family string
	// OnFailure is told of the plugin's faults as they happen, from any goroutine.
	OnFailure func(*launch.Failure)
}

// task is a job or an audit.
type task interface {
	// do starts a process for the task, which may go on to the rest of the batch.
	do(context.Context, *Method, *slot) error
}

// assignment is a task with the method that it is for.
type assignment struct {
	task
	method *Method
}

type slot = schedule.Worker[assignment]

// Do works on the methods, which may be of different runs, in so many processes until no task of the share is pending.
// A plugin's failure is stored, and is no error.
func Do(ctx context.Context, methods []*Method, shard Shard, processes int, progress func(done, total int)) error {
	return Serve(ctx, shard, processes, progress, func(_ context.Context, do func(...*Method) error) error { return do(methods...) })
}

// Serve is Do for methods that become known meanwhile. feed hands them to do, from any goroutine, which returns when they are done.
func Serve(ctx context.Context, shard Shard, processes int, progress func(done, total int), feed func(ctx context.Context, do func(...*Method) error) error) error {
	options := schedule.Options{Slots: processes, Patience: trainingPatience, Progress: progress}
	return schedule.Serve(ctx, options, doBatch, func(ctx context.Context, do func(...schedule.Method[assignment]) error) error {
		return feed(ctx, func(methods ...*Method) error {
			scheduled := make([]schedule.Method[assignment], len(methods))
			for i, m := range methods {
				scheduled[i] = schedule.Method[assignment]{
					MaxProcesses: m.maxProcesses(),
					Family:       m.Family,
					Pending:      func() ([]schedule.Batch[assignment], error) { return m.batches(shard) },
				}
			}
			return do(scheduled...)
		})
	})
}

// maxProcesses gives an embedding network one process for each background, and so all of that share of the cores to train on.
// More would only embed the same probes again.
func (m *Method) maxProcesses() int {
	trained := map[*protocols.Background]bool{}
	for _, job := range m.Plan.Jobs {
		if m.TrainsEmbedding(job.Background) {
			trained[job.Background] = true
		}
	}
	if declared := int(m.Description.GetMethod().GetMaxProcesses()); len(trained) == 0 || 0 < declared && declared < len(trained) {
		return declared
	}
	return len(trained)
}

func doBatch(ctx context.Context, slot *slot) error {
	if first, ok := slot.Next(); ok {
		return first.do(ctx, first.method, slot)
	}
	return nil
}

// batches groups the pending tasks: the jobs of one background, or one audit.
func (m *Method) batches(shard Shard) (batches []schedule.Batch[assignment], err error) {
	jobs, audits, err := m.pending(shard)
	for i, t := range jobs {
		if i == 0 || !m.sharesProcess(t.job.Background, jobs[i-1].job.Background) {
			batches = append(batches, schedule.Batch[assignment]{SlowStart: m.Trains(t.job.Background) || m.Description.GetMethod().GetEmbeds()})
		}
		last := &batches[len(batches)-1]
		last.Tasks = append(last.Tasks, assignment{t, m})
	}
	for _, t := range audits {
		batches = append(batches, schedule.Batch[assignment]{Tasks: []assignment{{t, m}}})
	}
	if len(batches) == 0 {
		return nil, err
	}
	return batches, m.Folder.RemoveScorecard()
}

// sharesProcess reports whether the jobs of two backgrounds go in one batch. A built-in that never trains is sent neither
// background, so a second process would only serve to use another core, and in a study other runs do that.
func (m *Method) sharesProcess(a, b *protocols.Background) bool {
	inStudy, listed := m.Family != "", m.Folder.Outline().Entrants[m.Number]
	return a == b || inStudy && !listed.External && !listed.Trains && !listed.Audited && a.Data == b.Data
}

func (t auditTask) do(ctx context.Context, m *Method, slot *slot) error {
	defer slot.Done(0, 0)
	record, err := audit.Background(ctx, m.Method, t.background, slot)
	if failure, ok := errors.AsType[*launch.Failure](err); ok {
		m.OnFailure(failure)
		record = audit.Interrupted(failure)
	} else if err != nil {
		return err
	}
	return m.Folder.WriteAudit(m.Number, t.background.Name, record)
}

func (t jobTask) do(ctx context.Context, m *Method, slot *slot) error {
	w, err := m.Start(ctx, t.job.Background, t.job.Name, slot)
	if err != nil {
		return t.fail(m, slot, err)
	}
	defer w.Close()
	for ok := true; ok; t, ok = nextJob(slot) {
		record, err := w.Do(ctx, t.job)
		if err != nil {
			return t.fail(m, slot, err)
		}
		if err := m.Folder.WriteJob(m.Number, t.job.Name, record); err != nil {
			return err
		}
		slot.Done(w.Times())
	}
	return nil
}

func nextJob(slot *slot) (jobTask, bool) {
	next, _ := slot.Next()
	t, ok := next.task.(jobTask)
	return t, ok
}

// fail stores a plugin's fault and drops the jobs that it makes pointless. Any other error ends the run.
func (t jobTask) fail(m *Method, slot *slot, err error) error {
	failure, ok := errors.AsType[*launch.Failure](err)
	if !ok {
		return err
	}
	if failure != m.Failure { // which was reported as the run began
		m.OnFailure(failure)
	}
	_, inTraining := errors.AsType[worker.TrainingError](err)
	for ; ok; t, ok = nextJob(slot) {
		slot.Fail(func(other assignment) bool {
			job, isJob := other.task.(jobTask)
			return isJob && job.job.Enrollment == t.job.Enrollment
		})
		if err := m.Folder.WriteFailure(m.Number, t.job.Name, failure.Reason); err != nil || !inTraining {
			return err
		}
	}
	return nil
}
