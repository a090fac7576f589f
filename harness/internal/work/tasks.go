package work

import (
	"fmt"
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Task is a piece of one method's work, as far as a shard must know it.
type Task struct {
	// Name is unique in the run.
	Name string

	// place is which of so many tasks of its method and kind this is.
	method, place, places int
}

// jobTask scores some templates.
type jobTask struct {
	Task
	job *protocols.Job
}

// auditTask audits the scores of one background.
type auditTask struct {
	Task
	background *protocols.Background
}

// tasks lists all of the method's. The jobs whose templates adapt come last, since they wait for others' scores.
func (m *Method) tasks() (jobs []jobTask, audits []auditTask) {
	listed := m.Folder.Outline().Entrants[m.Number]
	needed := map[string]bool{}
	for _, planned := range m.Plan.Results {
		if status, _ := listed.StatusOf(planned); status == scorecards.OK {
			needed[planned.Set], needed[planned.Thresholds] = true, true
		}
	}
	var plain, adapting []*protocols.Job
	var backgrounds []*protocols.Background
	for _, job := range m.Plan.Jobs {
		if !slices.ContainsFunc(job.Enrollment.Sets, func(s *protocols.Set) bool { return needed[s.Name] }) {
			continue
		}
		if job.Enrollment.Adaptation != nil {
			adapting = append(adapting, job)
		} else {
			plain = append(plain, job)
		}
		if listed.Audited && !slices.Contains(backgrounds, job.Background) {
			backgrounds = append(backgrounds, job.Background)
		}
	}
	task := func(name string, place, places int) Task {
		return Task{fmt.Sprintf("%d/%s", m.Number+1, name), m.Number, place, places}
	}
	for _, kind := range [][]*protocols.Job{plain, adapting} {
		for i, job := range kind {
			jobs = append(jobs, jobTask{task(job.Name, i, len(kind)), job})
		}
	}
	for i, background := range backgrounds {
		audits = append(audits, auditTask{task("audit-"+background.Name, i, len(backgrounds)), background})
	}
	return jobs, audits
}

// Pending lists the share's tasks that are not done and can start now. Adapting jobs and audits
// can start once the scores that they need are stored. After a plugin's failure, the other jobs with
// the same templates are not pending, since their results could carry no figures.
func (m *Method) Pending(shard Shard) (tasks []Task, err error) {
	jobs, audits, err := m.pending(shard)
	for _, t := range jobs {
		tasks = append(tasks, t.Task)
	}
	for _, t := range audits {
		tasks = append(tasks, t.Task)
	}
	return tasks, err
}

func (m *Method) pending(shard Shard) (jobs []jobTask, audits []auditTask, err error) {
	allJobs, allAudits := m.tasks()
	done, failed, err := m.progress(allJobs)
	if err != nil {
		return nil, nil, err
	}
	unscored, busy, scored := map[string]bool{}, map[*protocols.Background]bool{}, map[*protocols.Background]bool{}
	for _, t := range allJobs {
		e, background := t.job.Enrollment, t.job.Background
		ready := !done[t.job] && !failed[e]
		if e.Adaptation != nil {
			ready = ready && !unscored[e.Adaptation.After.Set]
		} else {
			for _, set := range e.Sets {
				unscored[set.Name] = unscored[set.Name] || !done[t.job]
			}
			scored[background], busy[background] = scored[background] || done[t.job], busy[background] || ready
		}
		if ready && shard.Has(t.Task) {
			jobs = append(jobs, t)
		}
	}
	for _, t := range allAudits {
		if !scored[t.background] || busy[t.background] || !shard.Has(t.Task) {
			continue
		}
		if record, err := m.Folder.StoredAudit(m.Number, t.background.Name); err != nil {
			return nil, nil, err
		} else if record == nil {
			audits = append(audits, t)
		}
	}
	return jobs, audits, nil
}

// progress reads from the run folder which jobs are done, and which enrollments have a failed job.
func (m *Method) progress(jobs []jobTask) (done map[*protocols.Job]bool, failed map[*protocols.Enrollment]bool, err error) {
	done, failed = map[*protocols.Job]bool{}, map[*protocols.Enrollment]bool{}
	for _, t := range jobs {
		if done[t.job], err = m.Folder.JobDone(m.Number, t.job.Name); err != nil {
			return nil, nil, err
		} else if done[t.job] {
			continue
		}
		if reason, err := m.Folder.Failure(m.Number, t.job.Name); err != nil {
			return nil, nil, err
		} else if reason != "" {
			failed[t.job.Enrollment] = true
		}
	}
	return done, failed, nil
}

func (m *Method) share(shard Shard) ([]jobTask, []auditTask) {
	jobs, audits := m.tasks()
	return slices.DeleteFunc(jobs, func(t jobTask) bool { return !shard.Has(t.Task) }),
		slices.DeleteFunc(audits, func(t auditTask) bool { return !shard.Has(t.Task) })
}

// Retry forgets the share's failures, so that their tasks are pending again.
func (m *Method) Retry(shard Shard) error {
	jobs, audits := m.share(shard)
	for _, t := range jobs {
		if err := m.Folder.RemoveFailure(m.Number, t.job.Name); err != nil {
			return err
		}
	}
	for _, t := range audits {
		record, err := m.Folder.StoredAudit(m.Number, t.background.Name)
		if record != nil && record.Retry {
			err = m.Folder.RemoveAudit(m.Number, t.background.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// HasFailures reports whether the plugin failed to start, or failed on one of the share's jobs.
func (m *Method) HasFailures(shard Shard) (bool, error) {
	jobs, _ := m.share(shard)
	_, failed, err := m.progress(jobs)
	return err == nil && (m.Failure != nil || len(failed) > 0), err
}
