package harness

import (
	"context"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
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

// scoreAltered sends the genuine probes again, shuffled among the altered ones, so that nothing sets those apart.
func (w *worker) scoreAltered(ctx context.Context, set *protocols.Set, subject int32, into *trials.Scored) error {
	if w.stock.alterations[set] == nil {
		w.stock.alterations[set] = set.NewAlteration()
	}
	alter, usable := w.stock.alterations[set], w.run.usableTrials(into)
	order := w.run.secretOrder(len(usable), set.Name, w.run.attempts.Subjects[subject])
	for from, chunk := range w.packer.Chunks(len(order), func(i int) datasets.Keystrokes {
		return alter(usable[order[i]].stream, w.data.Keystrokes(usable[order[i]].attempt))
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

// scoreAdapting lets the protocol enroll the template again between its trials.
func (w *worker) scoreAdapting(ctx context.Context, e *protocols.Enrollment, template protocols.Template, into *trials.Scored) error {
	thresholds, err := w.storedThresholds(e.Adaptation.After)
	if err != nil {
		return err
	}
	return e.Adaptation.Score(scorer{ctx, w, e, template.Subject}, template.Attempts, thresholds.Of(template.Subject), into)
}

// scorer implements protocols.Scorer for one template.
type scorer struct {
	ctx        context.Context
	worker     *worker
	enrollment *protocols.Enrollment
	subject    int32
}

func (s scorer) Enroll(attempts []int32) (bool, error) {
	enrolled, _, err := s.worker.enroll(s.ctx, s.enrollment, protocols.Template{Subject: s.subject, Attempts: attempts})
	return enrolled, err
}

func (s scorer) Score(into *trials.Scored) error { return s.worker.scoreStocked(s.ctx, into) }

// storedThresholds chooses a method's thresholds on a finished result, once for all workers.
func (w *worker) storedThresholds(planned protocols.Planned) (thresholds trials.Thresholds, err error) {
	r := w.run
	r.thresholdsMutex.Lock()
	defer r.thresholdsMutex.Unlock()
	key := methodSet{w.method, planned.Set}
	if r.thresholds[key] == nil {
		r.thresholds[key], err = scorecards.ThresholdsOf(r.Folder, w.method, planned, metrics.Curve.Threshold)
	}
	return r.thresholds[key], err
}

type methodSet struct {
	method int
	set    string
}
