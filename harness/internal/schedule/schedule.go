// Package schedule shares a number of slots among the tasks of several methods. It knows nothing of
// what a task is, and no result may depend on its choices.
package schedule

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Method is a source of tasks.
type Method[T any] struct {
	// Pending lists what can start now. It is asked again whenever all of that is done, until it lists nothing.
	Pending func() ([]Batch[T], error)
	// MaxProcesses caps its workers. 0 is no cap but the slots.
	MaxProcesses int
	// Family, if set, is the same for methods that share that cap and count as one in training, as one plugin under several seeds does.
	Family string
}

// Batch is tasks that one process may do in a row.
type Batch[T any] struct {
	Tasks []T
	// SlowStart says that before its first task a process must train, wait for another's training, or embed all probes.
	SlowStart bool
}

// Options say how much runs at once.
type Options struct {
	Slots int
	// Patience is how long a training keeps its slot from the other methods. It is four times as long for
	// each other method that is training without one, so that many long trainings do not all run at once.
	Patience time.Duration
	// Progress is told the number of finished and of known tasks.
	Progress func(done, total int)
}

type scheduler[T any] struct {
	Options
	mutex   sync.Mutex
	changed sync.Cond
	methods []*method[T]
	// families has those with a name.
	families map[string]*family
	// busy counts the workers that hold a slot.
	busy, done, total int
	// open says that more methods may come.
	open bool
}

type method[T any] struct {
	Method[T]
	queues []*queue[T]
	// finished is closed when it has no task left.
	finished chan struct{}
	workers  int
	family   *family
}

type family struct {
	// slotless counts those of the workers that have given up their slot to train on.
	workers, slotless int
}

type queue[T any] struct {
	Batch[T]
	workers int
	// startUp is what another process would cost before its first task. taskTime is that of the latest task.
	startUp, taskTime time.Duration
}

// Serve calls work for each process that should run. work must take at least one task, if there is one.
// feed hands the methods to do, from any goroutine, which returns when they have no task left.
func Serve[T any](ctx context.Context, options Options, work func(context.Context, *Worker[T]) error, feed func(ctx context.Context, do func(...Method[T]) error) error) error {
	s := &scheduler[T]{Options: options, open: true, families: map[string]*family{}}
	s.changed.L = &s.mutex
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer s.update(func() { s.open = false })
		return feed(groupCtx, func(methods ...Method[T]) error { return s.do(groupCtx, methods) })
	})
	defer context.AfterFunc(groupCtx, func() { s.update(func() {}) })()
	group.Go(func() error {
		return s.dispatch(groupCtx, func(w *Worker[T]) {
			group.Go(func() error {
				if err := work(groupCtx, w); err != nil {
					return err // the worker stays counted, so that its tasks are not asked for again
				}
				s.update(func() { s.count(w.method, w.queue, -1) })
				return nil
			})
		})
	})
	return group.Wait()
}

func (s *scheduler[T]) do(ctx context.Context, methods []Method[T]) error {
	var added []*method[T]
	for _, m := range methods {
		if m.MaxProcesses == 0 || m.MaxProcesses > s.Slots {
			m.MaxProcesses = s.Slots
		}
		added = append(added, &method[T]{Method: m, finished: make(chan struct{}), family: &family{}})
	}
	s.update(func() {
		for _, m := range added {
			if m.Family != "" {
				m.family = cmp.Or(s.families[m.Family], m.family)
				s.families[m.Family] = m.family
			}
		}
		s.methods = append(s.methods, added...)
	})
	for _, m := range added {
		select {
		case <-m.finished:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (s *scheduler[T]) dispatch(ctx context.Context, start func(*Worker[T])) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for ; ctx.Err() == nil; s.changed.Wait() {
		capacity, counted := 0, map[*family]bool{}
		for _, m := range s.methods {
			if err := s.refill(m); err != nil {
				return err
			}
			if len(m.queues) == 0 {
				close(m.finished)
			} else if capacity < s.Slots && !counted[m.family] {
				capacity, counted[m.family] = capacity+m.MaxProcesses, true
			}
		}
		if s.methods = slices.DeleteFunc(s.methods, func(m *method[T]) bool { return len(m.queues) == 0 }); capacity == 0 && !s.open {
			return nil
		}
		for s.busy < s.Slots {
			m, q := s.choose()
			if q == nil {
				break
			}
			s.count(m, q, 1)
			start(&Worker[T]{atOnce: min(capacity, s.Slots), scheduler: s, method: m, queue: q})
		}
	}
	return ctx.Err()
}

func (s *scheduler[T]) count(m *method[T], q *queue[T], workers int) {
	s.busy, m.workers, m.family.workers, q.workers = s.busy+workers, m.workers+workers, m.family.workers+workers, q.workers+workers
}

func (s *scheduler[T]) refill(m *method[T]) error {
	if m.workers > 0 || slices.ContainsFunc(m.queues, func(q *queue[T]) bool { return len(q.Tasks) > 0 }) {
		return nil
	}
	batches, err := m.Pending()
	m.queues = nil
	for _, batch := range batches {
		m.queues, s.total = append(m.queues, &queue[T]{Batch: batch}), s.total+len(batch.Tasks)
	}
	if len(batches) > 0 {
		s.advance(0)
	}
	return err
}

// choose prefers a queue without a worker, so that most cost one process, and a method that is not in a long training.
func (s *scheduler[T]) choose() (chosen *method[T], best *queue[T]) {
	for _, training := range []bool{false, true} {
		for _, m := range s.methods {
			if m.family.workers >= m.MaxProcesses || (m.family.slotless > 0) != training {
				continue
			}
			for _, q := range m.queues {
				if len(q.Tasks) > 0 && q.workers == 0 {
					return m, q
				}
				if q.worthJoining() && (best == nil || len(q.Tasks)*best.workers > len(best.Tasks)*q.workers) {
					chosen, best = m, q
				}
			}
		}
	}
	return chosen, best
}

// worthJoining reports whether another process would get to help before the present ones finish.
func (q *queue[T]) worthJoining() bool {
	if q.taskTime == 0 {
		return !q.SlowStart && len(q.Tasks) > q.workers
	}
	return q.taskTime*time.Duration(len(q.Tasks)) > q.startUp*time.Duration(q.workers)
}

// update changes the shared state and wakes the dispatcher.
func (s *scheduler[T]) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	s.changed.Signal()
}

func (s *scheduler[T]) advance(tasks int) {
	if s.done += tasks; s.Progress != nil {
		s.Progress(s.done, s.total)
	}
}
