package harness

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/plugins/params"
)

// Pending lists the tasks that lack a run, as the folder is now, for those who have the work done elsewhere.
// Only the first call counts a run that failed as pending. It leaves to [OpenStudy.Work] what needs no process.
func (o *OpenStudy) Pending(ctx context.Context) (pending []Task, err error) {
	o.folder.Reread()
	for i, c := range o.columns {
		if err := o.examine(ctx, c, Shard{}); err != nil {
			return nil, err
		} else if c.loaded != nil {
			c.loaded = nil
			debug.FreeOSMemory() // before the next dataset takes its own
		}
		settings, tasks := o.share(i, Shard{})
		for j, s := range settings {
			if s.plugin.failed == nil && slices.Contains(o.summaries(ctx, c, s), nil) {
				pending = append(pending, tasks[j])
			}
		}
	}
	o.retried = true
	return pending, ctx.Err()
}

// summaries has that of each seed that a setting needs, or nil where the run is unfinished.
func (o *OpenStudy) summaries(ctx context.Context, c *column, s *setting) (summaries []*studyfolder.Summary) {
	for _, seed := range o.study.Seeds {
		if summaries = append(summaries, o.finished(ctx, o.runOf(c, s, seed), s)); summaries[0] == nil || !summaries[0].NeedsMoreSeeds() {
			break
		}
	}
	return summaries
}

// HasFailures reports whether a plugin failed in any of the share's runs, once they are done.
func (o *OpenStudy) HasFailures(ctx context.Context, shard Shard) bool {
	for i, c := range o.columns {
		settings, _ := o.share(i, shard)
		for _, s := range settings {
			if slices.ContainsFunc(o.summaries(ctx, c, s), func(s *studyfolder.Summary) bool { return s != nil && s.Failed }) {
				return true
			}
		}
	}
	return false
}

// Handover gives the study for shards on other machines: with whole paths, and with the plugins as they are now. It may hold secrets.
// Those shards must also hide the paths that it returns. They work under this study's lock.
func (o *OpenStudy) Handover() (s Study, hidden []string) {
	s = o.study
	s.Datasets, s.Controls, s.Scores, s.Settings.Methods = nil, nil, nil, nil
	s.Fixed = &fixedInputs{Environment: o.environment, Plugins: map[string]pluginRecord{}}
	for _, c := range o.columns {
		s.Datasets = append(s.Datasets, StudyDataset{c.name, c.settings})
	}
	for _, e := range o.entries {
		spec := params.Spec{Name: e.request.Spec.Name, Given: map[string]string{plugin.LabelParam: e.label}}
		maps.Copy(spec.Given, e.request.Spec.Given)
		s.Settings.Methods = append(s.Settings.Methods, spec)
	}
	for key, p := range o.plugins {
		if p.failed == nil {
			s.Fixed.Plugins[key] = p.record
		}
	}
	return s, o.hidden()
}
