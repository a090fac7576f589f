package schedule

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

type task struct{ method, round, number int }

// run serves methods that are all known at the start.
func run(ctx context.Context, methods []Method[task], options Options, work func(context.Context, *Worker[task]) error) error {
	return Serve(ctx, options, work, func(_ context.Context, do func(...Method[task]) error) error { return do(methods...) })
}

// rounds gives a method these batch sizes in each round.
func rounds(method, maxProcesses int, sizes ...[]int) Method[task] {
	round, number := 0, 0
	return Method[task]{MaxProcesses: maxProcesses, Pending: func() (batches []Batch[task], _ error) {
		if round++; round > len(sizes) {
			return nil, nil
		}
		for _, size := range sizes[round-1] {
			var batch Batch[task]
			for range size {
				number++
				batch.Tasks = append(batch.Tasks, task{method, round, number})
			}
			batches = append(batches, batch)
		}
		return batches, nil
	}}
}

func TestEveryTaskIsDoneOnceWithinTheLimits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 30 {
		slots, limits, total := 1+rng.IntN(5), make([]int, 1+rng.IntN(4)), 0
		var methods []Method[task]
		for m := range limits {
			sizes := [][]int{{1 + rng.IntN(9), 1 + rng.IntN(9)}, {1, 1}}
			limits[m], total = 1+rng.IntN(3), total+sizes[0][0]+sizes[0][1]+2
			methods = append(methods, rounds(m, limits[m], sizes...))
		}
		var mutex sync.Mutex
		done, running, all, counted := map[task]int{}, map[int]int{}, 0, 0
		options := Options{Slots: slots, Progress: func(done, _ int) { counted = done }}
		err := run(t.Context(), methods, options, func(_ context.Context, w *Worker[task]) error {
			for next, ok := w.Next(); ok; next, ok = w.Next() {
				mutex.Lock()
				done[next]++
				running[next.method]++
				if all++; all > slots || running[next.method] > limits[next.method] {
					t.Errorf("%v run at once in %d slots, with the limits %v", running, slots, limits)
				}
				mutex.Unlock()
				time.Sleep(50 * time.Microsecond)
				mutex.Lock()
				running[next.method]--
				all--
				mutex.Unlock()
				w.Done(0, time.Millisecond)
			}
			return nil
		})
		if err != nil || len(done) != total || counted != total {
			t.Fatalf("%d of %d tasks done, and %d counted: %v", len(done), total, counted, err)
		}
	}
}

func TestLongTrainingsKeepNoOtherMethodWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const last = 2
		methods := []Method[task]{rounds(0, 0, []int{1, 1}), rounds(1, 0, []int{1}), rounds(last, 0, []int{2}, []int{1})}
		start := time.Now()
		var finished atomic.Int64
		err := run(t.Context(), methods, Options{Slots: 1, Patience: time.Second}, func(_ context.Context, w *Worker[task]) error {
			for next, ok := w.Next(); ok; next, ok = w.Next() {
				if next.method != last {
					_ = w.Train(func() error { time.Sleep(time.Hour); return nil })
				} else if next.round == 2 {
					finished.Store(int64(time.Since(start)))
				}
				w.Done(0, 0)
			}
			return nil
		})
		// The first method's two trainings follow each other, since one slot allows it one process.
		if got := time.Duration(finished.Load()); err != nil || got != 5*time.Second || time.Since(start) < 2*time.Hour {
			t.Errorf("the last method's second round came after %v, and the end after %v: %v", got, time.Since(start), err)
		}
	})
}

func TestAFailureDropsOnlyItsOwnMethodsTasks(t *testing.T) {
	var done []task
	err := run(t.Context(), []Method[task]{rounds(0, 0, []int{2, 2}), rounds(1, 0, []int{2})}, Options{Slots: 1}, func(_ context.Context, w *Worker[task]) error {
		for next, ok := w.Next(); ok; next, ok = w.Next() {
			if done = append(done, next); next.method == 0 {
				w.Fail(func(task) bool { return true })
			}
		}
		return nil
	})
	if err != nil || len(done) != 3 {
		t.Errorf("did %v: %v", done, err)
	}
}

func TestAnErrorEndsTheOtherWorkers(t *testing.T) {
	full := errors.New("the disk is full")
	err := run(t.Context(), []Method[task]{rounds(0, 1, []int{1}), rounds(1, 1, []int{1})}, Options{Slots: 2}, func(ctx context.Context, w *Worker[task]) error {
		if next, _ := w.Next(); next.method == 1 {
			return full
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func TestAFamilyTrainsNoMoreAtOnceThanOneMethodWould(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		train := func(_ context.Context, w *Worker[task]) error {
			w.Next()
			defer w.Done(0, 0)
			return w.Train(func() error { time.Sleep(time.Hour); return nil })
		}
		err := Serve(t.Context(), Options{Slots: 2, Patience: time.Second}, train, func(_ context.Context, do func(...Method[task]) error) error {
			var group errgroup.Group
			for seed := range 6 {
				m := rounds(seed, 0, []int{1})
				m.Family = "network"
				group.Go(func() error { return do(m) })
			}
			return group.Wait()
		})
		if err != nil || time.Since(start) != 3*time.Hour {
			t.Errorf("six trainings in two slots took %v: %v", time.Since(start), err)
		}
	})
}
