package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/scorecards"
)

// StudyFormat is the version of a study's baseline file.
const StudyFormat = 1

// Study is either side of the gate, and in JSON a study's baseline. A run is a study of one dataset and one seed.
type Study struct {
	// Format is 0 for a run, whose baseline is its scorecard.
	Format   int        `json:"study_baseline"`
	Datasets []*Dataset `json:"datasets"`
}

// Dataset has the results of all methods on it.
type Dataset struct {
	Name string `json:"name"`
	// Card has each method under its first seed.
	Card *scorecards.Scorecard `json:"scorecard"`
	// OtherSeeds has the results under the others, with their metrics alone.
	OtherSeeds []scorecards.Result `json:"other_seeds,omitempty"`
}

// OfRun makes a study of a run's scorecard.
func OfRun(card *scorecards.Scorecard) *Study { return &Study{Datasets: []*Dataset{{Card: card}}} }

// Add takes in a run of one method, under the label that the study gives it.
func (d *Dataset) Add(label string, run *scorecards.Scorecard) error {
	if len(run.Methods) != 1 {
		return fmt.Errorf("a study's run has one method, and this has %d", len(run.Methods))
	}
	if d.Card == nil {
		head := *run
		head.Methods, head.Results, head.Assessments = nil, nil, nil
		d.Card = &head
	}
	method := run.Methods[0]
	method.Label = label
	known := slices.IndexFunc(d.Card.Methods, func(m scorecards.Method) bool { return m.Label == label })
	if known < 0 {
		d.Card.Methods = append(d.Card.Methods, method)
	} else {
		first := &d.Card.Methods[known]
		first.Marks = append(first.Marks, slices.DeleteFunc(slices.Clone(method.Marks), func(m scorecards.Mark) bool { return slices.Contains(first.Marks, m) })...)
	}
	for _, r := range run.Results {
		if r.Method, r.Importances, r.WorstSubjects = label, nil, nil; known < 0 {
			d.Card.Results = append(d.Card.Results, r)
			continue
		}
		r.Warnings, r.BySubject, r.Folds, r.Counts, r.Unweighted = nil, nil, nil, nil, nil
		d.OtherSeeds = append(d.OtherSeeds, r)
	}
	d.Card.Ranking = d.Card.Rank()
	return nil
}

// Parse reads a baseline: a scorecard, or a study's.
func Parse(text []byte) (*Study, error) {
	var version struct {
		Format int `json:"study_baseline"`
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, &version)); ok && wrong.Field != "" {
		return nil, fmt.Errorf("not a study's baseline: %w", wrong)
	} else if version.Format == 0 { // any other fault in the text is said as a scorecard's
		card, err := scorecards.Parse(text)
		return OfRun(card), err
	} else if version.Format > StudyFormat {
		return nil, fmt.Errorf("the study's baseline has format %d, and this keybench reads up to %d: %w", version.Format, StudyFormat, scorecards.ErrNewer)
	}
	var file struct {
		Datasets []struct {
			Dataset
			Card json.RawMessage `json:"scorecard"`
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("not a study's baseline: %w", err)
	}
	study := &Study{Format: StudyFormat}
	for _, d := range file.Datasets {
		var err error
		if d.Dataset.Card, err = scorecards.Parse(d.Card); err != nil {
			return nil, fmt.Errorf("dataset %q: %w", d.Name, err)
		}
		study.Datasets = append(study.Datasets, &d.Dataset)
	}
	return study, nil
}

// FitAsBaseline refuses a failed, unaudited or unranked result, and a study with no figures to compare with later.
func (s *Study) FitAsBaseline() error {
	hasEER := false
	for _, d := range s.Datasets {
		for _, r := range d.Card.Select(applies) {
			if why := d.sideOf(r).unfit(); why != "" {
				return fmt.Errorf("%s: %s", Entry{Dataset: d.Name, Method: r.Method, Case: r.Case}.Name(), why)
			}
			hasEER = hasEER || r.EER.Defined()
		}
	}
	if !hasEER {
		return errors.New("no result has an EER")
	}
	return nil
}

// pairDatasets matches the baseline's with the new ones. One without a partner gets an empty one.
func pairDatasets(baseline, study *Study) (pairs [][2]*Dataset) {
	sameName := func(a, b *Dataset) bool { return a.Name == b.Name }
	sameData := func(a, b *Dataset) bool { return a.Card.Dataset.Fingerprint == b.Card.Dataset.Fingerprint }
	partners, rest := map[*Dataset]*Dataset{}, slices.Clone(study.Datasets)
	for _, matches := range []func(a, b *Dataset) bool{
		func(a, b *Dataset) bool { return sameName(a, b) && sameData(a, b) }, sameData, sameName,
		func(*Dataset, *Dataset) bool { return len(baseline.Datasets) == 1 && len(study.Datasets) == 1 },
	} {
		for _, d := range baseline.Datasets {
			if i := slices.IndexFunc(rest, func(other *Dataset) bool { return matches(d, other) }); i >= 0 && partners[d] == nil {
				partners[d] = rest[i]
				rest = slices.Delete(rest, i, i+1)
			}
		}
	}
	for _, d := range baseline.Datasets {
		if partners[d] == nil {
			partners[d] = d.withoutResults()
		}
		pairs = append(pairs, [2]*Dataset{d, partners[d]})
	}
	for _, d := range rest {
		pairs = append(pairs, [2]*Dataset{d.withoutResults(), d})
	}
	return pairs
}

func (d *Dataset) withoutResults() *Dataset {
	c := d.Card
	return &Dataset{Name: d.Name, Card: &scorecards.Scorecard{Schema: c.Schema, Dataset: c.Dataset, Seed: c.Seed, CustomSettings: c.CustomSettings}}
}
