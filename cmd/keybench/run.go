package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/cmd/keybench/internal/slurm"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// defaultMethods run when the user names none.
var defaultMethods = []string{"random-forest", "oc-svm", "median-vector", "distance-vector"}

func defaultMethodSpecs() (specs []params.Spec) {
	for _, name := range defaultMethods {
		specs = append(specs, params.Spec{Name: name})
	}
	return specs
}

func checkJobs(jobs int) error {
	const most = 4096
	if jobs < 0 || jobs > most {
		return fmt.Errorf("--jobs is from 1 to %d", most)
	}
	return nil
}

type runFlags struct {
	pluginFlags
	out, shard string
	on         string
	output     outputFlags
	jobs       int
	resume     bool
	verbose    bool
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
	f.add(cmd, harness.RunsOnce)
	flags := cmd.Flags()
	flags.Lookup("method").Usage += " (default: " + strings.Join(defaultMethods, ", ") + ")"
	flags.StringVar(&f.out, "out", "", "the run's `DIR` (default: a new one under "+runfolder.DefaultParent+"/)")
	flags.BoolVar(&f.resume, "resume", false, "finish the run in --out, and retry what failed")
	f.addWhere(cmd, "do only share `I/N` of the jobs; --resume then writes the scorecard")
	f.output.add(cmd, metricColumns)
	annotate(cmd, config.ForSeveral, "keybench study takes several", "data", "seed")
	return cmd
}

// addWhere adds the flags that say where the work is done, and completes those that say what it is.
func (f *runFlags) addWhere(cmd *cobra.Command, shardHelp string) {
	flags := cmd.Flags()
	flags.IntVar(&f.jobs, "jobs", 0, "how many plugin processes work at once (default: one for each core)")
	flags.BoolVar(&f.verbose, "verbose", false, "show what methods print, which may be typed text, and how long they train")
	flags.StringVar(&f.shard, "shard", "", shardHelp)
	f.on = "local"
	flags.Var(choice{&f.on, []string{"local", "slurm"}}, "on", "`WHERE` the jobs run: local, or slurm as the config's slurm section says")
	complete(cmd, "on", []string{"local", "slurm"})
	var methods, protocolNames []string
	for _, method := range plugins.Methods() {
		methods = append(methods, method.Name)
	}
	for _, protocol := range protocols.All() {
		protocolNames = append(protocolNames, protocol.Name)
	}
	complete(cmd, "method", methods)
	complete(cmd, "protocol", append(protocolNames, "all"))
}

func (f *runFlags) parseShard() (harness.Shard, error) {
	if f.shard == "" {
		return harness.Shard{}, nil
	}
	return harness.ParseShard(f.shard)
}

func (a *app) run(ctx context.Context, f *runFlags) error {
	shard, err := f.parseShard()
	if err != nil {
		return err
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
	defer run.Close()
	for _, path := range run.Edited {
		a.say("warning: the files of %s have changed; the run goes on with them as they were when it began", path)
	}
	a.warnOfDrops(run.Data)
	if err = run.Open(); err == nil {
		err = run.Retry(shard)
	}
	if err == nil && cluster != nil {
		err = a.onSlurm(*cluster, f.jobs, progress, func(options slurm.Options) error { return slurm.Run(ctx, run, options) })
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
	if err := a.printScorecard(run.Folder, card, f.output, true); err != nil {
		return err
	}
	if f.out == "" {
		a.say("the run is in %s", run.Folder.Dir)
	}
	return verdict(card)
}

func (a *app) prepare(ctx context.Context, f *runFlags, progress *progress) (*harness.Run, error) {
	join := f.resume || f.shard != ""
	if join && f.out == "" {
		return nil, errors.New("--resume and --shard need --out, the run's folder")
	}
	settings, catalog, err := f.resolve()
	if err = cmp.Or(err, checkJobs(f.jobs), f.output.checkMetrics()); err != nil {
		return nil, err
	}
	if len(settings.Methods) == 0 {
		settings.Methods = defaultMethodSpecs()
	}
	if f.resume {
		if settings, err = f.resumedSettings(settings); err != nil {
			return nil, err
		}
	}
	a.warnOfUnsetVariables(settings)
	return harness.Prepare(ctx, settings, progress.follow(harness.Options{
		Catalog: catalog, Out: f.out, Join: join, Jobs: f.jobs, Version: version(), Progress: progress.show,
		OnFailure: func(label string, failure *launch.Failure) {
			progress.clear()
			a.showFailure(label, failure)
		},
	}, f.verbose || settings.Debug))
}

func (a *app) warnOfUnsetVariables(settings harness.Settings) {
	for _, name := range settings.Env {
		if _, isSet := os.LookupEnv(name); !isSet && !strings.ContainsAny(name, "=*") {
			a.say("warning: plugins do not get %s, since it is not set: set it, or write --env %[1]s=VALUE", name)
		}
	}
}

// showFailure shows a fault once, though every fold and keyboard may meet it.
func (a *app) showFailure(label string, failure *launch.Failure) {
	line := label + " failed: " + failure.Reason
	if slices.Contains(a.shownFailures, line) {
		return
	}
	a.shownFailures = append(a.shownFailures, line)
	a.say("%s", line)
	a.quote(failure.Output)
	if output := strings.TrimSpace(failure.Output); output != "" && strings.HasPrefix(failure.Reason, "start-up: ") {
		a.startUpAdvice = append(a.startUpAdvice, label+": "+output[strings.LastIndexByte(output, '\n')+1:])
	}
}

func (a *app) warnOfDrops(data *harness.Data) {
	for _, note := range data.Notes {
		if note.Warns() {
			a.say("warning: left out of the data: %s: %s", document.OneLine(note.What), document.Count(note.Count))
		}
	}
}

func (a *app) reportShard(run *harness.Run, shard harness.Shard) error {
	a.say("shard %d/%d is done; after the last one, get the scorecard with: %s", shard.Index, shard.Count, resumeCommand(run.Folder))
	failed, err := run.HasFailures(shard)
	if failed {
		return exitWith(exitPluginFailed, "a plugin failed")
	}
	return err
}

// verdict turns a finished run into its exit code.
func verdict(card *scorecards.Scorecard) error {
	return exitCodeOf(card.MethodsWith(func(r *scorecards.Result) bool { return r.Status == scorecards.Failed }),
		card.MethodsWith(func(r *scorecards.Result) bool { return r.Audit == scorecards.AuditFailed }))
}

func exitCodeOf(failed, failedAudit []string) error {
	if len(failed) > 0 {
		return exitWith(exitPluginFailed, "some results of %q have no figures, because the plugin failed", failed)
	} else if len(failedAudit) > 0 {
		return exitWith(exitCheckFailed, "%q failed the audit", failedAudit)
	}
	return nil
}
