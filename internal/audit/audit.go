// Package audit checks that a method's scores depend on nothing but the background, the enrollment and the probe.
package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

const (
	// sampleSize probes are scored again, of which up to sampleGenuine are the subject's own.
	sampleSize    = 32
	sampleGenuine = 8
	// copies of one of them are scored at the end.
	copies = 100
)

// Interrupted is the verdict on a method that failed during its audit, which --resume tries again.
func Interrupted(failure *launch.Failure) runfolder.AuditRecord {
	record := failed("it failed in a fresh process that was given one attempt at a time: %s", failure.Reason)
	record.Retry = true
	return record
}

func failed(format string, args ...any) runfolder.AuditRecord {
	return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditFailed, Reason: fmt.Sprintf(format, args...)}}
}

// Background audits the stored scores of one background.
func Background(ctx context.Context, m *worker.Method, background *protocols.Background, slot worker.Slot) (runfolder.AuditRecord, error) {
	templates, err := chooseTemplates(m, background)
	if len(templates) == 0 {
		return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditNotRun}}, err
	}
	w, err := m.Start(ctx, background, logName(background), slot)
	if err != nil {
		return runfolder.AuditRecord{}, err
	}
	defer w.Close()
	for _, s := range templates {
		if matches, err := rescore(ctx, m, w, s); err != nil {
			return runfolder.AuditRecord{}, err
		} else if !matches {
			w.Close() // the method may allow one process only
			return explainMismatch(ctx, m, slot, s)
		}
	}
	return runfolder.AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditPassed}}, nil
}

func logName(background *protocols.Background) string { return "audit-" + background.Name }

// rescore enrolls the template alone, and scores some of its probes, from all its sets, one at a time in a new order.
func rescore(ctx context.Context, m *worker.Method, w *worker.Worker, s *scoredTemplate) (matches bool, err error) {
	if enrolled, _, err := w.Enroll(ctx, s.job().Enrollment, s.template); !enrolled {
		return false, err
	}
	var usable, genuine, impostor []probe
	for i, set := range s.job().Enrollment.Sets {
		for _, trial := range m.UsableTrials(worker.TrialsOf(s.job(), s.record, i, s.template.Subject)) {
			usable = append(usable, probe{trial, set})
		}
	}
	for _, i := range m.SecretOrder(len(usable), "audit sample") {
		if usable[i].Stream.Genuine() {
			genuine = append(genuine, usable[i])
		} else {
			impostor = append(impostor, usable[i])
		}
	}
	sample := slices.Concat(genuine[:min(len(genuine), max(sampleGenuine, sampleSize-len(impostor)))], impostor)
	sample = sample[:min(len(sample), sampleSize)]
	agrees := Agreement(s.scores(s.record))
	for _, i := range m.SecretOrder(len(sample), "audit order") {
		score, err := w.ScoreAlone(ctx, sample[i].set, sample[i].Trial, 1)
		if err != nil || !agrees(*sample[i].Score, score) {
			return false, err
		}
	}
	// What a probe leaves behind adds up over its copies, and rounding does not.
	repeated := sample[max(0, slices.IndexFunc(sample, func(p probe) bool { return isScore(*p.Score) }))]
	if _, err := w.ScoreAlone(ctx, repeated.set, repeated.Trial, copies); err != nil {
		return false, err
	}
	score, err := w.ScoreAlone(ctx, repeated.set, repeated.Trial, 1)
	return agrees(*repeated.Score, score), err
}

type probe struct {
	worker.Trial
	set *protocols.Set
}

// explainMismatch repeats the original calls in another fresh process. If they give the stored
// scores, it was the other calls that made the difference.
func explainMismatch(ctx context.Context, m *worker.Method, slot worker.Slot, s *scoredTemplate) (runfolder.AuditRecord, error) {
	w, err := m.Start(ctx, s.job().Background, logName(s.job().Background), slot)
	if err != nil {
		return runfolder.AuditRecord{}, err
	}
	defer w.Close()
	var record *runfolder.JobRecord
	for _, job := range s.history {
		if record, err = w.Do(ctx, job); err != nil {
			return runfolder.AuditRecord{}, err
		}
	}
	if stored := s.scores(s.record); !slices.EqualFunc(stored, s.scores(record), Agreement(stored)) {
		fix := "put a network in evaluation mode (model.eval() in PyTorch) after train and after load, "
		if w.Loaded && !s.record.Loaded {
			fix += "have load restore all that train learned, "
		}
		return failed("not repeatable: the same calls gave other scores in a fresh process; "+
			"%sand draw random numbers only from the generators that the SDK offers", fix), nil
	}
	fix := "keep a network in evaluation mode, and draw random numbers from the attempt's own generator"
	if !m.Program.IsPython() { // whose SDK hands out copies
		fix += "; also do not write to the attempts or keep them"
	}
	return failed("leak: an attempt's score depends on the other attempts in its batch, on earlier probes or on other subjects' enrollments; "+
		"it may depend only on the background, the template and the attempt itself, so in score and embed %s", fix), nil
}
