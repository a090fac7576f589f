package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/overlap"
	"github.com/keybench/keybench/plugins/params"
)

// loadTraining reads --train-data, and leaves out those of its subjects who are in the tested data.
func (r *Run) loadTraining(ctx context.Context, data *Data) error {
	other := &Run{settings: r.settings, options: r.options}
	defer other.Close()
	s, recognize := &other.settings, r.options.Catalog.Recognize
	s.Data, s.TrainData, s.Subjects, s.Password = r.settings.TrainData, "", "", 0
	if r.settings.Data == "" || recognize(s.Data) != recognize(r.settings.Data) {
		s.Source = params.Spec{}
	}
	other.options.Snapshots = append(slices.Clip(other.options.Snapshots), r.source.Snapshot)
	read, err := other.load(ctx)
	if err != nil {
		return fmt.Errorf("--train-data: %w", err)
	}
	shared := overlap.NewIndex(data.Recordings).SubjectsAmong(read.Recordings)
	if len(shared) == len(read.Subjects) {
		return r.settings.inTraining(errors.New("all its subjects are in the tested data too: choose the tested ones with --subjects"))
	}
	data.Training = read.Without(shared)
	data.noteTraining(len(shared))
	return nil
}

func (d *Data) noteTraining(shared int) {
	note := func(what string, count int, dropped bool) {
		if count > 0 {
			d.Notes = append(d.Notes, datasets.Note{What: what, Count: count, Dropped: dropped})
		}
	}
	kind, namesakes := "subjects", 0
	if d.Training.Synthetic {
		kind = "synthetic subjects"
	}
	for _, id := range d.Training.Subjects {
		if _, found := slices.BinarySearchFunc(d.Subjects, id, datasets.CompareNatural); found {
			namesakes++
		}
	}
	note(kind+" of --train-data", len(d.Training.Subjects), false)
	note("subjects of --train-data whose recordings are in the tested data", shared, true)
	note("subjects of --train-data with a tested subject's id but other recordings, taken for other people", namesakes, false)
	for _, n := range d.Training.Notes {
		note(n.What+", in --train-data", n.Count, n.Dropped)
	}
}

func (s Settings) inTraining(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--train-data %s: %w", s.TrainData, err)
}
