package schedule

import (
	"runtime"
	"slices"
	"time"
)

// Worker is one process's share of a batch.
type Worker[T any] struct {
	// atOnce is how many processes share the machine.
	atOnce    int
	scheduler *scheduler[T]
	method    *method[T]
	queue     *queue[T]
}

// Threads is the process's share of the cores.
func (w *Worker[T]) Threads() int { return max(1, runtime.GOMAXPROCS(0)/w.atOnce) }

// Next takes a task of the batch, if one is left.
func (w *Worker[T]) Next() (task T, ok bool) {
	w.scheduler.update(func() {
		if ok = len(w.queue.Tasks) > 0; ok {
			task, w.queue.Tasks = w.queue.Tasks[0], w.queue.Tasks[1:]
		}
	})
	return task, ok
}

// Done counts a task, which took this long after this start-up. The times decide whether more processes join the batch.
func (w *Worker[T]) Done(startUp, took time.Duration) {
	w.scheduler.update(func() {
		w.queue.startUp, w.queue.taskTime = startUp, max(1, took)
		w.scheduler.advance(1)
	})
}

// Fail counts a task that failed, and drops the method's others that this makes pointless.
func (w *Worker[T]) Fail(pointless func(T) bool) {
	w.scheduler.update(func() {
		ended := 1
		for _, q := range w.method.queues {
			before := len(q.Tasks)
			q.Tasks = slices.DeleteFunc(q.Tasks, pointless)
			ended += before - len(q.Tasks)
		}
		w.scheduler.advance(ended)
	})
}

// Train calls train, and lets the other methods have the worker's slot if that takes long.
func (w *Worker[T]) Train(train func() error) error {
	s := w.scheduler
	var patience time.Duration
	s.update(func() {
		others := map[*family]bool{}
		for _, m := range s.methods {
			if m.family != w.method.family && m.family.slotless > 0 {
				others[m.family] = true
			}
		}
		patience = s.Patience << (2 * min(len(others), 6))
	})
	released := make(chan struct{})
	timer := time.AfterFunc(patience, func() {
		s.update(func() { s.busy, w.method.family.slotless = s.busy-1, w.method.family.slotless+1 })
		close(released)
	})
	err := train()
	if !timer.Stop() {
		<-released
		s.update(func() { s.busy, w.method.family.slotless = s.busy+1, w.method.family.slotless-1 })
	}
	return err
}
