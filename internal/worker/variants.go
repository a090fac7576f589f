package worker

import (
	"context"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
)

// This file scores the protocols that do more than try the sent probes on a fixed template.

// Trial is a usable probe with the place of its score.
type Trial struct {
	Stream  trials.Stream
	Attempt int32
	Score   *float64
}

// UsableTrials leaves out the failed acquisitions.
func (m *Method) UsableTrials(scored *trials.Scored) []Trial {
	var usable []Trial
	for stream, scores := range scored.All() {
		for _, attempt := range m.Attempts.Usable(stream.Probe, stream.Probe+stream.Count) {
			usable = append(usable, Trial{stream, attempt, &scores[attempt-stream.Probe]})
		}
	}
	return usable
}

// ScoreAlone scores so many copies of one probe of a set, with no other probe, and returns the last score.
func (w *Worker) ScoreAlone(ctx context.Context, set *protocols.Set, trial Trial, copies int) (last float64, _ error) {
	probe := w.data.Keystrokes(trial.Attempt)
	if set.NewAlteration != nil {
		probe = set.NewAlteration()(trial.Stream, probe)
	}
	for _, chunk := range w.packer.Calls(copies, func(int) datasets.Keystrokes { return probe }) {
		scores, err := w.process.Score(ctx, chunk)
		if err != nil {
			return 0, err
		}
		last = scores[len(scores)-1]
	}
	return last, nil
}

// scoreAltered sends the genuine probes again, shuffled among the altered ones, so that nothing sets those apart.
func (w *Worker) scoreAltered(ctx context.Context, set *protocols.Set, subject int32, into *trials.Scored) error {
	if w.probes.alterations[set] == nil {
		w.probes.alterations[set] = set.NewAlteration()
	}
	alter, usable := w.probes.alterations[set], w.method.UsableTrials(into)
	order := w.method.SecretOrder(len(usable), set.Name, w.method.Attempts.Subjects[subject])
	for from, chunk := range w.packer.Calls(len(order), func(i int) datasets.Keystrokes {
		return alter(usable[order[i]].Stream, w.data.Keystrokes(usable[order[i]].Attempt))
	}) {
		start := time.Now()
		scores, err := w.process.Score(ctx, chunk)
		if err != nil {
			return err
		}
		w.addCost(&w.cost.Scores, &w.cost.ScoreSeconds, len(scores), start)
		for i, score := range scores {
			*usable[order[from+i]].Score = score
		}
	}
	return nil
}

// scoreAdapting lets the protocol enroll the template again between its trials.
func (w *Worker) scoreAdapting(ctx context.Context, e *protocols.Enrollment, template protocols.Template, into *trials.Scored) error {
	thresholds, err := w.method.storedThresholds(e.Adaptation.After)
	if err != nil {
		return err
	}
	return e.Adaptation.Score(scorer{ctx, w, e, template.Subject, map[int32][]float64{}}, template.Attempts, thresholds.Of(template.Subject), into)
}

// scorer implements protocols.Scorer for one template.
type scorer struct {
	ctx        context.Context
	worker     *Worker
	enrollment *protocols.Enrollment
	subject    int32
	// features are those of the attempts enrolled so far, most of which the next enrollment has again.
	features map[int32][]float64
}

func (s scorer) Enroll(attempts []int32) (bool, error) {
	w := s.worker
	enrolled, _, err := w.enroll(s.ctx, s.enrollment, s.subject, w.packer.PackAgain(attempts, w.keystrokesOf(attempts), s.features))
	return enrolled, err
}

func (s scorer) Score(into *trials.Scored) error { return s.worker.scoreSent(s.ctx, into) }
