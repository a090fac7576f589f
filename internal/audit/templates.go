package audit

import (
	"slices"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/protocols"
)

// scoredTemplate is one whose stored scores the audit tries to get again.
type scoredTemplate struct {
	// history is the jobs that its process had done, ending with its own.
	history  []*protocols.Job
	template protocols.Template
	// before is how many other templates that process had enrolled.
	before int
	record *runfolder.JobRecord
}

func (s *scoredTemplate) job() *protocols.Job { return s.history[len(s.history)-1] }

// scores lists the template's in a record of its job.
func (s *scoredTemplate) scores(record *runfolder.JobRecord) (scores []float64) {
	for set := range s.job().Enrollment.Sets {
		scores = append(scores, worker.TrialsOf(s.job(), record, set, s.template.Subject).Scores...)
	}
	return scores
}

// chooseTemplates finds those to rescore.
func chooseTemplates(m *worker.Method, background *protocols.Background) (chosen []*scoredTemplate, err error) {
	histories := map[string][]*protocols.Job{}
	for _, job := range m.Plan.Jobs {
		if job.Background != background || job.Enrollment.Adaptation != nil {
			continue
		}
		if done, err := m.Folder.JobDone(m.Number, job.Name); err != nil {
			return nil, err
		} else if !done {
			continue
		}
		record, err := m.Folder.ReadJob(m.Number, job.Name)
		if err != nil {
			return nil, err
		}
		history := append(slices.Clip(histories[record.After]), job)
		histories[job.Name] = history
		earlier := 0
		for _, done := range history[:len(history)-1] {
			earlier += len(done.Templates)
		}
		for i, template := range job.Templates {
			if s := (&scoredTemplate{history, template, earlier + i, record}); slices.ContainsFunc(s.scores(record), isScore) {
				chosen = keepLikeliest(append(chosen, s)) // as we go, or every job's scores would stay in memory
			}
		}
	}
	return chosen, nil
}

// keepLikeliest keeps the template that had the most others before it in its process, since that is where a leak
// shows best. Two more follow if they are others: one that met the most sets of trials, and one from the process
// that trained the model, to compare it with a loaded one.
func keepLikeliest(all []*scoredTemplate) []*scoredTemplate {
	slices.SortStableFunc(all, func(a, b *scoredTemplate) int { return b.before - a.before })
	mostSets := slices.MaxFunc(all, func(a, b *scoredTemplate) int { return len(a.record.Scores) - len(b.record.Scores) })
	trained := all[max(0, slices.IndexFunc(all, func(s *scoredTemplate) bool { return !s.record.Loaded }))]
	return slices.DeleteFunc(slices.Clone(all), func(s *scoredTemplate) bool { return s != all[0] && s != mostSets && s != trained })
}
