package scorefile

import (
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// Name is that of the source, the method, the set and the job in a run of scores from elsewhere.
const Name = "scores"

// Settings say how to judge scores, and where to keep them.
type Settings struct {
	Label string
	// Distances says that lower means more alike.
	Distances bool
	// Threshold, if set, is on the file's own scale.
	Threshold *float64
	Seed      uint64
	// Out is the run folder. Empty means a new one under runfolder.DefaultParent.
	Out string
	// Version and Command are for the record.
	Version string
	Command []string
}

// Store makes a finished run of the trials, which it takes over.
func Store(ctx context.Context, t *Trials, s Settings) (*runfolder.Folder, *scorecards.Scorecard, error) {
	if s.Distances {
		for i, distance := range t.Scores {
			t.Scores[i] = 0 - distance // never -0
		}
	}
	outline, err := t.outline(s)
	if err != nil {
		return nil, nil, err
	}
	release(len(t.Scores))
	folder, err := runfolder.Create(s.Out, &runfolder.Manifest{
		Keybench: s.Version, Command: s.Command, Outline: outline, Jobs: []runfolder.Job{{Name: Name, Sets: []string{Name}}},
	})
	if err != nil {
		return nil, nil, err
	}
	var writing errgroup.Group
	writing.Go(func() error { return folder.WriteSet(Name, &t.Set) })
	writing.Go(func() error { return folder.WriteProbes(nil) })
	writing.Go(func() error {
		return folder.WriteJob(0, Name, &runfolder.JobRecord{Scores: [][]float64{t.Scores}, Unenrolled: t.Unenrolled})
	})
	var card *scorecards.Scorecard
	writing.Go(func() (err error) {
		card, err = scorecards.Compute(ctx, inMemory{folder, &t.Scored})
		return err
	})
	if err := writing.Wait(); err != nil {
		return nil, nil, err
	}
	return folder, card, folder.WriteScorecard(card)
}

// inMemory saves reading back what is being written.
type inMemory struct {
	*runfolder.Folder
	scored *trials.Scored
}

func (m inMemory) Outcome(int, string) (*scorecards.Outcome, error) {
	return &scorecards.Outcome{Scored: m.scored}, nil
}

func (t *Trials) outline(s Settings) (scorecards.Outline, error) {
	chosen, err := protocols.Choose([]params.Spec{{Name: protocols.Default}, {Name: protocols.DefaultLogins}})
	if err != nil {
		return scorecards.Outline{}, err
	}
	dataset := scorecards.Dataset{Source: Name, Fingerprint: t.Fingerprint}
	for _, name := range t.Subjects {
		if name != "" && !t.Anonymous {
			dataset.Subjects++
		}
	}
	method := scorecards.Method{
		Label: s.Label, Plugin: scorecards.Plugin{Name: Name, Parameters: map[string]any{}},
		SelfReported: true, Distances: s.Distances, Marks: t.Marks,
	}
	if s.Threshold != nil && s.Distances {
		method.Parameters["max_distance"] = *s.Threshold
	} else if s.Threshold != nil {
		method.Parameters["threshold"] = *s.Threshold
	}
	pooled := t.plan(s, dataset.Subjects)
	logins := pooled
	logins.Protocol = protocols.DefaultLogins
	if pooled.Threshold == nil && pooled.Thresholds == "" {
		logins = protocols.Planned{Protocol: protocols.DefaultLogins, NotApplicable: "it needs a threshold"}
	} else if t.Anonymous {
		logins.Warnings = append(slices.Clone(logins.Warnings), "without subject ids, logins of several attempts cannot be measured")
	}
	return scorecards.Outline{
		Dataset: dataset, Seed: s.Seed, Protocols: []protocols.Identity{chosen[0].Identity, chosen[1].Identity},
		Entrants: []scorecards.Entrant{{Method: method, TwoModels: t.TwoModels}}, Results: []protocols.Planned{pooled, logins},
		Trials: map[string]int{Name: len(t.Scores)}, Subjects: t.Subjects,
	}, nil
}

// plan settles where the thresholds come from, and says what the file cannot give.
func (t *Trials) plan(s Settings, subjects int) protocols.Planned {
	result := protocols.Planned{Protocol: protocols.Default, Set: Name, Warnings: t.Notes}
	warn := func(format string, args ...any) {
		result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
	}
	warn("the scores come from a file, so keybench neither chose the trials nor audited the method")
	sign, accepted := 1.0, "scores of at least"
	if s.Distances {
		sign, accepted = -1, "distances of at most"
		warn("the distances are stored negated, and so is every threshold: one of -2 accepts distances of at most 2")
	}
	switch {
	case s.Threshold != nil:
		result.Threshold = trials.Thresholds{sign * *s.Threshold, sign * *s.Threshold}
		warn("FAR and FRR are at the given threshold, which accepts %s %v", accepted, *s.Threshold)
	case t.Thresholds != nil:
		result.Threshold = floats.ScaleTo(make([]float64, len(t.Thresholds)), sign, t.Thresholds)
		warn("FAR and FRR are at the thresholds in the file's column %s", thresholdColumn)
	case subjects >= protocols.MinSubjects:
		result.Thresholds = Name
	default:
		warn("FAR, FRR and what follows from them are left out: choosing thresholds takes the ids of %d subjects, or give one with --threshold", protocols.MinSubjects)
	}
	if t.Anonymous {
		warn("without subject ids, the interval and the per-subject figures are left out")
	}
	if len(t.Claimed) == 0 {
		warn("FER is left out: the file does not tell failed enrollments from failed trials")
	}
	if failed := floats.Count(math.IsNaN, t.Scores); failed > 0 {
		warn("trials without a score count as rejections: %d of %d", failed, len(t.Scores))
	}
	if t.Repeats > 0 {
		warn("%d trials repeat a probe against the same claimed subject; each counts, in the file's order", t.Repeats)
	}
	return result
}
