package harness

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/protocols"
)

// lane is the tasks that one process may do in a row: one method's jobs on one background, or one audit.
type lane struct {
	method  int
	tasks   []Task
	workers int
	// startUp is what another process would cost before its first job. jobTime is that of the latest job.
	startUp, jobTime time.Duration
}

// worthJoining reports whether another process would get to help before the present ones finish.
func (l *lane) worthJoining(trains bool) bool {
	if l.jobTime == 0 {
		return !trains && len(l.tasks) > l.workers
	}
	return l.jobTime*time.Duration(len(l.tasks)) > l.startUp*time.Duration(l.workers)
}

// scheduler hands lanes to workers. Scores never depend on its choices.
type scheduler struct {
	run     *Run
	threads int
	total   int

	mutex   sync.Mutex
	changed sync.Cond
	lanes   []*lane
	// processes counts each method's.
	processes []int
}

// Execute does pending tasks on all workers, and stores their scores or failures.
func (r *Run) Execute(ctx context.Context, tasks []Task) error {
	if err := r.Folder.RemoveScorecard(); err != nil {
		return err
	}
	s := &scheduler{run: r, total: r.finished + len(tasks), processes: make([]int, len(r.entrants))}
	s.changed.L = &s.mutex
	capacity := map[int]int{}
	for i, t := range tasks {
		if i == 0 || t.job == nil || t.method != tasks[i-1].method || t.background != tasks[i-1].background {
			s.lanes = append(s.lanes, &lane{method: t.method})
		}
		last := s.lanes[len(s.lanes)-1]
		last.tasks, capacity[t.method] = append(last.tasks, t), s.processLimit(t.method)
	}
	workers := 0
	for _, processes := range capacity {
		workers = min(workers+processes, r.options.Jobs)
	}
	s.threads = threadsEach(workers)

	s.advance(0)
	group, ctx := errgroup.WithContext(ctx)
	defer context.AfterFunc(ctx, func() { s.update(func() {}) })()
	for range workers {
		group.Go(func() error { return s.work(ctx) })
	}
	return group.Wait()
}

// threadsEach shares the cores among processes that work at once.
func threadsEach(processes int) int { return max(1, runtime.GOMAXPROCS(0)/max(1, processes)) }

func (s *scheduler) processLimit(method int) int {
	if limit := s.run.entrants[method].traits.MaxProcesses; limit > 0 {
		return int(limit)
	}
	return s.run.options.Jobs
}

// update changes the shared state and wakes the idle workers.
func (s *scheduler) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	s.changed.Broadcast()
}

func (s *scheduler) advance(tasks int) {
	if s.run.finished += tasks; s.run.options.Progress != nil {
		s.run.options.Progress(s.run.finished, s.total)
	}
}

func (s *scheduler) work(ctx context.Context) error {
	for ctx.Err() == nil {
		l := s.enter(ctx)
		if l == nil {
			break
		}
		err := s.drive(ctx, l)
		s.update(func() { l.workers--; s.processes[l.method]-- })
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// enter waits for a lane to work in, and returns nil when no task is left. It prefers a lane
// without a worker, so that most backgrounds cost one process.
func (s *scheduler) enter(ctx context.Context) *lane {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for ctx.Err() == nil && slices.ContainsFunc(s.lanes, func(l *lane) bool { return len(l.tasks) > 0 }) {
		var best *lane
		for _, l := range s.lanes {
			if len(l.tasks) == 0 || s.processes[l.method] >= s.processLimit(l.method) {
				continue
			}
			if l.workers == 0 {
				best = l
				break
			}
			if l.worthJoining(s.run.trains(l.tasks[0])) && (best == nil || len(l.tasks)*best.workers > len(best.tasks)*l.workers) {
				best = l
			}
		}
		if best != nil {
			best.workers++
			s.processes[best.method]++
			return best
		}
		s.changed.Wait()
	}
	return nil
}

func (s *scheduler) take(l *lane) (task Task, ok bool) {
	s.update(func() {
		if ok = len(l.tasks) > 0; ok {
			task, l.tasks = l.tasks[0], l.tasks[1:]
		}
	})
	return task, ok
}

// drive does a lane's tasks in one process, until they run out or the process fails.
func (s *scheduler) drive(ctx context.Context, l *lane) error {
	task, ok := s.take(l)
	if !ok {
		return nil
	}
	if task.job == nil {
		defer s.update(func() { s.advance(1) })
		return s.run.audit(ctx, task, s.threads, func(failure *launch.Failure) {
			s.update(func() { s.run.reportFailure(task.method, failure) })
		})
	}
	w, err := s.run.startWorker(ctx, task, s.threads)
	if err != nil {
		return s.fail(task, err)
	}
	defer w.Close()
	for ; ok; task, ok = s.take(l) {
		record, err := w.do(ctx, task.job)
		if err != nil {
			return s.fail(task, err)
		}
		if err := s.run.Folder.WriteJob(task.method, task.job.Name, record); err != nil {
			return err
		}
		s.update(func() {
			l.startUp, l.jobTime = w.startUp+w.stockTime, max(1, w.jobTime)
			s.advance(1)
		})
	}
	return nil
}

// AsFailure also blames a plugin that calls its parameters wrong after it has accepted them.
func AsFailure(err error) (*launch.Failure, bool) {
	if refusal, ok := errors.AsType[*launch.Refusal](err); ok {
		return &launch.Failure{Reason: refusal.Message}, true
	}
	return errors.AsType[*launch.Failure](err)
}

// fail stores a plugin's fault and drops the jobs that it makes pointless. Any other error ends the run.
func (s *scheduler) fail(task Task, err error) error {
	failure, ok := AsFailure(err)
	if !ok {
		return err
	}
	s.update(func() {
		if failure != s.run.entrants[task.method].startFailure {
			s.run.reportFailure(task.method, failure)
		}
		s.advance(1 + s.drop(task.method, task.job.Enrollment))
	})
	return s.run.Folder.WriteFailure(task.method, task.job.Name, WithoutTypedText(s.run.attempts, failure.Reason))
}

func (s *scheduler) drop(method int, enrollment *protocols.Enrollment) (dropped int) {
	for _, l := range s.lanes {
		before := len(l.tasks)
		l.tasks = slices.DeleteFunc(l.tasks, func(t Task) bool { return t.method == method && t.job != nil && t.job.Enrollment == enrollment })
		dropped += before - len(l.tasks)
	}
	return dropped
}
