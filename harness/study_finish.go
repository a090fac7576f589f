package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards"
)

// Finish makes the runs of the sweeps, stores what the study now consists of, and ranks it. It follows [OpenStudy.Work] on the whole study.
func (o *OpenStudy) Finish(ctx context.Context) (*StudyResult, error) {
	if o.options.Shared || slices.ContainsFunc(o.columns, func(c *column) bool { return c.record == nil }) {
		return nil, errors.New("a share of a study cannot be finished")
	}
	f := o.folder
	f.Datasets, f.Command = nil, o.command()
	for _, c := range o.columns {
		d, err := o.cellsOn(ctx, c)
		if err != nil {
			return nil, err
		}
		f.Datasets = append(f.Datasets, d)
	}
	result, err := o.judge(ctx)
	if err != nil {
		return nil, err
	}
	if result.Board, err = f.Board(ctx); err != nil {
		return nil, err
	}
	return result, f.WriteManifest()
}

func (o *OpenStudy) cellsOn(ctx context.Context, c *column) (studyfolder.Dataset, error) {
	d := studyfolder.Dataset{Name: c.name}
	var controls, unusedControls []studyfolder.Cell
	for _, e := range o.entries {
		for i, seed := range o.study.Seeds {
			cell, err := o.cellOf(ctx, c, e, seed)
			if err != nil {
				return d, err
			}
			summary, err := o.folder.Summary(ctx, cell.Run)
			switch {
			case err != nil:
				return d, err
			case !e.automatic:
				d.Cells = append(d.Cells, cell)
			case summary.Status() != scorecards.NotApplicable:
				controls = append(controls, cell)
			default:
				unusedControls = append(unusedControls, cell)
			}
			if i == 0 && !summary.NeedsMoreSeeds() {
				break
			}
		}
	}
	// A dataset needs some run, to say what it is and why nothing applies.
	if d.Cells = slices.Concat(d.Cells, c.imported, controls); d.Cells == nil {
		d.Cells = unusedControls
	}
	if d.Cells == nil {
		return d, fmt.Errorf("dataset %s has neither a method nor scores", c.name)
	}
	return d, nil
}

func (o *OpenStudy) cellOf(ctx context.Context, c *column, e *entry, seed uint64) (studyfolder.Cell, error) {
	cell := studyfolder.Cell{Method: e.label, Seed: seed}
	if len(e.settings) == 1 {
		cell.Run = o.runOf(c, e.settings[0], seed)
		return cell, nil
	}
	for _, s := range e.settings {
		run := o.runOf(c, s, o.study.Seeds[0])
		if first, err := o.folder.Summary(ctx, run); err != nil {
			return cell, err
		} else if first.NeedsMoreSeeds() {
			run = o.runOf(c, s, seed)
		}
		cell.Sweep = append(cell.Sweep, studyfolder.Setting{Values: s.swept, Run: run})
	}
	choice, err := o.folder.Choose(ctx, cell.Sweep)
	if err != nil {
		return cell, err
	} else if choice.Folds == nil {
		cell.Run = choice.Instead
		return cell, nil
	}
	cell.Chosen, cell.Run = choice.Values(), studyfolder.RunName(e.settings[0].plugin.name()+" sweep", studyfolder.Key(choice.Key(), seed))
	return cell, o.derive(ctx, cell.Run, func() (*studyfolder.Derived, error) { return o.folder.Derive(choice, seed) })
}

// derive makes a run that needs no plugin, unless the folder has it.
func (o *OpenStudy) derive(ctx context.Context, run string, describe func() (*studyfolder.Derived, error)) error {
	if _, err := o.folder.Summary(ctx, run); err == nil {
		return nil
	}
	derived, err := describe()
	if err != nil {
		return err
	}
	o.made.Store(run, true)
	return o.folder.Store(ctx, run, derived, o.options.Version)
}

// judge lists the failures, and refuses a study in which nothing that was asked for applies.
func (o *OpenStudy) judge(ctx context.Context) (*StudyResult, error) {
	result, applies := &StudyResult{}, false
	for _, run := range o.folder.Runs() {
		if _, made := o.made.Load(run); made {
			result.Made++
		} else {
			result.Reused++
		}
	}
	var reasons []string
	note := func(list *[]string, is bool, text string) {
		if is && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	for _, d := range o.folder.Datasets {
		for _, cell := range d.Cells {
			asked := !slices.ContainsFunc(o.entries, func(e *entry) bool { return e.automatic && e.label == cell.Method })
			for _, setting := range append([]studyfolder.Setting{{Run: cell.Run}}, cell.Sweep...) {
				s, err := o.folder.Summary(ctx, setting.Run)
				if err != nil {
					return nil, err
				}
				applies = applies || asked && s.Status() != scorecards.NotApplicable
				note(&result.Failed, s.Failed, cell.Method)
				note(&result.FailedAudit, s.Audit.Status == scorecards.AuditFailed, cell.Method)
				for _, r := range s.Sample.Results {
					note(&reasons, asked && r.Reason != "", cell.Method+" on "+d.Name+": "+r.Reason)
				}
			}
		}
	}
	if !applies {
		return nil, errors.New("nothing that was asked for applies to any dataset:\n  " + strings.Join(reasons, "\n  "))
	}
	return result, nil
}

// command is the words after "keybench" that repeat the study.
func (o *OpenStudy) command() []string {
	words := []string{"study"}
	if o.study.Title != "" {
		words = append(words, "--title", o.study.Title)
	}
	for _, c := range o.columns {
		words = append(words, c.words()...)
	}
	shared := o.study.Settings
	shared.Seed = 0
	words = append(words, shared.without(Flag.OfDataset).command()[1:]...)
	for _, scores := range o.study.Scores {
		words = append(words, scores.words()...)
	}
	for _, seed := range o.study.Seeds {
		words = append(words, "--seed", strconv.FormatUint(seed, 10))
	}
	return words
}
