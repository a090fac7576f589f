package harness

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/keybench/keybench/harness/internal/work"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
)

// cell is what a run takes from its study.
type cell struct {
	plan *protocols.Plan
	// failed is the method, if it is known not to start.
	failed *plugin.Plugin
}

// share lists a shard's settings on one dataset, each with its task. A task is one setting on one dataset under all
// seeds, since the first seed decides whether the others are needed.
func (o *OpenStudy) share(dataset int, shard Shard) (settings []*setting, tasks []Task) {
	var all []*setting
	for _, e := range o.entries {
		all = append(all, e.settings...)
	}
	for i, s := range all {
		// Shifted, so that a slow method does not fall to the same shard on every dataset.
		if task := work.Numbered(dataset*len(all) + (i+dataset)%len(all)); shard.Has(task) {
			settings, tasks = append(settings, s), append(tasks, task)
		}
	}
	return settings, tasks
}

// Work does the share's runs that the folder lacks, and tries again those that failed. A plugin's failure is stored, and is no error.
func (o *OpenStudy) Work(ctx context.Context, shard Shard) error {
	// Bad input should show before the long work.
	doubtful := slices.DeleteFunc(slices.Clone(o.columns), func(c *column) bool { return !c.doubtful })
	for _, c := range append(doubtful, slices.DeleteFunc(slices.Clone(o.columns), func(c *column) bool { return c.doubtful })...) {
		settings, _ := o.share(slices.Index(o.columns, c), shard)
		if len(settings) == 0 && shard.Count > 0 {
			continue
		}
		if o.options.OnDataset != nil {
			o.call(func() { o.options.OnDataset(c.name) })
		}
		err := o.identify(ctx, c)
		if err == nil && shard.Count == 0 {
			err = o.importScores(ctx, c)
		}
		if err == nil {
			err = o.workOn(ctx, c, settings)
		}
		if c.unload(); err != nil {
			return err
		}
	}
	o.retried = true
	return nil
}

func (c *column) unload() {
	if c.loaded != nil {
		c.loaded = nil
		debug.FreeOSMemory() // before the next dataset takes its own
	}
}

// trialsInMemory bounds how many trials the runs that finish at once may have together. A larger run finishes alone.
const trialsInMemory = 32 << 20

// columnWork is the work on one dataset, whose runs share the plugin processes.
type columnWork struct {
	*OpenStudy
	column *column
	do     func(...*work.Method) error
	// starting and finishing bound the steps before and after a run's jobs.
	starting, finishing *semaphore.Weighted
	// runs has a function for each, so that two labels for one run make it once.
	runs sync.Map
}

func (o *OpenStudy) workOn(ctx context.Context, c *column, settings []*setting) error {
	progress := func(done, total int) {
		if o.options.Progress != nil {
			o.call(func() { o.options.Progress(done, total) })
		}
	}
	return work.Serve(ctx, Shard{}, o.options.Jobs, progress, func(ctx context.Context, do func(...*work.Method) error) error {
		w := &columnWork{OpenStudy: o, column: c, do: do}
		w.starting, w.finishing = semaphore.NewWeighted(int64(o.options.Jobs)), semaphore.NewWeighted(trialsInMemory)
		group, ctx := errgroup.WithContext(ctx)
		for _, s := range settings {
			group.Go(func() error {
				first, err := w.update(ctx, s, o.study.Seeds[0])
				if err != nil || !first.NeedsMoreSeeds() {
					return err
				}
				for _, seed := range o.study.Seeds[1:] {
					group.Go(func() error {
						_, err := w.update(ctx, s, seed)
						return err
					})
				}
				return nil
			})
		}
		return group.Wait()
	})
}

// finished returns nil for a run that is still to be made, or to be tried again.
func (o *OpenStudy) finished(ctx context.Context, run string, s *setting) *studyfolder.Summary {
	summary, err := o.folder.Summary(ctx, run)
	if err != nil || summary.Retry && !o.retried && s.plugin.failed == nil {
		return nil
	}
	return summary
}

func (w *columnWork) update(ctx context.Context, s *setting, seed uint64) (*studyfolder.Summary, error) {
	run := w.runOf(w.column, s, seed)
	once, _ := w.runs.LoadOrStore(run, sync.OnceValues(func() (*studyfolder.Summary, error) {
		if s.plugin.description.GetMethod().GetMaxProcesses() > 0 {
			s.plugin.alone.Lock()
			defer s.plugin.alone.Unlock()
		}
		if err := w.starting.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		release := sync.OnceFunc(func() { w.starting.Release(1) })
		defer release()
		if summary := w.finished(ctx, run, s); summary != nil {
			return summary, nil
		}
		r, err := w.start(ctx, run, s, seed)
		if release(); err != nil {
			return nil, err
		}
		defer r.Close()
		r.work[0].Family = studyfolder.Key(s.plugin.program)
		return w.complete(ctx, run, r)
	}))
	return once.(func() (*studyfolder.Summary, error))()
}

func (w *columnWork) start(ctx context.Context, run string, s *setting, seed uint64) (*Run, error) {
	loaded, err := w.load(ctx, w.column)
	if err != nil {
		return nil, err
	}
	settings, options := w.column.settings, w.options.Options
	settings.Methods, settings.Seed = []params.Spec{s.spec}, seed
	options.Out, options.Join, options.Hidden, options.Progress = w.folder.Path(run), true, w.hidden(), nil
	options.Data, options.Attempts, options.cell = loaded.Data, loaded.attempts, &cell{loaded.plan, s.plugin.failed}
	options.Catalog = options.Catalog.WithGone(settings.Methods)
	options.OnFailure = func(_ string, failure *launch.Failure) {
		if w.options.OnFailure != nil && s.plugin.failed == nil { // which has been reported
			w.call(func() { w.options.OnFailure(s.entry.label+" on "+w.column.name, failure) })
		}
	}
	if options.Snapshots, err = w.snapshotOf(ctx, s.plugin); err != nil {
		return nil, err
	}
	r, err := Prepare(ctx, settings, options)
	if _, damaged := errors.AsType[*runfolder.DamageError](err); damaged {
		return nil, fmt.Errorf("%w; remove that run's folder, and it is made again", err)
	} else if err != nil {
		return nil, fmt.Errorf("dataset %s: %w", w.column.name, err)
	}
	w.folder.Forget(run)
	if err = errors.Join(w.folder.MarkUnfinished(), r.Open()); err == nil {
		err = r.Retry(Shard{})
	}
	if err != nil {
		r.Close()
	}
	return r, err
}

func (w *columnWork) complete(ctx context.Context, run string, r *Run) (*studyfolder.Summary, error) {
	if err := w.do(r.work...); err != nil {
		return nil, err
	}
	weight := trialsInMemory / w.options.Jobs
	for _, trials := range r.Folder.Outline().Trials {
		weight = min(max(weight, trials), trialsInMemory)
	}
	if err := w.finishing.Acquire(ctx, int64(weight)); err != nil {
		return nil, err
	}
	defer w.finishing.Release(int64(weight))
	if _, err := r.Finish(ctx); err != nil {
		return nil, err
	}
	w.made.Store(run, true)
	return w.folder.Summary(ctx, run)
}
