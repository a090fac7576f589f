package studyfolder

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Check returns what is wrong with a study whose runs are sound each by itself. It reads all scores anew, and the board then rests on those.
func (f *Folder) Check(ctx context.Context) (problems []error) {
	for _, run := range f.Runs() {
		summary, err := f.summarize(ctx, run)
		if err != nil {
			return []error{err}
		}
		if kept, _ := f.recallSummary(run); kept != nil && Key(kept) != Key(summary) {
			problems = append(problems, &runfolder.DamageError{Path: f.cachePath(Key(run)), Cause: "it does not follow from " + run + "; delete it"})
		}
		f.summaries.Store(run, summary)
	}
	note := func(err error, format string, args ...any) {
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %s: %w", filepath.Join(f.Dir, ManifestFile), fmt.Sprintf(format, args...), err))
		}
	}
	if f.edited {
		problems = append(problems, &runfolder.DamageError{Path: filepath.Join(f.Dir, ManifestFile), Cause: "it has been edited; the study's command writes it anew"})
	}
	plugins, entrants := map[string]string{}, f.entrants(ctx)
	for _, d := range f.Datasets {
		note(f.checkData(d), "dataset %s", d.Name)
		byMethod := map[string][]Cell{}
		for _, cell := range d.Cells {
			byMethod[cell.Method] = append(byMethod[cell.Method], cell)
			note(f.checkSweep(ctx, cell), "%s on %s, seed %d", cell.Method, d.Name, cell.Seed)
		}
		for _, method := range slices.Sorted(maps.Keys(byMethod)) {
			note(f.checkCells(ctx, byMethod[method], plugins), "%s on %s", method, d.Name)
		}
		for _, method := range entrants {
			if byMethod[method] == nil {
				note(errors.New("it has no run, not even one that says why it does not apply"), "%s on %s", method, d.Name)
			}
		}
	}
	return problems
}

// entrants lists the methods that run on every dataset, which controls and files of scores do not.
func (f *Folder) entrants(ctx context.Context) (labels []string) {
	for _, d := range f.Datasets {
		for _, cell := range d.Cells {
			s, err := f.Summary(ctx, cell.Run)
			if err == nil && !s.Sample.Method.Control && !s.Sample.Method.SelfReported && !slices.Contains(labels, cell.Method) {
				labels = append(labels, cell.Method)
			}
		}
	}
	return labels
}

// checkData makes sure that all of a dataset's runs have the same trials.
func (f *Folder) checkData(d Dataset) error {
	first := ""
	for _, run := range (&Manifest{Datasets: []Dataset{d}}).Runs() {
		folder, err := runfolder.Open(f.Path(run))
		if err != nil {
			return err
		}
		o := folder.Outline()
		if !slices.ContainsFunc(o.Protocols, func(p protocols.Identity) bool { return Key(p) == Key(f.Protocol) }) {
			return fmt.Errorf("%s is not of the study's protocol", run)
		}
		if key := Key(o.Dataset.Fingerprint, o.CustomSettings, o.Subjects); first == "" {
			first = key
		} else if key != first {
			return fmt.Errorf("%s is of other data, or another cut, than the others", run)
		}
	}
	return nil
}

// checkCells makes sure that a method has all its seeds, and is the same everywhere. plugins has what each label has stood for so far.
func (f *Folder) checkCells(ctx context.Context, cells []Cell, plugins map[string]string) error {
	var seeds []uint64
	want := f.Seeds
	for i, cell := range cells {
		s, err := f.Summary(ctx, cell.Run)
		if err != nil {
			return err
		}
		if seeds = append(seeds, s.Sample.Seed); i == 0 && !s.NeedsMoreSeeds() {
			want = want[:min(1, len(want))]
		}
		if s.Sample.Method.SelfReported || s.Status() != scorecards.OK {
			continue
		}
		if key := Key(s.Sample.Method.Plugin); plugins[cell.Method] == "" {
			plugins[cell.Method] = key
		} else if plugins[cell.Method] != key {
			return fmt.Errorf("%s has another plugin or other parameters than the method's other runs", cell.Run)
		}
	}
	if !slices.Equal(seeds, want) {
		return fmt.Errorf("its runs have the seeds %v, where the study calls for %v", seeds, want)
	}
	return nil
}

// checkSweep chooses again, and compares the cell's scores with those of the chosen settings.
func (f *Folder) checkSweep(ctx context.Context, cell Cell) error {
	if len(cell.Sweep) == 0 && len(cell.Chosen) > 0 {
		return errors.New("it has chosen values, and no sweep")
	} else if len(cell.Sweep) == 0 {
		return nil
	}
	choice, err := f.Choose(ctx, cell.Sweep)
	switch {
	case err != nil:
		return err
	case !slices.Equal(choice.Values(), cell.Chosen):
		return fmt.Errorf("the folds are said to use %q, but the settings' scores give %q", cell.Chosen, choice.Values())
	case choice.Folds == nil && cell.Run != choice.Instead:
		return fmt.Errorf("its run should be %s", choice.Instead)
	case choice.Folds == nil:
		return nil
	}
	want, err := f.Derive(choice, cell.Seed)
	if err != nil {
		return err
	}
	got, err := runfolder.Open(f.Path(cell.Run))
	if err != nil {
		return err
	}
	if audit, err := got.Audit(0); err != nil || audit != want.Audit || Key(got.Outline()) != Key(want.Outline) {
		return errors.Join(fmt.Errorf("%s does not have the method, results or audit of the chosen settings", cell.Run), err)
	}
	for set := range want.Outline.Trials {
		wanted, wantErr := want.Outcome(set)
		stored, err := got.Outcome(0, set)
		if err = errors.Join(wantErr, err); err != nil || !sameOutcome(wanted, stored) {
			return errors.Join(fmt.Errorf("%s does not have the scores of the chosen settings", cell.Run), err)
		}
	}
	return nil
}

func sameOutcome(a, b *scorecards.Outcome) bool {
	if a.Failure != "" || b.Failure != "" {
		return a.Failure == b.Failure
	}
	same := func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }
	return a.Deterministic == b.Deterministic && slices.Equal(a.Scored.Streams, b.Scored.Streams) &&
		slices.Equal(a.Scored.Unenrolled, b.Scored.Unenrolled) && slices.EqualFunc(a.Scored.Scores, b.Scored.Scores, same)
}
