package harness

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Task is one method's job, or its audit on one background.
type Task struct {
	// Name is unique in the run.
	Name string

	method     int
	background *protocols.Background
	// job is nil for an audit.
	job *protocols.Job
	// place is which of so many tasks of its method and stage this is.
	place, places int
}

// tasks lists all of a method's: first the plain jobs, then what waits for their scores.
func (r *Run) tasks(method int) []Task {
	entrant := r.Folder.Outline().Entrants[method]
	needed := map[string]bool{}
	for _, planned := range r.plan.Results {
		if status, _ := entrant.Excuse(planned); status == scorecards.OK {
			needed[planned.Set], needed[planned.Thresholds] = true, true
		}
	}
	var plain, relearning, audits []Task
	for _, job := range r.plan.Jobs {
		if !slices.ContainsFunc(job.Enrollment.Sets, func(s *protocols.Set) bool { return needed[s.Name] }) {
			continue
		}
		task := Task{Name: fmt.Sprintf("%d/%s", method+1, job.Name), method: method, background: job.Background, job: job}
		if job.Enrollment.Adaptation != nil {
			relearning = append(relearning, task)
		} else {
			plain = append(plain, task)
		}
		if entrant.Audited && (len(audits) == 0 || audits[len(audits)-1].background != job.Background) {
			audits = append(audits, Task{Name: fmt.Sprintf("%d/audit-%s", method+1, job.Background.Name), method: method, background: job.Background})
		}
	}
	for _, stage := range [][]Task{plain, relearning, audits} {
		for i := range stage {
			stage[i].place, stage[i].places = i, len(stage)
		}
	}
	return slices.Concat(plain, relearning, audits)
}

// Pending lists the share's tasks that are not done and can start now. Relearning jobs and audits
// can start once the scores that they need are stored. After a plugin's failure, the other jobs with
// the same templates are not pending, since their results could carry no figures.
func (r *Run) Pending(shard Shard) ([]Task, error) {
	var all []Task
	for method := range r.entrants {
		pending, err := r.pending(method, shard)
		if err != nil {
			return nil, err
		}
		all = append(all, pending...)
	}
	return all, nil
}

func (r *Run) pending(method int, shard Shard) (pending []Task, _ error) {
	tasks := r.tasks(method)
	done, failed, err := r.progress(tasks)
	if err != nil {
		return nil, err
	}
	unscored, busy, scored := map[string]bool{}, map[*protocols.Background]bool{}, map[*protocols.Background]bool{}
	for _, t := range tasks {
		ready := !done[t.Name]
		switch {
		case t.job == nil:
			ready = ready && scored[t.background] && !busy[t.background]
		case t.job.Enrollment.Adaptation != nil:
			ready = ready && !failed[t.job.Enrollment] && !unscored[t.job.Enrollment.Adaptation.After.Set]
		default:
			for _, set := range t.job.Enrollment.Sets {
				unscored[set.Name] = unscored[set.Name] || ready
			}
			scored[t.background] = scored[t.background] || !ready
			ready = ready && !failed[t.job.Enrollment]
			busy[t.background] = busy[t.background] || ready
		}
		if ready && shard.Has(t) {
			pending = append(pending, t)
		}
	}
	return pending, nil
}

// progress reads from the run folder which tasks are done, and which enrollments have a failed job.
func (r *Run) progress(tasks []Task) (done map[string]bool, failed map[*protocols.Enrollment]bool, err error) {
	done, failed = map[string]bool{}, map[*protocols.Enrollment]bool{}
	for _, t := range tasks {
		if t.job == nil {
			record, err := r.Folder.StoredAudit(t.method, t.background.Name)
			if err != nil {
				return nil, nil, err
			}
			done[t.Name] = record != nil
			continue
		}
		if done[t.Name], err = r.Folder.JobDone(t.method, t.job.Name); err != nil {
			return nil, nil, err
		}
		if !done[t.Name] {
			reason, err := r.Folder.Failure(t.method, t.job.Name)
			if err != nil {
				return nil, nil, err
			}
			failed[t.job.Enrollment] = failed[t.job.Enrollment] || reason != ""
		}
	}
	return done, failed, nil
}

// Retry forgets the share's failures, so that their tasks are pending again.
func (r *Run) Retry(shard Shard) error {
	for method := range r.entrants {
		for _, t := range r.tasks(method) {
			if !shard.Has(t) {
				continue
			}
			if err := r.retry(t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Run) retry(t Task) error {
	if t.job != nil {
		return r.Folder.RemoveFailure(t.method, t.job.Name)
	}
	record, err := r.Folder.StoredAudit(t.method, t.background.Name)
	if record == nil || !record.Retry {
		return err
	}
	return r.Folder.RemoveAudit(t.method, t.background.Name)
}

// HasFailures reports whether a plugin failed to start, or failed on one of the share's jobs.
func (r *Run) HasFailures(shard Shard) (bool, error) {
	for method, e := range r.entrants {
		_, failed, err := r.progress(slices.DeleteFunc(r.tasks(method), func(t Task) bool { return !shard.Has(t) }))
		if err != nil || e.Failure != nil || slices.Contains(slices.Collect(maps.Values(failed)), true) {
			return err == nil, err
		}
	}
	return false, nil
}
