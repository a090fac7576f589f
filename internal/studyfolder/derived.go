package studyfolder

import (
	"context"
	"maps"
	"slices"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// Derived is a run that no plugin makes: that of a sweep, or of a file of scores.
type Derived struct {
	// Outline has one method. Its Trials name the sets.
	Outline scorecards.Outline
	Probes  []trials.Probe
	Audit   scorecards.Audit
	// Outcome gives the scores of a set. Even a failure has the trials.
	Outcome func(set string) (*scorecards.Outcome, error)
}

// derivedBackground names the audit of a derived run.
const derivedBackground = "all"

// Store makes a finished run, with a job for each set. version is keybench's.
func (f *Folder) Store(ctx context.Context, run string, d *Derived, version string) error {
	manifest := &runfolder.Manifest{Keybench: version, Command: []string{"study"}, Outline: d.Outline, Requests: []string{run}}
	for _, set := range slices.Sorted(maps.Keys(d.Outline.Trials)) {
		manifest.Jobs = append(manifest.Jobs, runfolder.Job{Name: set, Background: derivedBackground, Sets: []string{set}})
	}
	folder, err := runfolder.Join(f.Path(run), manifest)
	if err != nil {
		return err
	}
	for _, job := range manifest.Jobs {
		outcome, err := d.Outcome(job.Name)
		if err != nil {
			return err
		}
		scored := outcome.Scored
		record := &runfolder.JobRecord{Scores: [][]float64{scored.Scores}, Unenrolled: scored.Unenrolled, Deterministic: outcome.Deterministic}
		if err = folder.WriteSet(job.Name, &scored.Set); err == nil && outcome.Failure != "" {
			err = folder.WriteFailure(0, job.Name, outcome.Failure)
		} else if err == nil {
			err = folder.WriteJob(0, job.Name, record)
		}
		if err != nil {
			return err
		}
	}
	if err := folder.WriteProbes(d.Probes); err != nil {
		return err
	}
	if d.Outline.Entrants[0].Audited {
		if err := folder.WriteAudit(0, derivedBackground, runfolder.AuditRecord{Audit: d.Audit}); err != nil {
			return err
		}
	}
	card, err := scorecards.Compute(ctx, folder)
	if err != nil {
		return err
	}
	return folder.WriteScorecard(card)
}
