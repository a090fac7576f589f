package worker

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
)

// Worker is a method's process that is ready for the jobs of one background.
type Worker struct {
	// Loaded is set if another process trained the model.
	Loaded bool

	process *client.Method
	method  *Method
	// data has the attempts as the protocol cuts them.
	data   *datasets.Attempts
	packer *client.Packer
	// startUp is what it would cost to get another process this far.
	startUp time.Duration
	// sendTime and jobTime are those of the latest sending of probes, and job.
	sendTime, jobTime time.Duration
	probes            *probes
	// lastJob is the latest job that this process has done.
	lastJob string
	cost    runfolder.Cost
}

// Close ends the process. It may be called twice.
func (w *Worker) Close() { w.process.Close() }

// Times are what another process would cost before its first job, and what the latest job took.
func (w *Worker) Times() (startUp, job time.Duration) { return w.startUp + w.sendTime, w.jobTime }

func (w *Worker) keystrokesOf(attempts []int32) func(int) datasets.Keystrokes {
	return func(i int) datasets.Keystrokes { return w.data.Keystrokes(attempts[i]) }
}

// Do enrolls each of the job's templates, and scores all its trials.
func (w *Worker) Do(ctx context.Context, job *protocols.Job) (*runfolder.JobRecord, error) {
	if err := w.sendProbes(ctx, job); err != nil {
		return nil, err
	}
	defer timeInto(&w.jobTime, time.Now())
	sets := job.Enrollment.Sets
	record := &runfolder.JobRecord{Scores: make([][]float64, len(sets)), After: w.lastJob, Loaded: w.Loaded}
	for i, set := range sets {
		count := 0
		for _, template := range job.Templates {
			count += trials.Count(set.Against(template.Subject))
		}
		record.Scores[i] = slices.Repeat([]float64{math.NaN()}, count)
	}
	w.lastJob = job.Name
	for _, template := range job.Templates {
		if template.Enrollable() && job.Enrollment.Adaptation == nil && len(sets) > 0 && sets[0].NewAlteration == nil {
			w.process.Expect(func() []uint32 { return w.probes.want(TrialsOf(job, record, 0, template.Subject)) })
		}
		enrolled, importances, err := w.Enroll(ctx, job.Enrollment, template)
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
			if err := w.probe(ctx, job.Enrollment, set, template, TrialsOf(job, record, i, template.Subject)); err != nil {
				return nil, err
			}
		}
	}
	record.Cost, w.cost = w.cost, runfolder.Cost{}
	record.Deterministic, record.NoDraws = !w.process.Random, w.process.Random && !w.process.Drew
	return record, nil
}

// TrialsOf returns the streams of one of the job's sets against one template, with their part of the record's scores.
func TrialsOf(job *protocols.Job, record *runfolder.JobRecord, set int, subject int32) *trials.Scored {
	scores, against := record.Scores[set], job.Enrollment.Sets[set].Against
	for _, template := range job.Templates {
		if template.Subject == subject {
			break
		}
		scores = scores[trials.Count(against(template.Subject)):]
	}
	return &trials.Scored{Set: trials.Set{Streams: against(subject)}, Scores: scores[:trials.Count(against(subject))]}
}

// Enroll replaces the process's template, and reports whether the method made one.
func (w *Worker) Enroll(ctx context.Context, e *protocols.Enrollment, template protocols.Template) (enrolled bool, importances []float64, err error) {
	if !template.Enrollable() {
		return false, nil, nil
	}
	return w.enroll(ctx, e, template.Subject, w.packer.Pack(len(template.Attempts), w.keystrokesOf(template.Attempts)))
}

func (w *Worker) enroll(ctx context.Context, e *protocols.Enrollment, subject int32, attempts *wire.Attempts) (bool, []float64, error) {
	seed := DeriveSeed(w.method.seed(), "template", e.Keyboard, w.method.Attempts.Subjects[subject])
	defer w.addCost(&w.cost.Enrollments, &w.cost.EnrollSeconds, 1, time.Now())
	return w.process.Enroll(ctx, attempts, seed)
}

func timeInto(took *time.Duration, since time.Time) { *took = time.Since(since) }

func (w *Worker) addCost(count *int, seconds *float64, items int, since time.Time) {
	*count, *seconds = *count+items, *seconds+time.Since(since).Seconds()
}

// probe fills in the scores of the trials against the enrolled template. Failed acquisitions stay NaN.
func (w *Worker) probe(ctx context.Context, e *protocols.Enrollment, set *protocols.Set, template protocols.Template, into *trials.Scored) error {
	switch {
	case e.Adaptation != nil:
		return w.scoreAdapting(ctx, e, template, into)
	case set.NewAlteration != nil:
		return w.scoreAltered(ctx, set, template.Subject, into)
	}
	return w.scoreSent(ctx, into)
}
