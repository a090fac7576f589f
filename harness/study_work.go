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
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
)

// cell is what a run takes from its study.
type cell struct {
	plan   *protocols.Plan
	plugin *studyPlugin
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

// keystrokesInHand is how many the datasets that are being worked on may have together, for another to be read.
const keystrokesInHand = 10_000_000

// trialsInMemory bounds how many trials the runs that finish at once may have together. A larger run finishes alone.
const trialsInMemory = 32 << 20

// studyWork is the making of a study's runs, which share the plugin processes.
type studyWork struct {
	*OpenStudy
	do func(...*work.Method) error
	// starting and finishing bound the steps before and after a run's jobs.
	starting, finishing *semaphore.Weighted
	// runs has a function for each, so that two labels for one run make it once.
	runs sync.Map
}

// Work does the share's runs that the folder lacks, and tries again those that failed. A plugin's failure is stored, and is no error.
func (o *OpenStudy) Work(ctx context.Context, shard Shard) error {
	progress := func(done, total int) {
		if o.options.Progress != nil {
			o.call(func() { o.options.Progress(done, total) })
		}
	}
	err := work.Serve(ctx, Shard{}, o.options.Jobs, progress, func(ctx context.Context, do func(...*work.Method) error) error {
		w := &studyWork{OpenStudy: o, do: do}
		w.starting, w.finishing = semaphore.NewWeighted(int64(o.options.Jobs)), semaphore.NewWeighted(trialsInMemory)
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return w.startDatasets(ctx, shard, group) })
		return group.Wait()
	})
	o.retried = o.retried || err == nil
	return err
}

// startDatasets does not wait for one dataset's runs before it starts the next one's, unless memory calls for that.
// So neither a long training nor the last job on a dataset leaves the other cores idle.
func (w *studyWork) startDatasets(ctx context.Context, shard Shard, group *errgroup.Group) error {
	// Bad input should show before the long work.
	doubtful := slices.DeleteFunc(slices.Clone(w.columns), func(c *column) bool { return !c.doubtful })
	inHand, ended := 0, make(chan int, len(w.columns))
	for _, c := range append(doubtful, slices.DeleteFunc(slices.Clone(w.columns), func(c *column) bool { return c.doubtful })...) {
		settings, _ := w.share(slices.Index(w.columns, c), shard)
		if len(settings) == 0 && shard.Count > 0 {
			continue
		}
		for inHand > keystrokesInHand {
			inHand -= <-ended
			debug.FreeOSMemory() // before the next dataset takes its own
		}
		if err := w.examine(ctx, c, shard); err != nil {
			return err
		} else if settings = w.unfinished(ctx, c, settings); len(settings) == 0 && c.loaded == nil {
			continue
		}
		loaded, err := w.load(ctx, c)
		if err != nil {
			return err
		}
		keystrokes := loaded.Data.CountKeystrokes()
		inHand += keystrokes
		group.Go(func() error {
			defer func() { c.loaded = nil; ended <- keystrokes }()
			return w.updateAll(ctx, c, settings)
		})
	}
	return nil
}

// examine identifies the data, and takes in its files of scores, which are no shard's.
func (o *OpenStudy) examine(ctx context.Context, c *column, shard Shard) error {
	if err := o.identify(ctx, c); err != nil || shard.Count > 0 {
		return err
	}
	return o.importScores(ctx, c)
}

// unfinished keeps the settings that lack the run of some seed.
func (o *OpenStudy) unfinished(ctx context.Context, c *column, settings []*setting) []*setting {
	lacking := slices.Clone(settings)
	var group errgroup.Group
	group.SetLimit(o.options.Jobs)
	for i, s := range settings {
		group.Go(func() error {
			if !slices.Contains(o.summaries(ctx, c, s), nil) {
				lacking[i] = nil
			}
			return nil
		})
	}
	_ = group.Wait() // none fails
	return slices.DeleteFunc(lacking, func(s *setting) bool { return s == nil })
}

func (w *studyWork) updateAll(ctx context.Context, c *column, settings []*setting) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range settings {
		group.Go(func() error {
			first, err := w.update(ctx, c, s, w.study.Seeds[0])
			if err != nil || !first.NeedsMoreSeeds() {
				return err
			}
			for _, seed := range w.study.Seeds[1:] {
				group.Go(func() error {
					_, err := w.update(ctx, c, s, seed)
					return err
				})
			}
			return nil
		})
	}
	return group.Wait()
}

// finished returns nil for a run that is still to be made, or to be tried again.
func (o *OpenStudy) finished(ctx context.Context, run string, s *setting) *studyfolder.Summary {
	summary, err := o.folder.Summary(ctx, run)
	if err != nil || summary.Retry && !o.retried && s.plugin.failed == nil {
		return nil
	}
	return summary
}

func (w *studyWork) update(ctx context.Context, c *column, s *setting, seed uint64) (*studyfolder.Summary, error) {
	run := w.runOf(c, s, seed)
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
		r, err := w.start(ctx, run, c, s, seed)
		if release(); err != nil {
			return nil, err
		}
		defer r.Close()
		r.work[0].Family = s.entry.label
		return w.complete(ctx, run, r)
	}))
	return once.(func() (*studyfolder.Summary, error))()
}

func (w *studyWork) start(ctx context.Context, run string, c *column, s *setting, seed uint64) (*Run, error) {
	settings, options := c.settings, w.options.Options
	settings.Methods, settings.Seed = []params.Spec{s.spec}, seed
	options.Out, options.Join, options.Hidden, options.Progress = w.folder.Path(run), true, w.hidden(), nil
	options.Data, options.Attempts, options.cell = c.loaded.Data, c.loaded.attempts, &cell{c.loaded.plan, s.plugin}
	options.Catalog = options.Catalog.WithGone(settings.Methods)
	options.OnFailure = func(_ string, failure *launch.Failure) {
		if w.options.OnFailure != nil && s.plugin.failed == nil { // which has been reported
			w.call(func() { w.options.OnFailure(s.entry.label+" on "+c.name, failure) })
		}
	}
	var err error
	if options.Snapshots, err = w.snapshotOf(s.plugin); err != nil {
		return nil, err
	}
	if s.plugin.describer != nil {
		s.plugin.mutex.Lock()
		defer s.plugin.mutex.Unlock()
	}
	r, err := Prepare(ctx, settings, options)
	if _, damaged := errors.AsType[*runfolder.DamageError](err); damaged {
		return nil, fmt.Errorf("%w; remove that run's folder, and it is made again", err)
	} else if err != nil {
		return nil, fmt.Errorf("dataset %s: %w", c.name, err)
	}
	if err = errors.Join(w.folder.MarkUnfinished(), r.Open()); err == nil {
		err = r.Retry(Shard{})
	}
	if err != nil {
		r.Close()
	}
	return r, err
}

func (w *studyWork) complete(ctx context.Context, run string, r *Run) (*studyfolder.Summary, error) {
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
	w.folder.Forget(run)
	return w.folder.Summary(ctx, run)
}
