package harness

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/harness/launch"
	"github.com/keybench/keybench/harness/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

const (
	// auditProbes are scored again, of which up to auditGenuine are the subject's own.
	auditProbes  = 32
	auditGenuine = 8
	// auditTolerance is the share of the SD of a template's scores by which a score may differ.
	auditTolerance = 0.01
)

// suspect is the template whose stored scores the audit tries to get again.
type suspect struct {
	// history is the jobs that its process had done, ending with its own.
	history  []*protocols.Job
	template protocols.Template
	set      int
	original *trials.Scored
}

func (s *suspect) job() *protocols.Job { return s.history[len(s.history)-1] }

// audit checks that a method's scores on one background depend on nothing but the background,
// the enrollment and the probe, and stores the verdict.
func (r *Run) audit(ctx context.Context, task Task, threads int, report func(*launch.Failure)) error {
	record, err := r.investigate(ctx, task, threads)
	if failure, ok := AsFailure(err); ok {
		report(failure)
		record = failedAudit("it failed in a fresh process that was given one attempt at a time: %s", withoutTypedText(r.attempts, failure.Reason))
		record.Retry = true
	} else if err != nil {
		return err
	}
	return r.Folder.WriteAudit(task.method, task.background.Name, record)
}

func failedAudit(format string, args ...any) runfolder.AuditRecord {
	return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditFailed, Reason: fmt.Sprintf(format, args...)}}
}

func (r *Run) investigate(ctx context.Context, task Task, threads int) (runfolder.AuditRecord, error) {
	s, reads, err := r.chooseSuspect(task)
	if s == nil {
		return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditNotRun}}, err
	}
	w, err := r.startWorker(ctx, task, threads)
	if err != nil {
		return runfolder.AuditRecord{}, err
	}
	defer w.Close()
	matches, err := w.rescore(ctx, s)
	if err != nil {
		return runfolder.AuditRecord{}, err
	}
	own, err := w.reads(ctx)
	if err != nil {
		return runfolder.AuditRecord{}, err
	}
	reads = joinReads(reads, own)
	record := runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditPassed}}
	if matches && r.trains(task) && !reads.Watched {
		record.Witness, err = w.witness(ctx)
		return record, err
	}
	w.Close() // the method may allow one process only
	switch name, when, err := r.findCheckpoint(ctx, task, threads, s, reads, matches); {
	case err != nil:
		return record, err
	case name != "":
		return failedAudit("leak: it loads %q, which was written %s and can carry one fold's typing to the other; "+
			"keep a trained model only through save and load", withoutTypedText(r.attempts, filepath.Base(name)), when), nil
	case !matches:
		return r.explainMismatch(ctx, task, threads, s)
	}
	return record, nil
}

// chooseSuspect takes the template that had the most others before it in its process, since that
// is where a leak shows best. It also sums up which files those processes read.
func (r *Run) chooseSuspect(task Task) (best *suspect, reads runfolder.Reads, err error) {
	histories, mostBefore := map[string][]*protocols.Job{}, -1
	for _, job := range r.plan.Jobs {
		if job.Background != task.background || job.Enrollment.Relearner != nil {
			continue
		}
		if done, err := r.Folder.JobDone(task.method, job.Name); err != nil {
			return nil, reads, err
		} else if !done {
			continue
		}
		record, err := r.Folder.ReadJob(task.method, job.Name)
		if err != nil {
			return nil, reads, err
		}
		reads = joinReads(reads, record.Reads)
		history := append(slices.Clip(histories[record.After]), job)
		histories[job.Name] = history
		earlier := 0
		for _, done := range history[:len(history)-1] {
			earlier += len(done.Templates)
		}
		for i, template := range job.Templates {
			set := slices.IndexFunc(job.Enrollment.Sets, func(s *protocols.Set) bool { return s.Effort == "" && len(s.Against(template.Subject)) > 0 })
			if set < 0 || earlier+i <= mostBefore {
				continue
			}
			if original := trialsOf(job, record, set, template.Subject); slices.ContainsFunc(original.Scores, isScore) {
				best, mostBefore = &suspect{history, template, set, original}, earlier+i
			}
		}
	}
	return best, reads, nil
}

func isScore(x float64) bool { return !math.IsNaN(x) }

// Agreement returns the audit's test of whether a score was got again, given all of its template's.
func Agreement(scores []float64) func(stored, again float64) bool {
	scores = slices.DeleteFunc(slices.Clone(scores), math.IsNaN)
	allowed := 0.0
	if len(scores) > 1 {
		allowed = auditTolerance * stat.StdDev(scores, nil)
	}
	return func(stored, again float64) bool {
		const rounding = 1e-12 // for a template whose scores are all alike
		return math.Abs(stored-again) <= allowed+rounding*math.Abs(stored) || !isScore(stored) && !isScore(again)
	}
}

// rescore enrolls the suspect alone, and scores some of its probes one at a time in a new order.
func (w *worker) rescore(ctx context.Context, s *suspect) (matches bool, err error) {
	if enrolled, _, err := w.enroll(ctx, s.job().Enrollment, s.template); !enrolled {
		return false, err
	}
	usable := w.run.usableTrials(s.original)
	var genuine, impostor []trial
	for _, i := range w.run.secretOrder(len(usable), "audit sample") {
		if usable[i].stream.Genuine() {
			genuine = append(genuine, usable[i])
		} else {
			impostor = append(impostor, usable[i])
		}
	}
	sample := slices.Concat(genuine[:min(len(genuine), max(auditGenuine, auditProbes-len(impostor)))], impostor)
	sample = sample[:min(len(sample), auditProbes)]
	agrees := Agreement(s.original.Scores)
	for _, i := range w.run.secretOrder(len(sample), "audit order") {
		scores, err := w.Score(ctx, w.packer.Pack(1, w.run.keystrokesOf([]int32{sample[i].attempt})))
		if err != nil || !agrees(*sample[i].score, scores[0]) {
			return false, err
		}
	}
	return true, nil
}

// explainMismatch repeats the original calls in another fresh process. If they give the stored
// scores, it was the other calls that made the difference.
func (r *Run) explainMismatch(ctx context.Context, task Task, threads int, s *suspect) (runfolder.AuditRecord, error) {
	w, err := r.startWorker(ctx, task, threads)
	if err != nil {
		return runfolder.AuditRecord{}, err
	}
	defer w.Close()
	var record *runfolder.JobRecord
	for _, job := range s.history {
		if record, err = w.do(ctx, job); err != nil {
			return runfolder.AuditRecord{}, err
		}
	}
	if !slices.EqualFunc(s.original.Scores, trialsOf(s.job(), record, s.set, s.template.Subject).Scores, Agreement(s.original.Scores)) {
		return failedAudit("not repeatable: the same calls gave other scores in a fresh process; " +
			"draw random numbers only from the generators that the SDK offers, and keep nothing in files"), nil
	}
	return failedAudit("leak: an attempt's score depends on the other attempts in its batch, on earlier probes or on other subjects' enrollments; " +
		"it may depend only on the background, the template and the attempt itself, so in score draw random numbers from the attempt's own generator"), nil
}
