package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/harness/internal/schedule"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/scorecards"
)

const (
	// auditProbes are scored again, of which up to auditGenuine are the subject's own.
	auditProbes  = 32
	auditGenuine = 8
)

// audit checks that a method's scores on one background depend on nothing but the background,
// the enrollment and the probe, and stores the verdict.
func (r *Run) audit(ctx context.Context, task Task, slot *schedule.Worker[Task]) error {
	record, err := r.investigate(ctx, task, slot)
	if failure, ok := errors.AsType[*launch.Failure](err); ok {
		r.reportFailure(task.method, failure)
		record = failedAudit("it failed in a fresh process that was given one attempt at a time: %s", failure.Reason)
		record.Retry = true
	} else if err != nil {
		return err
	}
	return r.Folder.WriteAudit(task.method, task.background.Name, record)
}

func failedAudit(format string, args ...any) runfolder.AuditRecord {
	return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditFailed, Reason: fmt.Sprintf(format, args...)}}
}

func (r *Run) investigate(ctx context.Context, task Task, slot *schedule.Worker[Task]) (runfolder.AuditRecord, error) {
	suspects, err := r.chooseSuspects(task)
	if len(suspects) == 0 {
		return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditNotRun}}, err
	}
	w, err := r.startWorker(ctx, task, slot)
	if err != nil {
		return runfolder.AuditRecord{}, err
	}
	defer w.Close()
	for _, s := range suspects {
		if matches, err := w.rescore(ctx, s); err != nil {
			return runfolder.AuditRecord{}, err
		} else if !matches {
			w.Close() // the method may allow one process only
			return r.explainMismatch(ctx, task, slot, s)
		}
	}
	return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditPassed}}, nil
}

// rescore enrolls the suspect alone, and scores some of its probes, from all its sets, one at a time in a new order.
func (w *worker) rescore(ctx context.Context, s *suspect) (matches bool, err error) {
	if enrolled, _, err := w.enroll(ctx, s.job().Enrollment, s.template); !enrolled {
		return false, err
	}
	var usable []trial
	for i, set := range s.job().Enrollment.Sets {
		retimed := func(t trial) bool { return set.NewAlteration != nil && !t.stream.Genuine() }
		usable = append(usable, slices.DeleteFunc(w.run.usableTrials(trialsOf(s.job(), s.record, i, s.template.Subject)), retimed)...)
	}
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
	agrees := Agreement(s.scores(s.record))
	for _, i := range w.run.secretOrder(len(sample), "audit order") {
		scores, err := w.Score(ctx, w.packer.Pack(1, w.keystrokesOf([]int32{sample[i].attempt})))
		if err != nil || !agrees(*sample[i].score, scores[0]) {
			return false, err
		}
	}
	return true, nil
}

// explainMismatch repeats the original calls in another fresh process. If they give the stored
// scores, it was the other calls that made the difference.
func (r *Run) explainMismatch(ctx context.Context, task Task, slot *schedule.Worker[Task], s *suspect) (runfolder.AuditRecord, error) {
	w, err := r.startWorker(ctx, task, slot)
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
	if stored := s.scores(s.record); !slices.EqualFunc(stored, s.scores(record), Agreement(stored)) {
		fix := "put a network in evaluation mode (model.eval() in PyTorch) after train and after load, "
		if w.loaded && !s.record.Loaded {
			fix += "have load restore all that train learned, "
		}
		return failedAudit("not repeatable: the same calls gave other scores in a fresh process; "+
			"%sand draw random numbers only from the generators that the SDK offers", fix), nil
	}
	fix := "keep a network in evaluation mode, and draw random numbers from the attempt's own generator"
	if !r.entrants[task.method].Program.IsPython() { // whose SDK hands out copies
		fix += "; also do not write to the attempts or keep them"
	}
	return failedAudit("leak: an attempt's score depends on the other attempts in its batch, on earlier probes or on other subjects' enrollments; "+
		"it may depend only on the background, the template and the attempt itself, so in score %s", fix), nil
}
