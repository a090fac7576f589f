package studyfolder

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// Setting is one combination of a sweep's values, with its plain run.
type Setting struct {
	// Values are spelled as in "C=10,gamma=0.1".
	Values string `json:"values"`
	Run    string `json:"run"`
}

// Choice is what comes of a sweep under one seed.
type Choice struct {
	// Folds has the setting that each fold uses. It is nil where there is nothing to choose from.
	Folds []Setting
	// Instead is then the run that says why: one that failed, or else one that does not apply.
	Instead string

	summaries []*Summary
}

// Choose gives each fold the setting with the lowest EER on the other fold, and the first of equals.
func (f *Folder) Choose(ctx context.Context, settings []Setting) (*Choice, error) {
	c := &Choice{Instead: settings[0].Run}
	for _, setting := range settings {
		summary, err := f.Summary(ctx, setting.Run)
		if err != nil {
			return nil, err
		} else if summary.Status() == scorecards.Failed {
			return &Choice{Instead: setting.Run}, nil
		}
		c.summaries = append(c.summaries, summary)
	}
	for fold := range trials.Folds {
		best, lowest := -1, math.Inf(1)
		for i, summary := range c.summaries {
			if eer := summary.Folds[1-fold].Float(); summary.Status() == scorecards.OK && (best < 0 || eer < lowest-scorecards.Noise) {
				best, lowest = i, eer
			}
		}
		if best < 0 {
			return c, nil
		}
		c.Folds = append(c.Folds, settings[best])
	}
	return c, nil
}

// Values has those of each fold.
func (c *Choice) Values() (values []string) {
	for _, setting := range c.Folds {
		values = append(values, setting.Values)
	}
	return values
}

// Key has all that the derived run depends on. A run that is tried again can get another verdict or fewer failures.
func (c *Choice) Key() string {
	parts := []any{c.Folds[0].Run, c.Folds[1].Run, c.Audit()}
	for _, s := range c.summaries {
		parts = append(parts, s.Sample.Run, s.Sample.Results, s.Failed)
	}
	return Key(parts...)
}

// Audit is the worst verdict on any setting.
func (c *Choice) Audit() scorecards.Audit {
	worst := scorecards.Audit{Status: scorecards.AuditPassed}
	for _, s := range c.summaries {
		if s.Status() == scorecards.OK && s.Audit.Status != scorecards.AuditPassed && worst.Status != scorecards.AuditFailed {
			worst = s.Audit
		}
	}
	return worst
}

// parameters has all the values of those that differ between the settings.
func (c *Choice) parameters(of map[string]any) map[string]any {
	parameters := maps.Clone(of)
	for name := range parameters {
		var values []string
		for _, s := range c.summaries {
			if value := fmt.Sprint(s.Sample.Method.Parameters[name]); !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		if len(values) > 1 {
			parameters[name] = strings.Join(values, "|")
		}
	}
	return parameters
}

// Derive gives the run in which each fold has the scores of its own setting.
func (f *Folder) Derive(c *Choice, seed uint64) (*Derived, error) {
	var runs [trials.Folds]*runfolder.Folder
	for fold, setting := range c.Folds {
		var err error
		if runs[fold], err = runfolder.Open(f.Path(setting.Run)); err != nil {
			return nil, err
		}
	}
	d := &Derived{Outline: *runs[0].Outline(), Audit: c.Audit()}
	entrant := d.Outline.Entrants[0]
	entrant.TwoModels, entrant.Parameters = true, c.parameters(entrant.Parameters)
	d.Outline.Seed, d.Outline.Entrants, d.Outline.Trials = seed, []scorecards.Entrant{entrant}, map[string]int{}
	d.Outline.Results = slices.Clone(d.Outline.Results)
	for i, planned := range d.Outline.Results {
		if status, _ := entrant.StatusOf(planned); status != scorecards.OK {
			continue
		} else if why := protocols.Named(planned.Protocol).AcrossFolds; why != "" {
			d.Outline.Results[i].NotApplicable = "in a sweep each fold has its own parameters, and " + why
			continue
		}
		for _, set := range []string{planned.Set, planned.Thresholds} {
			if set != "" {
				d.Outline.Trials[set] = runs[0].Outline().Trials[set]
			}
		}
	}
	random := slices.ContainsFunc(c.summaries, func(s *Summary) bool { return s.Random })
	d.Outcome = func(set string) (*scorecards.Outcome, error) { return mergeFolds(runs, set, !random) }
	var err error
	d.Probes, err = runs[0].Probes()
	return d, err
}

func mergeFolds(runs [trials.Folds]*runfolder.Folder, name string, deterministic bool) (*scorecards.Outcome, error) {
	set, err := runs[0].ReadSet(name)
	if err != nil {
		return nil, err
	}
	merged := &trials.Scored{Set: *set}
	var folds [trials.Folds]*trials.Scored
	for fold, run := range runs {
		outcome, err := run.Outcome(0, name)
		if err != nil {
			return nil, err
		} else if outcome.Failure != "" {
			return &scorecards.Outcome{Failure: outcome.Failure, Scored: merged}, nil
		} else if folds[fold] = outcome.Scored; !slices.Equal(folds[fold].Streams, set.Streams) {
			return nil, &runfolder.DamageError{Path: run.Dir, Cause: "its trials are not those of the other settings of its sweep"}
		}
	}
	for _, stream := range merged.Streams {
		merged.Scores = append(merged.Scores, folds[trials.Fold(stream.Claimed)].Scores[len(merged.Scores):][:stream.Count]...)
	}
	for fold, scored := range folds {
		for _, subject := range scored.Unenrolled {
			if trials.Fold(subject) == fold {
				merged.Unenrolled = append(merged.Unenrolled, subject)
			}
		}
	}
	return &scorecards.Outcome{Scored: merged, Deterministic: deterministic}, nil
}
