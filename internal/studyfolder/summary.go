package studyfolder

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// Summary is all that a study needs of a finished run.
type Summary struct {
	Sample compare.Sample `json:"sample"`
	// Folds has each fold's mean EER over the ranked cases.
	Folds [trials.Folds]scorecards.Figure `json:"folds"`
	// Failed and Random are true if they are of any result, under any protocol.
	Failed bool             `json:"failed,omitempty"`
	Random bool             `json:"random,omitempty"`
	Audit  scorecards.Audit `json:"audit"`
	// Retry says that the plugin failed, in a job or in the audit.
	Retry bool `json:"retry,omitempty"`
}

// Status is that on the board.
func (s *Summary) Status() scorecards.Status {
	for _, status := range []scorecards.Status{scorecards.Failed, scorecards.OK} {
		if slices.ContainsFunc(s.Sample.Results, func(r scorecards.Result) bool { return r.Status == status }) {
			return status
		}
	}
	return scorecards.NotApplicable
}

// NeedsMoreSeeds is false where another seed could change nothing on the board.
func (s *Summary) NeedsMoreSeeds() bool { return s.Random && s.Status() != scorecards.Failed }

// storedSummary holds for as long as its run has this stamp.
type storedSummary struct {
	Summary
	Stamp string `json:"stamp"`
}

// Summary reads a run's scores only if any of its files has changed since they were last read. It fails for an unfinished run.
func (f *Folder) Summary(ctx context.Context, run string) (*Summary, error) {
	if known, ok := f.summaries.Load(run); ok {
		return known.(*Summary), nil
	}
	summary, stamp := f.recallSummary(run)
	if summary == nil {
		var err error
		if summary, err = f.summarize(ctx, run); err != nil {
			return nil, err
		}
		if err := f.Remember(Key(run), storedSummary{*summary, stamp}); err != nil {
			return nil, err
		}
	}
	f.summaries.Store(run, summary)
	return summary, nil
}

// Forget is for a run that is about to change.
func (f *Folder) Forget(run string) { f.summaries.Delete(run) }

// Reread forgets all summaries, after other processes have worked on the study.
func (f *Folder) Reread() { f.summaries.Clear() }

// recallSummary returns nil, and the stamp for a new one, if none is stored for the run as it is now.
func (f *Folder) recallSummary(run string) (*Summary, string) {
	var stored storedSummary
	stamp := Key(f.Protocol.Name, f.stamp(run))
	if !f.Recall(Key(run), &stored) || stored.Stamp != stamp {
		return nil, stamp
	}
	return &stored.Summary, stamp
}

// stamp has the content of a run's manifest and scorecard, and the size and time of each file of trials or scores.
func (f *Folder) stamp(run string) (parts []any) {
	dir := f.Path(run)
	for _, name := range []string{runfolder.ManifestFile, runfolder.ScorecardFile} {
		text, _ := runfolder.ReadRegular(filepath.Join(dir, name)) // a missing one changes the stamp too
		parts = append(parts, sha256.Sum256(text))
	}
	for _, name := range []string{"trials", "scores"} {
		_ = fs.WalkDir(os.DirFS(dir), name, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil {
					parts = append(parts, path, info.Size(), info.ModTime().UnixNano())
				}
			}
			return nil
		})
	}
	return parts
}

func (f *Folder) summarize(ctx context.Context, name string) (*Summary, error) {
	run, err := f.Run(Cell{Run: name})
	if err != nil {
		return nil, err
	}
	folder := run.Evidence.(*runfolder.Folder)
	if len(folder.Outline().Entrants) != 1 {
		return nil, &runfolder.DamageError{Path: folder.Dir, Cause: "a study's run has one method"}
	}
	sample, err := run.Sample(ctx, 0, f.Protocol.Name, drawSeed, nil)
	if err != nil {
		return nil, err
	}
	s := &Summary{Sample: *sample}
	var folds [trials.Folds][]float64
	for _, r := range run.Card.Results {
		s.Failed, s.Random = s.Failed || r.Status == scorecards.Failed, s.Random || r.Status == scorecards.OK && !r.Deterministic
		s.Audit = scorecards.Audit{Status: r.Audit, Reason: r.AuditReason}
		for fold, figures := range r.Folds[:min(len(r.Folds), trials.Folds)] {
			if r.Protocol == f.Protocol.Name && protocols.Named(r.Protocol).Ranks(r.Variant) && figures.EER.Defined() {
				folds[fold] = append(folds[fold], figures.EER.Float())
			}
		}
	}
	for fold, eers := range folds {
		s.Folds[fold] = scorecards.Of(stat.Mean(eers, nil))
	}
	s.Random, s.Retry = s.Random && !sample.Method.SelfReported, s.Failed
	for _, job := range folder.Manifest.Jobs {
		if s.Audit.Status == scorecards.AuditFailed && !s.Retry {
			record, err := folder.StoredAudit(0, job.Background)
			if err != nil {
				return nil, err
			}
			s.Retry = record != nil && record.Retry
		}
	}
	return s, nil
}
