// Package harness runs methods on a plan: it reads the data, has the plugins do the jobs and
// their audits, and keeps everything in a run folder. It knows no method or source itself.
//
// A whole run is [Benchmark], or its steps: [Prepare], [Run.Open], [Run.Work], [Run.Finish] and [Run.Close].
package harness

import (
	"context"
	"sync"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness/internal/work"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Options say how and where a run is done. None of them changes its scorecard.
type Options struct {
	Catalog Catalog
	// Out is the run folder. Empty means a new one under runfolder.DefaultParent.
	Out string
	// Join lets Out hold the same run already.
	Join bool
	// Jobs is how many plugin processes work at once. 0 is one for each core.
	Jobs int
	// Data, if set, is used in place of reading the settings' data again.
	Data *Data
	// Attempts, if set, are what [Data.Cut] gives for the settings. Several runs can share them.
	Attempts *datasets.Attempts
	// Snapshots are used in place of taking new ones of their plugins. The caller closes them.
	Snapshots []*Snapshot
	// Hidden are more paths that a confined method must not see.
	Hidden []string
	// Version is keybench's own, for the record.
	Version string

	// OnTraining is told that a method starts to train, with the path of its log, and OnPrint of each line that
	// it prints, which may hold typed text. Both may be nil, and are called from any goroutine.
	OnTraining func(label, log string) (end func())
	OnPrint    func(label, line string)

	// Progress is told the number of finished and of known tasks. OnFailure is told of a plugin's
	// fault as it happens. Both may be nil, and are called one at a time.
	Progress  func(done, total int)
	OnFailure func(label string, failure *Failure)

	// cell is set for a run that is part of a study.
	cell *cell
}

// Run is a checked and planned benchmark.
type Run struct {
	// Data is nil after Finish.
	Data *Data
	// Folder is set by Open.
	Folder *Folder
	// Edited are the plugins that have changed since the run began. It goes on with them as they were.
	Edited []string

	settings Settings
	options  Options
	attempts *datasets.Attempts
	plan     *protocols.Plan
	methods  []*method
	// work is each method's, once the folder is open.
	work []*work.Method
	// source is nil if the data was given.
	source *plugin.Plugin
	// earlier is the run that is being joined, if it exists.
	earlier *Folder

	// closing has the processes that end while the run goes on.
	closing sync.WaitGroup
	// mutex guards snapshots, Edited and the calls of Progress and OnFailure.
	mutex     sync.Mutex
	snapshots []*Snapshot
}

// Benchmark does a whole run.
func Benchmark(ctx context.Context, settings Settings, options Options) (*scorecards.Scorecard, error) {
	r, err := Prepare(ctx, settings, options)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if err := r.Open(); err != nil {
		return nil, err
	}
	if err := r.Work(ctx, Shard{}); err != nil {
		return nil, err
	}
	return r.Finish(ctx)
}

func (r *Run) launchOptions() launch.Options {
	options := r.settings.LaunchOptions(append(r.runFolders(), r.settings.Data, r.settings.Subjects, r.settings.TrainData)...)
	options.Terminal = r.settings.Debug
	return options
}

// runFolders are hidden from every plugin.
func (r *Run) runFolders() []string {
	return append([]string{r.options.Out, runfolder.DefaultParent, r.settings.Models}, r.options.Hidden...)
}

// Open creates the run folder, or joins it, and stores the plugins and the trials.
func (r *Run) Open() error {
	manifest, err := r.manifest()
	if err != nil {
		return err
	}
	open := runfolder.Create
	if r.options.Join {
		open = runfolder.Join
	}
	if r.Folder, err = open(r.options.Out, manifest); err != nil {
		return err
	}
	if err := r.storeSnapshots(); err != nil {
		return err
	}
	for _, set := range r.plan.Sets {
		if err := r.Folder.WriteSet(set.Name, &set.Set); err != nil {
			return err
		}
	}
	for i, m := range r.methods {
		if r.work = append(r.work, r.newWork(i)); m.Failure != nil {
			if err := r.logStartFailure(r.work[i]); err != nil {
				return err
			}
		} else if err := copyModels(m, r.work[i].Method); err != nil {
			return err
		}
	}
	return r.Folder.WriteProbes(r.plan.Probes)
}

func (r *Run) logStartFailure(m *work.Method) error {
	m.OnFailure(m.Failure)
	path, err := r.Folder.LogPath(m.Number, "start-up")
	if err != nil {
		return err
	}
	return runfolder.WriteFile(path, 0o600, []byte(m.Failure.Output))
}

// Finish computes and stores the scorecard, once no task is pending. The Run is spent afterwards.
func (r *Run) Finish(ctx context.Context) (*scorecards.Scorecard, error) {
	// The figures of a large run need the memory that the keystrokes took.
	r.Data, r.attempts, r.plan, r.work = nil, nil, nil, nil
	card, err := scorecards.Compute(ctx, r.Folder)
	if err != nil {
		return nil, err
	}
	if err := r.Folder.WriteTimes(); err != nil {
		return nil, err
	}
	return card, r.Folder.WriteScorecard(card)
}
