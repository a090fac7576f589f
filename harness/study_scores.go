package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// StudyScores is an entrant's own scores on one dataset's trials under the default protocol. Those with one label are one method.
type StudyScores struct {
	Path, Label string
	// Dataset may be empty in a study with one.
	Dataset string
	// Distances says that lower means more alike, and TwoModels that each fold has its own model.
	Distances, TwoModels bool
	// Read fills in a file's scores.
	Read func(path string, into *Split) error
}

// scoresName is that of the plugin in a run of such scores.
const scoresName = "scores"

func (s StudyScores) words() []string {
	value := fmt.Sprintf("%s,as=%s,data=%s", s.Path, s.Label, s.Dataset)
	if s.Distances {
		value += ",distances=true"
	}
	if s.TwoModels {
		value += ",models=2"
	}
	return []string{"--scores", value}
}

func (o *OpenStudy) findScores(context.Context) error {
	names := o.Names()
	o.study.Scores = slices.Clone(o.study.Scores)
	for i := range o.study.Scores {
		s := &o.study.Scores[i]
		if s.Dataset == "" && len(names) == 1 {
			s.Dataset = names[0]
		}
		info, err := os.Stat(s.Path)
		switch {
		case err != nil:
			err = errors.Unwrap(err)
		case !info.Mode().IsRegular():
			err = errors.New("it is not a file")
		case o.folder.Protocol.Name != protocols.Default:
			err = errors.New("a file of scores joins only a study that is ranked on " + protocols.Default)
		case s.Dataset == "":
			err = fmt.Errorf("say which dataset it is of, as in --scores %s,data=%s", s.Path, names[0])
		case !slices.Contains(names, s.Dataset):
			err = suggest.Unknown("dataset", s.Dataset, names)
		case s.Label == "" || strings.ContainsFunc(s.Label, unicode.IsControl):
			err = fmt.Errorf("%q is no label", s.Label)
		case slices.ContainsFunc(o.study.Scores[:i], func(other StudyScores) bool { return other.Label == s.Label && other.Dataset == s.Dataset }):
			err = fmt.Errorf("another file on %s is called %q too: tell them apart with as=LABEL", s.Dataset, s.Label)
		}
		if err != nil {
			return fmt.Errorf("scores %s: %w", s.Path, err)
		}
		o.columns[slices.Index(names, s.Dataset)].doubtful = true
	}
	return nil
}

// importScores goes before a dataset's methods, so that a bad file is found before their work.
func (o *OpenStudy) importScores(ctx context.Context, c *column) error {
	c.imported = nil
	for _, s := range o.study.Scores {
		if s.Dataset != c.name {
			continue
		}
		sum, err := snapshot.HashFile(s.Path)
		if err != nil {
			return err
		}
		seed := o.study.Seeds[0]
		run := studyfolder.RunName(scoresName, studyfolder.Key(o.dataKey(c), sum, s.Distances, s.TwoModels, seed, studyfolder.Build()))
		if err := o.derive(ctx, run, func() (*studyfolder.Derived, error) { return o.readScores(ctx, c, s, sum) }); err != nil {
			return err
		}
		c.imported = append(c.imported, studyfolder.Cell{Method: s.Label, Seed: seed, Run: run})
	}
	return nil
}

func (o *OpenStudy) readScores(ctx context.Context, c *column, s StudyScores, sum string) (*studyfolder.Derived, error) {
	r, err := o.load(ctx, c)
	if err != nil {
		return nil, err
	}
	outline := scorecards.Outline{
		Dataset: r.Data.Describe(r.attempts), Seed: o.study.Seeds[0], CustomSettings: r.attempts.Custom,
		Protocols: []protocols.Identity{o.folder.Protocol}, Subjects: r.Data.Subjects, Trials: map[string]int{},
	}
	split := splitOf(r.plan)
	if err := s.Read(s.Path, split); err != nil {
		return nil, err
	} else if now, _ := snapshot.HashFile(s.Path); now != sum {
		return nil, errors.New(s.Path + " changed while it was read")
	}
	outline.Results = split.results
	for i, name := range split.sets {
		outline.Trials[name] = split.Trials[i].Len()
	}
	outline.Entrants = []scorecards.Entrant{{TwoModels: s.TwoModels || split.TwoModels, Summary: "Scores from a file", Method: scorecards.Method{
		Label: scoresName, Plugin: scorecards.Plugin{Name: scoresName, Parameters: map[string]any{}, Hash: sum},
		SelfReported: true, Distances: s.Distances, Marks: split.Marks,
	}}}
	return &studyfolder.Derived{Outline: outline, Probes: r.plan.Probes, Outcome: func(set string) (*scorecards.Outcome, error) {
		scored := split.Trials[slices.Index(split.sets, set)]
		for i := 0; s.Distances && i < len(scored.Scores); i++ {
			scored.Scores[i] = 0 - scored.Scores[i] // never -0
		}
		return &scorecards.Outcome{Scored: scored}, nil
	}}, nil
}
