// Package harness runs methods on a plan: it finds and starts the plugins, schedules the jobs,
// audits the methods and keeps everything in a run folder. It knows no method or source itself.
//
// A whole run is [Benchmark], or its steps: [Prepare], [Run.Open], [Run.Work] and [Run.Finish].
package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness/launch"
	"github.com/keybench/keybench/harness/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/figures"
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
	// Hidden are more paths that a sandboxed method must not see.
	Hidden []string
	// Version is keybench's own, for the record.
	Version string

	// Progress is told the number of finished and of known tasks. OnFailure is told of a plugin's
	// fault as it happens. Both may be nil, and are called one at a time.
	Progress  func(done, total int)
	OnFailure func(label string, failure *launch.Failure)
}

// Run is a checked and planned benchmark.
type Run struct {
	// Data is nil after Finish.
	Data *Data
	// Folder is set by Open.
	Folder *runfolder.Folder

	settings Settings
	options  Options
	attempts *datasets.Attempts
	plan     *protocols.Plan
	entrants []*entrant
	// finished counts the tasks that this process has done, for the progress bar.
	finished int

	thresholdsMutex sync.Mutex
	thresholds      map[methodSet]figures.Thresholds
}

// Benchmark does a whole run.
func Benchmark(ctx context.Context, settings Settings, options Options) (*scorecards.Scorecard, error) {
	r, err := Prepare(ctx, settings, options)
	if err != nil {
		return nil, err
	}
	defer r.EndSpares()
	if err := r.Open(); err != nil {
		return nil, err
	}
	if err := r.Work(ctx, Shard{}); err != nil {
		return nil, err
	}
	return r.Finish(ctx)
}

// Prepare reads the data, checks every setting and plans the jobs. It writes nothing, so bad usage leaves no trace.
func Prepare(ctx context.Context, settings Settings, options Options) (_ *Run, err error) {
	r := &Run{settings: settings, options: options, Data: options.Data, thresholds: map[methodSet]figures.Thresholds{}}
	r.options.Data, r.options.Jobs = nil, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	chosen, err := protocols.Choose(settings.Protocols)
	if err != nil {
		return nil, err
	}
	if err := r.checkSettings(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.EndSpares()
		}
	}()

	// The methods start up while the data is read.
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.loadAndPlan(groupCtx, chosen) })
	for i, e := range r.entrants {
		group.Go(func() error {
			err := e.interview(groupCtx, r.interviewOptions(e))
			if err == nil && i == 0 {
				r.startSpares(groupCtx, e)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// One at a time, since setting up may load a large model.
	for _, e := range r.entrants {
		if err := e.meet(ctx, r.Data, r.attempts, settings.Seed); err != nil {
			return nil, err
		}
		if e.endInterview(); e.startFailure != nil {
			e.StartFailure = WithoutTypedText(r.attempts, e.startFailure.Reason)
		}
	}
	return r, r.checkEntrants()
}

func (r *Run) checkSettings() error {
	if err := r.settings.Attempts.Check(); err != nil {
		return err
	}
	if len(r.settings.Methods) == 0 {
		return errors.New("there is no method to run")
	}
	for _, spec := range r.settings.Methods {
		e, err := newEntrant(r.options.Catalog, spec, r.settings)
		if err != nil {
			return err
		}
		r.entrants = append(r.entrants, e)
	}
	if !r.options.Join && r.options.Out != "" {
		if err := runfolder.CheckUnused(r.options.Out); err != nil {
			return err
		}
	}
	if r.settings.Sandbox {
		return launch.CheckSandbox()
	}
	return nil
}

func (r *Run) launchOptions() launch.Options {
	return r.settings.LaunchOptions(append([]string{r.settings.Data, r.options.Out, runfolder.DefaultParent}, r.options.Hidden...)...)
}

func (r *Run) loadAndPlan(ctx context.Context, chosen []protocols.Choice) (err error) {
	if r.Data == nil {
		if r.Data, err = Load(ctx, r.options.Catalog, r.settings); err != nil {
			return err
		}
	}
	if r.attempts, err = r.Data.Cut(r.settings); err != nil {
		return err
	}
	r.plan, err = protocols.NewPlan(r.attempts, chosen)
	return r.settings.inData(err)
}

func (r *Run) checkEntrants() error {
	var labels, reasons []string
	applies := false
	for _, e := range r.entrants {
		if slices.Contains(labels, e.Label) {
			return fmt.Errorf("two methods are called %q: tell them apart with a label, as in --method %s,%s=LABEL", e.Label, e.spec.Name, labelParam)
		}
		labels = append(labels, e.Label)
		for _, planned := range r.plan.Results {
			status, reason := e.Excuse(planned)
			applies = applies || status != scorecards.NotApplicable
			who := planned.Protocol
			if planned.NotApplicable == "" {
				who = e.Label + " on " + who
			}
			if reason = who + ": " + reason; !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	if !applies {
		return errors.New("nothing that was asked for applies to this data:\n  " + strings.Join(reasons, "\n  "))
	}
	return nil
}

// Open creates the run folder, or joins it, and stores the trials.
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
	for _, set := range r.plan.Sets {
		if err := r.Folder.WriteSet(set.Name, &set.Set); err != nil {
			return err
		}
	}
	for m, e := range r.entrants {
		if e.startFailure != nil {
			if err := r.logStartFailure(m); err != nil {
				return err
			}
		}
	}
	return r.Folder.WriteProbes(r.plan.Probes)
}

func (r *Run) logStartFailure(method int) error {
	failure := r.entrants[method].startFailure
	r.reportFailure(method, failure)
	path, err := r.Folder.LogPath(method, "start-up")
	if err != nil {
		return err
	}
	return runfolder.WriteFile(path, 0o600, []byte(failure.LastWords))
}

func (r *Run) reportFailure(method int, failure *launch.Failure) {
	if r.options.OnFailure != nil {
		r.options.OnFailure(r.entrants[method].Label, &launch.Failure{
			Reason: WithoutTypedText(r.attempts, failure.Reason), LastWords: WithoutTypedLines(r.attempts, failure.LastWords),
		})
	}
}

// Settings are those that join this run from elsewhere. Unlike the stored ones, they may hold secrets.
func (r *Run) Settings() (Settings, error) {
	settings, err := StoredSettings(r.Folder)
	settings.Env, settings.Source.Given = r.settings.Env, r.settings.Source.Given
	return settings, err
}

func (r *Run) manifest() (*runfolder.Manifest, error) {
	stored := r.settings.withoutSecrets(r.attempts)
	stored.Source.Name = cmp.Or(stored.Source.Name, r.Data.Source.Name)
	m := &runfolder.Manifest{Keybench: r.options.Version, Command: stored.command(), Outline: scorecards.Outline{
		Dataset: r.Data.Describe(r.attempts), Seed: r.settings.Seed, CustomSettings: r.attempts.Custom,
		Protocols: r.plan.Protocols, Results: r.plan.Results, Subjects: r.Data.Subjects, Trials: map[string]int{},
	}}
	// Paths are stored whole, so that a run resumes from any folder.
	stored.Data, stored.Methods = absolute(stored.Data), slices.Clone(stored.Methods)
	if r.Data.Program.External {
		stored.Source.Name = r.Data.Program.Path
	}
	for i, e := range r.entrants {
		m.Outline.Entrants, m.Requests = append(m.Outline.Entrants, e.Entrant), append(m.Requests, e.request)
		if e.External {
			stored.Methods[i].Name = e.program.Path
		}
	}
	for _, set := range r.plan.Sets {
		m.Outline.Trials[set.Name] = set.Len()
	}
	for _, job := range r.plan.Jobs {
		listed := runfolder.Job{Name: job.Name, Background: job.Background.Name}
		for _, set := range job.Enrollment.Sets {
			listed.Sets = append(listed.Sets, set.Name)
		}
		m.Jobs = append(m.Jobs, listed)
	}
	var err error
	m.Settings, err = json.Marshal(stored)
	return m, err
}

// Finish computes and stores the scorecard, once no task is pending. The Run is spent afterwards.
func (r *Run) Finish(ctx context.Context) (*scorecards.Scorecard, error) {
	// The figures of a large run need the memory that the keystrokes took.
	r.Data, r.attempts, r.plan = nil, nil, nil
	card, err := scorecards.Compute(ctx, r.Folder)
	if err != nil {
		return nil, err
	}
	if err := r.Folder.WriteScorecard(card); err != nil {
		return nil, err
	}
	if len(card.Select(func(result *scorecards.Result) bool { return result.Status == scorecards.Failed })) > 0 {
		return card, nil // --resume will want the models
	}
	return card, r.Folder.RemoveModels()
}
