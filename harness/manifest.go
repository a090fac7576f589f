package harness

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/scorecards"
)

func (r *Run) manifest() (*runfolder.Manifest, error) {
	stored := r.settings.withoutSecrets(r.attempts)
	stored.Source.Name = cmp.Or(stored.Source.Name, r.Data.Source.Name)
	m := &runfolder.Manifest{Keybench: r.options.Version, Command: stored.command(), Outline: scorecards.Outline{
		Dataset: r.Data.Describe(r.attempts), Seed: r.settings.Seed, CustomSettings: r.attempts.Custom,
		Protocols: r.plan.Protocols, Results: r.plan.Results, Subjects: r.Data.Subjects, Trials: map[string]int{},
	}}
	stored.makePathsAbsolute()
	stored.Methods = slices.Clone(stored.Methods)
	if r.Data.Program.External {
		stored.Source = Settings{Source: r.Data.Spec}.withoutSecrets(r.attempts).Source
	}
	for i, method := range r.methods {
		m.Outline.Entrants, m.Requests = append(m.Outline.Entrants, method.outline), append(m.Requests, method.requestDigest())
		stored.Methods[i], m.MethodVersions = method.Spec, append(m.MethodVersions, method.Description.GetVersions())
		m.TrainedWith = append(m.TrainedWith, method.trainedWith())
	}
	m.SourceVersions = r.Data.Versions
	for _, set := range r.plan.Sets {
		m.Outline.Trials[set.Name] = set.Len()
	}
	for _, job := range r.plan.Jobs {
		listed := runfolder.Job{Name: job.Name, Background: job.Background.Name}
		for _, set := range job.Enrollment.Sets {
			listed.Sets = append(listed.Sets, set.Name)
		}
		m.Jobs = append(m.Jobs, listed)
	}
	var err error
	m.Settings, err = json.Marshal(stored)
	return m, err
}

// Settings are those that join this run from elsewhere. Unlike the stored ones, they may hold secrets.
func (r *Run) Settings() (Settings, error) {
	settings, err := StoredSettings(r.Folder)
	settings.Env, settings.Source.Given = r.settings.Env, r.settings.Source.Given
	return settings, err
}
