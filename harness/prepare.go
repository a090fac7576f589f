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
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Prepare reads the data, checks every setting and plans the jobs. It writes nothing, so bad usage leaves no trace.
// The caller closes the run.
func Prepare(ctx context.Context, settings Settings, options Options) (_ *Run, err error) {
	r := &Run{settings: settings, options: options, Data: options.Data, attempts: options.Attempts}
	r.options.Data, r.options.Attempts, r.options.Jobs = nil, nil, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	if settings.Debug {
		r.settings.Timeout, r.settings.TrainTimeout, r.options.Jobs = 0, 0, 1
	}
	chosen, err := protocols.Choose(settings.Protocols)
	if err != nil {
		return nil, err
	}
	requests, err := r.checkSettings()
	if err != nil {
		return nil, err
	}
	chosen = r.withoutLaterProtocols(chosen)
	defer func() {
		if err != nil {
			r.Close()
		}
	}()

	// The methods start up while the data is read.
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.loadAndPlan(groupCtx, chosen) })
	r.methods = make([]*method, len(requests))
	for i, request := range requests {
		group.Go(func() (err error) {
			r.methods[i], err = r.openMethod(groupCtx, i, request)
			return inMethod(settings.Methods[i], err)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// One at a time, since setting up may load a large model.
	for i, m := range r.methods {
		if err := r.fitToData(ctx, m); err != nil {
			return nil, inMethod(settings.Methods[i], err)
		}
	}
	if err := r.checkMethods(); err != nil {
		return nil, err
	}
	return r, r.findModels()
}

// withoutLaterProtocols lets "all" mean what it did when the run that is being joined began.
func (r *Run) withoutLaterProtocols(chosen []protocols.Choice) []protocols.Choice {
	if r.earlier == nil || len(r.settings.Protocols) == 0 {
		return chosen
	}
	return slices.DeleteFunc(chosen, func(c protocols.Choice) bool {
		return !slices.ContainsFunc(r.settings.Protocols, func(named params.Spec) bool { return named.Name == c.Name }) &&
			!slices.ContainsFunc(r.earlier.Outline().Protocols, func(p protocols.Identity) bool { return p.Name == c.Name })
	})
}

func inMethod(spec params.Spec, err error) error {
	if err == nil {
		return nil
	} else if settings, _ := expandSweep(spec); len(settings) != 1 {
		return fmt.Errorf("method %s: %w; for a sweep over values, use keybench study", spec.Name, err)
	}
	return fmt.Errorf("method %s: %w", spec.Name, err)
}

// checkSettings also finds the methods.
func (r *Run) checkSettings() (requests []plugin.Request, err error) {
	if err := r.settings.Attempts.Check(); err != nil {
		return nil, err
	}
	if len(r.settings.Methods) == 0 {
		return nil, errors.New("there is no method to run")
	}
	if err := r.readEarlier(); err != nil {
		return nil, err
	}
	requests = make([]plugin.Request, len(r.settings.Methods))
	for i, spec := range r.settings.Methods {
		if requests[i], err = r.options.Catalog.Request(Method, spec); err != nil {
			return nil, err
		}
	}
	if !r.options.Join && r.options.Out != "" {
		if err := runfolder.CheckUnused(r.options.Out); err != nil {
			return nil, err
		}
	}
	if r.settings.Sandbox {
		if err := launch.CheckSandbox(); err != nil {
			return nil, err
		}
	}
	return requests, nil
}

func (r *Run) loadAndPlan(ctx context.Context, chosen []protocols.Choice) (err error) {
	if r.options.cell != nil {
		r.plan = r.options.cell.plan
		return nil
	}
	if r.Data == nil {
		if r.Data, err = r.load(ctx); err != nil {
			return err
		}
	}
	if r.attempts == nil {
		if r.attempts, err = r.Data.Cut(r.settings); err != nil {
			return err
		}
	}
	r.plan, err = protocols.NewPlan(r.attempts, chosen)
	return r.settings.inData(err)
}

func sameLabel(label string, spec params.Spec) error {
	return fmt.Errorf("two methods are called %q: tell them apart with a label, as in --method %s,%s=LABEL", label, spec.Name, plugin.LabelParam)
}

func (r *Run) checkMethods() error {
	var labels, reasons []string
	applies := false
	for i, m := range r.methods {
		if slices.Contains(labels, m.outline.Label) {
			return sameLabel(m.outline.Label, r.settings.Methods[i])
		}
		labels = append(labels, m.outline.Label)
		for _, planned := range r.plan.Results {
			status, reason := m.outline.StatusOf(planned)
			applies = applies || status != scorecards.NotApplicable
			who := planned.Protocol
			if planned.NotApplicable == "" {
				who = m.outline.Label + " on " + who
			}
			if reason = who + ": " + reason; !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	if !applies && r.options.cell == nil {
		return errors.New("nothing that was asked for applies to this data:\n  " + strings.Join(reasons, "\n  "))
	}
	return nil
}
