package harness

import (
	"slices"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
)

// suspect is the template whose stored scores the audit tries to get again.
type suspect struct {
	// history is the jobs that its process had done, ending with its own.
	history  []*protocols.Job
	template protocols.Template
	// before is how many other templates that process had enrolled.
	before int
	record *runfolder.JobRecord
}

func (s *suspect) job() *protocols.Job { return s.history[len(s.history)-1] }

// scores lists the suspect's in a record of its job.
func (s *suspect) scores(record *runfolder.JobRecord) (scores []float64) {
	for set := range s.job().Enrollment.Sets {
		scores = append(scores, trialsOf(s.job(), record, set, s.template.Subject).Scores...)
	}
	return scores
}

// chooseSuspects finds the templates to rescore.
func (r *Run) chooseSuspects(task Task) (suspects []*suspect, err error) {
	histories := map[string][]*protocols.Job{}
	for _, job := range r.plan.Jobs {
		if job.Background != task.background || job.Enrollment.Adaptation != nil {
			continue
		}
		if done, err := r.Folder.JobDone(task.method, job.Name); err != nil {
			return nil, err
		} else if !done {
			continue
		}
		record, err := r.Folder.ReadJob(task.method, job.Name)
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
			if s := (&suspect{history, template, earlier + i, record}); slices.ContainsFunc(s.scores(record), isScore) {
				suspects = mostTelling(append(suspects, s)) // as we go, or every job's scores would stay in memory
			}
		}
	}
	return suspects, nil
}

// mostTelling keeps the template that had the most others before it in its process, since that is where a leak
// shows best. Two more follow if they are others: one that met the most sets of trials, and one from the process
// that trained the model, to compare it with a loaded one.
func mostTelling(all []*suspect) []*suspect {
	slices.SortStableFunc(all, func(a, b *suspect) int { return b.before - a.before })
	mostSets := slices.MaxFunc(all, func(a, b *suspect) int { return len(a.record.Scores) - len(b.record.Scores) })
	trained := all[max(0, slices.IndexFunc(all, func(s *suspect) bool { return !s.record.Loaded }))]
	return slices.DeleteFunc(slices.Clone(all), func(s *suspect) bool { return s != all[0] && s != mostSets && s != trained })
}
