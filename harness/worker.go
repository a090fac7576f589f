package harness

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness/internal/schedule"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
)

// worker is a method's process that is ready for the jobs of one background.
type worker struct {
	*client.Method
	run    *Run
	method int
	// data has the attempts as the protocol cuts them.
	data   *datasets.Attempts
	packer *client.Packer
	// startUp is what it would cost to get another process this far.
	startUp time.Duration
	// stockTime and jobTime are those of the latest stock and job.
	stockTime, jobTime time.Duration
	stock              *stock
	// lastJob is the latest job that this process has done.
	lastJob string
	// loaded is set if another process trained the model.
	loaded bool
	cost   runfolder.Cost
}

func (r *Run) startWorker(ctx context.Context, task Task, slot *schedule.Worker[Task]) (_ *worker, err error) {
	e, start := r.entrants[task.method], time.Now()
	if e.Failure != nil {
		return nil, e.Failure
	}
	options := r.launchOptions()
	options.Threads = threadsEach(slot.AtOnce)
	if options.Log, err = r.Folder.LogPath(task.method, task.logName()); err != nil {
		return nil, err
	}
	started, err := e.Snapshot.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	process, err := client.NewMethod(started, r.settings.Timeout, r.settings.TrainTimeout)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			process.Close()
		}
	}()
	w := &worker{Method: process, run: r, method: task.method, data: task.background.Data, packer: NewPacker(r.attempts, e.Traits)}
	configured, err := w.Configure(ctx, Setup(r.attempts, e.Values, r.settings.Seed))
	w.startUp = max(e.StartUp, time.Since(start))
	switch refusal, refused := errors.AsType[*launch.Refusal](err); {
	case refused:
		return nil, w.FailRefusal("setup", refusal.Message)
	case configured.GetDeclined() != "":
		return nil, w.FailRefusal("setup", configured.Declined)
	case err != nil || !r.trains(task):
		return w, err
	}
	err = slot.Train(func() error {
		if configured.Saves {
			return w.trainOnce(ctx, task.background)
		}
		defer timeInto(&w.startUp, start)
		return w.train(ctx, task.background)
	})
	if err != nil {
		return nil, trainingError{err}
	}
	return w, nil
}

// logName is that of the first task of a process, so that no two shards write one file.
func (t Task) logName() string {
	if t.job == nil {
		return "audit-" + t.background.Name
	}
	return t.job.Name
}

func (w *worker) keystrokesOf(attempts []int32) func(int) datasets.Keystrokes {
	return func(i int) datasets.Keystrokes { return w.data.Keystrokes(attempts[i]) }
}

// do enrolls each of the job's templates, and scores all its trials.
func (w *worker) do(ctx context.Context, job *protocols.Job) (*runfolder.JobRecord, error) {
	if err := w.restock(ctx, job.Block); err != nil {
		return nil, err
	}
	defer timeInto(&w.jobTime, time.Now())
	sets := job.Enrollment.Sets
	record := &runfolder.JobRecord{Scores: make([][]float64, len(sets)), After: w.lastJob, Loaded: w.loaded}
	for i, set := range sets {
		count := 0
		for _, template := range job.Templates {
			count += trials.Count(set.Against(template.Subject))
		}
		record.Scores[i] = slices.Repeat([]float64{math.NaN()}, count)
	}
	w.lastJob, w.cost = job.Name, runfolder.Cost{}
	for _, template := range job.Templates {
		enrolled, importances, err := w.enroll(ctx, job.Enrollment, template)
		if err != nil {
			return nil, err
		} else if !enrolled {
			record.Unenrolled = append(record.Unenrolled, template.Subject)
			continue
		}
		if len(importances) > 0 {
			if record.Explained++; record.Importances == nil {
				record.Importances = make([]float64, len(importances))
			}
			floats.Add(record.Importances, importances)
		}
		for i, set := range sets {
			if err := w.probe(ctx, job.Enrollment, set, template, trialsOf(job, record, i, template.Subject)); err != nil {
				return nil, err
			}
		}
	}
	record.Cost = w.cost
	return record, nil
}

// trialsOf returns the streams of one of the job's sets against one template, with their part of the record's scores.
func trialsOf(job *protocols.Job, record *runfolder.JobRecord, set int, subject int32) *trials.Scored {
	scores, against := record.Scores[set], job.Enrollment.Sets[set].Against
	for _, template := range job.Templates {
		if template.Subject == subject {
			break
		}
		scores = scores[trials.Count(against(template.Subject)):]
	}
	return &trials.Scored{Set: trials.Set{Streams: against(subject)}, Scores: scores[:trials.Count(against(subject))]}
}

func (w *worker) enroll(ctx context.Context, e *protocols.Enrollment, template protocols.Template) (enrolled bool, importances []float64, err error) {
	if !template.Enrollable() {
		return false, nil, nil
	}
	attempts := w.packer.Pack(len(template.Attempts), w.keystrokesOf(template.Attempts))
	seed := deriveSeed(w.run.settings.Seed, "template", e.Keyboard, w.run.attempts.Subjects[template.Subject])
	defer w.charge(&w.cost.Enrollments, &w.cost.EnrollSeconds, 1, time.Now())
	return w.Enroll(ctx, attempts, seed)
}

func timeInto(took *time.Duration, since time.Time) { *took = time.Since(since) }

func (w *worker) charge(count *int, seconds *float64, items int, since time.Time) {
	*count, *seconds = *count+items, *seconds+time.Since(since).Seconds()
}

// probe fills in the scores of the trials against the enrolled template. Failed acquisitions stay NaN.
func (w *worker) probe(ctx context.Context, e *protocols.Enrollment, set *protocols.Set, template protocols.Template, into *trials.Scored) error {
	switch {
	case e.Adaptation != nil:
		return w.scoreAdapting(ctx, e, template, into)
	case set.NewAlteration != nil:
		return w.scoreAltered(ctx, set, template.Subject, into)
	}
	return w.scoreStocked(ctx, into)
}
