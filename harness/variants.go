package harness

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

// This file scores the protocols that do more than try stocked probes on a fixed template.

// trial is a usable probe with the place of its score.
type trial struct {
	stream  trials.Stream
	attempt int32
	score   *float64
}

func (r *Run) usableTrials(scored *trials.Scored) []trial {
	var usable []trial
	for stream, scores := range scored.All() {
		for _, attempt := range r.attempts.Usable(stream.Probe, stream.Probe+stream.Count) {
			usable = append(usable, trial{stream, attempt, &scores[attempt-stream.Probe]})
		}
	}
	return usable
}

// scoreImitated sends the genuine probes again, shuffled among the retimed ones, so that nothing sets those apart.
func (w *worker) scoreImitated(ctx context.Context, e *protocols.Enrollment, set *protocols.Set, template protocols.Template, into *trials.Scored) error {
	habits := func(subject int32) *protocols.Habits {
		if w.stock.habits[subject] == nil {
			w.stock.habits[subject] = protocols.NewHabits(w.run.attempts, e.Template(subject).Attempts)
		}
		return w.stock.habits[subject]
	}
	usable := w.run.usableTrials(into)
	order := w.run.secretOrder(len(usable), set.Name, w.run.attempts.Subjects[template.Subject])
	for from, chunk := range w.packer.Chunks(len(order), func(i int) datasets.Keystrokes {
		t := usable[order[i]]
		typed := w.run.attempts.Keystrokes(t.attempt)
		if t.stream.Genuine() {
			return typed
		}
		return habits(t.stream.Typist).Imitate(habits(template.Subject), set.Effort, typed)
	}) {
		start := time.Now()
		scores, err := w.Score(ctx, chunk)
		if err != nil {
			return err
		}
		w.charge(&w.cost.Scores, &w.cost.ScoreSeconds, len(scores), start)
		for i, score := range scores {
			*usable[order[from+i]].score = score
		}
	}
	return nil
}

// relearn scores one probe session at a time, and renews the template only with what lies behind it.
func (w *worker) relearn(ctx context.Context, e *protocols.Enrollment, template protocols.Template, into *trials.Scored) error {
	thresholds, err := w.storedThresholds(e.Relearner.Thresholds)
	if err != nil {
		return err
	}
	probes, threshold := w.run.plan.Probes, thresholds[trials.Fold(template.Subject)]
	enrolled, current := true, template.Attempts
	for number := int32(1); number <= e.Relearner.Sessions; number++ {
		session := into.InSession(probes, number)
		if len(session.Streams) == 0 {
			break
		}
		if !slices.Equal(current, template.Attempts) {
			template.Attempts = current
			if enrolled, _, err = w.enroll(ctx, e, template); err != nil {
				return err
			}
		}
		if !enrolled {
			break // nothing more is accepted, so nothing would renew the template
		}
		if err := w.scoreStocked(ctx, session); err != nil {
			return err
		}
		rest := session.Scores
		for stream, scores := range into.All() {
			from, to := stream.InSession(probes, number)
			rest = rest[copy(scores[from:to], rest):]
		}
		current = e.Relearner.Renew(current, protocols.FirstImpostor(into.Streams), session, threshold)
	}
	return nil
}

// storedThresholds chooses a method's thresholds on a finished set, once for all workers.
func (w *worker) storedThresholds(set string) (metrics.Thresholds, error) {
	r := w.run
	r.thresholdsMutex.Lock()
	defer r.thresholdsMutex.Unlock()
	key := methodSet{w.method, set}
	if _, known := r.thresholds[key]; !known {
		outcome, err := r.Folder.Outcome(w.method, set)
		if err != nil {
			return metrics.Thresholds{}, err
		} else if outcome.Failure != "" {
			return metrics.Thresholds{}, errors.New("relearning was started without the scores that its thresholds come from")
		}
		r.thresholds[key] = metrics.Rank(outcome.Scored).Thresholds()
	}
	return r.thresholds[key], nil
}

type methodSet struct {
	method int
	set    string
}
