package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Prepare reads the data, checks every setting and plans the jobs. It writes nothing, so bad usage leaves no trace.
func Prepare(ctx context.Context, settings Settings, options Options) (_ *Run, err error) {
	r := &Run{settings: settings, options: options, Data: options.Data, thresholds: map[methodSet]metrics.Thresholds{}}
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
