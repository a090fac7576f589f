package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/slurm"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards/compare"
)

type studyFlags struct {
	runFlags
	title    string
	datasets datasetsFlag
	sources  []params.Spec
	seeds    seedsFlag
	scores   scoresFlag
}

func (a *app) studyCommand() *cobra.Command {
	var f studyFlags
	cmd := &cobra.Command{
		Use:   "study --out DIR",
		Short: "Rank methods over datasets and seeds, and reuse every result that still holds",
		Example: `  keybench study --data cmu.csv --data mobikey --method ./mine.py --method oc-svm --seed 1 --seed 2 --seed 3 --out study
  keybench study --data typing.csv --method 'svm-rbf,C=0.1|1|10' --scores theirs.csv --out study
  keybench study --config study.yaml --out study --format markdown`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.study(cmd.Context(), &f) },
	}
	flags := cmd.Flags()
	flags.Var(&f.datasets, "data", "a file or folder of typing, as `PATH[,name=NAME][,cut=SIZE...][,source=NAME[,key=value...]]`; repeatable")
	flags.Var(manySpecs(&f.sources), "source", "the reader of each --data that names none, or without --data a generator, as `NAME[,key=value...]`; repeatable")
	flags.Var(&f.seeds, "seed", "a seed `N` for the methods that draw random numbers; repeatable (default: 0)")
	flags.Var(&f.scores, "scores", "an entrant's own scores, as `FILE[,as=LABEL][,data=NAME][,distances=true][,models=2]`; repeatable")
	f.add(cmd, harness.RunsMethods)
	flags.Lookup("method").Usage = "a method, as `NAME|PATH[,key=value...]`, where key=0.1|1|10 is a sweep; repeatable (default: " + strings.Join(defaultMethods, ", ") + ")"
	flags.Lookup("protocol").Usage = "a protocol, as `NAME[,key=value...]`; repeatable; the ranking is on " + protocols.Default + ", which is the default, or else on the first"
	flags.StringVar(&f.title, "title", "", "the board's `TITLE`")
	flags.StringVar(&f.out, "out", "", "the study's `DIR`, which is brought up to date")
	f.addWhere(cmd, "do only share `I/N` of the runs; the command without it then prints the board")
	f.output.add(cmd, datasetColumns)
	return cmd
}

const datasetColumns = "datasets"

func (a *app) study(ctx context.Context, f *studyFlags) error {
	study, catalog, err := f.resolveStudy()
	if err != nil {
		return err
	}
	shard, err := f.parseShard()
	if err = cmp.Or(err, checkJobs(f.jobs)); err != nil {
		return err
	}
	f.resume = f.out != "" // a study always goes on where it was
	cluster, err := a.cluster(&f.runFlags)
	if err != nil {
		return err
	}
	a.warnOfUnsetVariables(study.Settings)
	progress := newProgress(a.stderr)
	defer progress.clear()
	open, err := study.Open(ctx, a.studyOptions(f, catalog, progress))
	if err != nil {
		return err
	}
	defer open.Close()
	for _, name := range f.output.columns {
		if !slices.Contains(open.Names(), name) {
			return suggest.Unknown("dataset", name, open.Names())
		}
	}
	if cluster != nil {
		err = a.onSlurm(*cluster, f.jobs, progress, func(options slurm.Options) error { return slurm.Study(ctx, open, options) })
	}
	if err == nil {
		err = open.Work(ctx, shard)
	}
	progress.clear()
	switch {
	case ctx.Err() != nil && !errors.Is(err, slurm.ErrLeft):
		return exitWith(exitInterrupted, "interrupted; what is done is kept, and the same command goes on from there")
	case err != nil:
		return err
	case f.shard == "":
		return a.finishStudy(ctx, open, f)
	}
	a.say("shard %s is done; after the last one, give the command without --shard for the board", f.shard)
	if open.HasFailures(ctx, shard) {
		return exitWith(exitPluginFailed, "a plugin failed")
	}
	return nil
}

func (a *app) studyOptions(f *studyFlags, catalog harness.Catalog, progress *progress) harness.StudyOptions {
	return harness.StudyOptions{
		Options: progress.follow(harness.Options{
			Catalog: catalog, Out: f.out, Jobs: f.jobs, Version: version(), Progress: progress.show,
			OnFailure: func(label string, failure *launch.Failure) {
				progress.clear()
				a.showFailure(label, failure)
			},
		}, f.verbose),
		Shared: f.shard != "",
		Say: func(message string) {
			progress.clear()
			a.say("%s", document.OneLine(message))
		},
	}
}

func (f *studyFlags) resolveStudy() (harness.Study, harness.Catalog, error) {
	settings, catalog, err := f.resolve()
	study := harness.Study{Title: f.title, Settings: settings, Seeds: f.seeds, Scores: f.scores}
	if err != nil {
		return study, nil, err
	}
	if len(settings.Methods)+len(f.scores) == 0 {
		study.Settings.Methods = defaultMethodSpecs()
	}
	for _, method := range plugins.Methods() {
		if method.Control {
			study.Controls = append(study.Controls, params.Spec{Name: method.Name})
		}
	}
	study.Datasets, err = f.datasets.resolve(settings, f.sources)
	for _, d := range study.Datasets {
		err = cmp.Or(err, catalog.CheckUnique(harness.Source, d.Settings.Source.Name))
	}
	return study, catalog, err
}

func (a *app) finishStudy(ctx context.Context, open *harness.OpenStudy, f *studyFlags) error {
	result, err := open.Finish(ctx)
	if err != nil {
		return err
	}
	if err := a.printBoard(result.Board, f.output); err != nil {
		return err
	}
	chosen, _ := protocols.Choose(f.settings.Protocols) // the study has checked them
	var others []string
	for _, protocol := range chosen {
		if len(f.settings.Protocols) > 0 && protocol.Name != result.Board.Protocol {
			others = append(others, protocol.Name)
		}
	}
	if len(others) > 0 {
		a.say("for the board under %s: %s", strings.Join(others, ", "), document.Command("keybench", "show", f.out, "--protocol", others[0]))
	}
	a.say("runs made: %d; reused: %d", result.Made, result.Reused)
	return exitCodeOf(result.Failed, result.FailedAudit)
}

func (a *app) printBoard(board *compare.Board, output outputFlags) error {
	doc, err := standings.Board{Board: board}.Document(output.columns...)
	if err != nil {
		return err
	}
	return doc.Write(a.stdout, *output.format)
}

func (a *app) showStudy(ctx context.Context, dir, protocol string, output outputFlags) error {
	folder, err := studyfolder.Open(dir)
	if err != nil {
		return err
	} else if folder.Outdated {
		defer a.say("warning: this is the board from before an update that has not finished; give the study's command again")
	}
	if protocol != "" {
		if err := folder.RankOn(protocol); err != nil {
			return err
		}
	}
	board, err := folder.Board(ctx)
	if err != nil {
		return err
	}
	return a.printBoard(board, output)
}
