package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/keybench/keybench/internal/models"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// findModels finds in the run of --models every model that a method with save and load would train.
func (r *Run) findModels() error {
	if r.settings.Models == "" {
		return nil
	}
	earlier, err := runfolder.Open(r.settings.Models)
	if err != nil {
		return fmt.Errorf("--models: %w", err)
	}
	for _, m := range r.methods {
		if err := r.findModelsOf(m, earlier); err != nil {
			return fmt.Errorf("--models %s: method %s: %w", r.settings.Models, m.outline.Label, err)
		}
	}
	if !slices.ContainsFunc(r.methods, func(m *method) bool { return len(m.reused) > 0 || m.Failure != nil }) {
		return errors.New("--models: there is no model to use: that takes a protocol with a background, and a method with train, save and load")
	}
	return nil
}

func (r *Run) findModelsOf(m *method, earlier *runfolder.Folder) error {
	var backgrounds []*protocols.Background
	for _, job := range r.plan.Jobs {
		if len(job.Background.Attempts) > 0 && !slices.Contains(backgrounds, job.Background) {
			backgrounds = append(backgrounds, job.Background)
		}
	}
	if !m.saves || !m.outline.Trains || len(backgrounds) == 0 {
		return nil
	}
	number, err := m.trainerIn(earlier.Outline())
	if err != nil {
		return err
	} else if seed := earlier.Outline().Seed; seed != r.settings.Seed {
		return fmt.Errorf("its models were trained with --seed %d, and this run has %d", seed, r.settings.Seed)
	}
	m.reused = map[*protocols.Background]string{}
	for _, background := range backgrounds {
		digest := worker.BackgroundDigest(background, m.traits)
		if m.reused[background] = earlier.FindModel(number, background.Name, digest); m.reused[background] == "" {
			return fmt.Errorf("that run has no model from the background %s: it trained on other typing, or with another cut or other features, or did not finish training", background.Name)
		}
	}
	trainer := earlier.Outline().Entrants[number]
	if err := m.inherit(earlier, number, earlier.Outline().Dataset.Fingerprint == r.Data.Fingerprint); err != nil {
		return err
	}
	m.outline.Marks = append(m.outline.Marks, scorecards.Mark{Name: reusedMark, Detail: "they were trained in an earlier run, by " + describeVersion(trainer.Plugin)})
	// A model brings with it whatever its training could see. The claims have been judged anew.
	for _, mark := range trainer.Marks {
		if mark.Name == scorecards.PretrainedMark || mark.Name == scorecards.TunedMark {
			continue
		}
		if i := slices.IndexFunc(m.outline.Marks, func(own scorecards.Mark) bool { return own.Name == mark.Name }); i < 0 {
			m.outline.Marks = append(m.outline.Marks, mark)
		} else if mark.Name == reusedMark {
			m.outline.Marks[i] = mark
		}
	}
	return nil
}

// trainedWith is what the method's models can have seen besides their background.
func (m *method) trainedWith() (inputs runfolder.TrainingInputs) {
	if m.inherited != nil {
		return *m.inherited
	}
	sums := map[string]string{}
	for _, file := range m.Identity.Files {
		if file.Name != filepath.Base(m.Snapshot.Entry) && path.Ext(file.Name) != ".py" {
			inputs.Assets = append(inputs.Assets, fmt.Sprintf("the asset %s with the hash %.12s", file.Name, file.SHA256))
			sums[path.Base(file.Name)] += fmt.Sprintf(" %.12s", file.SHA256)
		}
	}
	for kind, claims := range [][]string{m.traits.PretrainedOn, m.traits.TunedOn} {
		for _, claim := range claims {
			name := filepath.Base(claim)
			inputs.Claims = append(inputs.Claims, []string{"pretrained_on ", "tuned_on "}[kind]+name+sums[name])
		}
	}
	return inputs
}

// inherit has the method still declare what the models were trained with, since only that is compared with this run's tested subjects.
// On the same data, the earlier run's marks stand for the assets.
func (m *method) inherit(earlier *runfolder.Folder, number int, sameData bool) error {
	if number >= len(earlier.Manifest.TrainedWith) {
		return errors.New("that run does not say what its models were trained with")
	}
	then, now := earlier.Manifest.TrainedWith[number], m.trainedWith()
	needed := then.Claims
	if !sameData {
		needed = slices.Concat(needed, then.Assets)
	}
	for _, input := range needed {
		if !slices.Contains(now.Claims, input) && !slices.Contains(now.Assets, input) {
			return fmt.Errorf("its models were trained with %s, which may cover tested subjects: declare that again, or train anew", input)
		}
	}
	m.inherited = &then
	return nil
}

const reusedMark = "reused models"

func describeVersion(p scorecards.Plugin) string {
	if p.External {
		return fmt.Sprintf("the plugin with the hash %.12s", p.Hash)
	}
	return "version " + p.Version
}

// trainerIn returns the number of the same method in an earlier run. Its files may differ, and parameters may have come or gone.
func (m *method) trainerIn(earlier *scorecards.Outline) (number int, err error) {
	number, err = -1, fmt.Errorf("that run has no method with the name %q", m.Identity.Name)
	for i, entrant := range earlier.Entrants {
		if entrant.Name != m.Identity.Name || entrant.External != m.Identity.External {
			continue
		}
		names := slices.Sorted(maps.Keys(entrant.Parameters))
		differing := slices.IndexFunc(names, func(name string) bool {
			own, has := m.Identity.Parameters[name]
			return has && !sameJSON(own, entrant.Parameters[name])
		})
		if differing >= 0 {
			name := names[differing]
			err = fmt.Errorf("its models were trained with %s=%v, and this run has %v", name, entrant.Parameters[name], m.Identity.Parameters[name])
		} else if number < 0 || entrant.Label == m.outline.Label {
			number = i
		}
	}
	if number < 0 {
		return 0, err
	}
	return number, nil
}

// sameJSON compares a value with one that was stored.
func sameJSON(a, b any) bool {
	x, _ := json.Marshal(a) // parameters are plain values
	y, _ := json.Marshal(b)
	return bytes.Equal(x, y)
}

// copyModels puts the reused models where the method's processes load them from.
func copyModels(m *method, w *worker.Method) error {
	for background, from := range m.reused {
		to, err := w.ModelPath(background)
		if err != nil {
			return err
		}
		if _, err := os.Stat(to); err == nil {
			continue
		}
		if err := models.Copy(from, to); err != nil {
			return err
		}
	}
	return nil
}
