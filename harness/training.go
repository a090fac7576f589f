package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	data.AddNote("subjects of --train-data whose recordings are in the tested data", len(shared), true)
	data.Training = read.Without(shared)
	switch namesakes, samePeople := overlap.Namesakes(data.Dataset, data.Training); {
	case !samePeople:
		data.AddNote("subjects of --train-data with a tested subject's id but other recordings, taken for other people", len(namesakes), false)
	case len(namesakes) == len(data.Training.Subjects):
		return r.settings.inTraining(errors.New("its subjects have the tested ones' ids and type like them, as when one dataset is split by session: " +
			"choose the tested ones with --subjects, and the others are trained on"))
	default:
		data.AddNote("subjects of --train-data with a tested subject's id and rhythm", len(namesakes), true)
		data.Training = data.Training.Without(namesakes)
	}
	kind := "subjects"
	if read.Synthetic {
		kind = "synthetic subjects"
	}
	data.AddNote(kind+" of --train-data", len(data.Training.Subjects), false)
	for _, n := range data.Training.Notes {
		n.What += ", in --train-data"
		data.Notes = append(data.Notes, n)
	}
	return nil
}

func (s Settings) inTraining(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--train-data %s: %w", s.TrainData, err)
}
