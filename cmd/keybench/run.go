package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

const maxJobs = 4096

type runFlags struct {
	pluginFlags
	out, shard string
	on         string
	format     *string
	jobs       int
	resume     bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run methods on a dataset and print the scorecard",
		Example: `  keybench run
  keybench run --data typing.csv --method ./mine.py --method oc-svm,nu=0.1 --out runs/first
  keybench run --resume --out runs/first`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd.Context(), &f) },
	}
	f.addDataTo(cmd)
	flags, s := cmd.Flags(), &f.settings
	flags.Var(manySpecs(&s.Methods), "method", "a method, as `NAME|PATH[,key=value...]`; repeatable (default: "+strings.Join(defaultMethods, ", ")+")")
	flags.Var(manySpecs(&s.Protocols), "protocol", "a protocol or all, as `NAME[,key=value...]`; repeatable (default: "+strings.Join(protocols.Defaults, ", ")+")")
	flags.Uint64Var(&s.Seed, "seed", 0, "seeds the methods and the intervals, but not generated data")
	flags.BoolVar(&s.NoAudit, "no-audit", false, "do not audit external methods; their results are marked")
	flags.StringVar(&f.out, "out", "", "the run's `DIR` (default: a new one under "+runfolder.DefaultParent+"/)")
	flags.IntVar(&f.jobs, "jobs", 0, "how many plugin processes work at once (default: one for each core)")
	flags.BoolVar(&f.resume, "resume", false, "finish the run in --out, and retry what failed")
	flags.StringVar(&f.shard, "shard", "", "do only share `I/N` of the jobs; --resume then writes the scorecard")
	f.on = "local"
	flags.Var(choice{&f.on, []string{"local", "slurm"}}, "on", "`WHERE` the jobs run: local, or slurm as the config's slurm section says")
	complete(cmd, "on", []string{"local", "slurm"})
	f.format = formatFlag(cmd, document.Formats...)
	annotate(cmd, config.ForSeveral, "keybench study takes several", "data", "seed")
	var methods, protocolNames []string
	for _, method := range builtinMethods() {
		methods = append(methods, method.Name)
	}
	for _, protocol := range protocols.All() {
		protocolNames = append(protocolNames, protocol.Name)
	}
	complete(cmd, "method", methods)
	complete(cmd, "protocol", append(protocolNames, "all"))
	return cmd
}

func (a *app) run(ctx context.Context, f *runFlags) error {
	var shard harness.Shard
	if f.shard != "" {
		var err error
		if shard, err = harness.ParseShard(f.shard); err != nil {
			return err
		}
	}
	cluster, err := a.cluster(f)
	if err != nil {
		return err
	}
	progress := newProgress(a.stderr)
	defer progress.clear()
	run, err := a.prepare(ctx, f, progress)
	if err != nil {
		return err
	}
	defer run.EndSpares()
	a.warnOfDrops(run.Data)
	if err = run.Open(); err == nil {
		err = run.Retry(shard)
	}
	if err == nil && cluster != nil {
		run.EndSpares()
		err = a.workOnSlurm(ctx, run, *cluster, f.jobs, progress)
	} else if err == nil {
		err = run.Work(ctx, shard)
	}
	progress.clear()
	if err == nil && f.shard != "" {
		return a.reportShard(run, shard)
	}
	var card *scorecards.Scorecard
	if err == nil {
		card, err = run.Finish(ctx)
	}
	if err != nil {
		return unfinished(ctx, run, cluster != nil, err)
	}
	costs, err := run.Folder.SchemeCosts(card)
	if err != nil {
		return err
	}
	if err := render.Scorecard(card, costs...).Write(a.stdout, *f.format); err != nil {
		return err
	}
	if f.out == "" {
		a.say("the run is in %s", run.Folder.Dir)
	}
	return verdict(card)
}

func (a *app) prepare(ctx context.Context, f *runFlags, progress *progress) (*harness.Run, error) {
	join := f.resume || f.shard != ""
	switch {
	case join && f.out == "":
		return nil, errors.New("--resume and --shard need --out, the run's folder")
	case f.jobs < 0 || f.jobs > maxJobs:
		return nil, fmt.Errorf("--jobs is from 1 to %d", maxJobs)
	}
	settings, catalog, err := f.resolve()
	if err != nil {
		return nil, err
	}
	if len(settings.Methods) == 0 {
		for _, name := range defaultMethods {
			settings.Methods = append(settings.Methods, params.Spec{Name: name})
		}
	}
	if f.resume {
		if settings, err = a.resumedSettings(f, settings); err != nil {
			return nil, err
		}
	}
	return harness.Prepare(ctx, settings, harness.Options{
		Catalog: catalog, Out: f.out, Join: join, Jobs: f.jobs, Version: version(), Progress: progress.show,
		OnFailure: func(label string, failure *launch.Failure) {
			progress.clear()
			a.showFailure(label, failure)
		},
	})
}

// showFailure shows a fault once, though every fold and keyboard may meet it.
func (a *app) showFailure(label string, failure *launch.Failure) {
	line := label + " failed: " + failure.Reason
	if slices.Contains(a.shownFailures, line) {
		return
	}
	a.shownFailures = append(a.shownFailures, line)
	a.say("%s", line)
	a.quote(failure.LastWords)
	if output := strings.TrimSpace(failure.LastWords); output != "" && strings.HasPrefix(failure.Reason, "start-up: ") {
		a.startUpAdvice = append(a.startUpAdvice, label+": "+output[strings.LastIndexByte(output, '\n')+1:])
	}
}

func (a *app) warnOfDrops(data *harness.Data) {
	for _, note := range data.Notes {
		if note.Dropped {
			a.say("warning: left out of the data: %s: %s", document.OneLine(note.What), document.Count(note.Count))
		}
	}
}

func (a *app) reportShard(run *harness.Run, shard harness.Shard) error {
	a.say("shard %d/%d is done; after the last one, get the scorecard with: %s", shard.Index, shard.Count, resumeCommand(run))
	failed, err := run.HasFailures(shard)
	if failed {
		return exitWith(exitPluginFailed, "a plugin failed")
	}
	return err
}

// verdict turns a finished run into its exit code.
func verdict(card *scorecards.Scorecard) error {
	if failed := card.MethodsWith(func(r *scorecards.Result) bool { return r.Status == scorecards.Failed }); len(failed) > 0 {
		return exitWith(exitPluginFailed, "some results of %q have no figures, because the plugin failed", failed)
	}
	if failed := card.MethodsWith(func(r *scorecards.Result) bool { return r.Audit == scorecards.AuditFailed }); len(failed) > 0 {
		return exitWith(exitCheckFailed, "%q failed the audit", failed)
	}
	return nil
}
