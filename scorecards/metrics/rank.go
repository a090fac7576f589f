// Package metrics is the arithmetic from scores to error rates. A higher score means more like the
// claimed subject, a trial is accepted when its score is at least the threshold, and a failed
// trial (NaN) is never accepted. An undefined figure is NaN.
package metrics

import (
	"math"
	"sync"

	"github.com/keybench/keybench/protocols/trials"
)

// entry is a trial that has a score.
type entry struct {
	// key orders like the score.
	key             uint64
	claimed, typist int32
}

func keyOf(score float64) uint64 {
	raw := math.Float64bits(score + 0) // adding zero turns -0 into 0
	return raw ^ (uint64(int64(raw)>>63) | 1<<63)
}

func (e entry) score() float64 {
	return math.Float64frombits(e.key ^ (uint64(int64(^e.key)>>63) | 1<<63))
}

// Ranking is a set's trials sorted by score. Sorting is the costly step, so it is done once, and
// every curve and resample comes from that order.
type Ranking struct {
	*trials.Scored
	// Pooled is the curve of all trials, and Folds those of each fold's templates.
	Pooled Curve
	Folds  [trials.Folds]Curve
	// SubjectEERs has each subject number's own EER, which is NaN without trials of both kinds.
	SubjectEERs []float64

	entries []entry
	// subjects is one more than the highest subject number.
	subjects int
}

// Rank sorts the trials.
func Rank(scored *trials.Scored) *Ranking {
	r := &Ranking{Scored: scored, entries: sortedEntries(scored)}
	for _, stream := range scored.Streams {
		r.subjects = max(r.subjects, int(stream.Claimed)+1, int(stream.Typist)+1)
	}
	var pooling sync.WaitGroup
	pooling.Go(func() { r.Pooled = r.curves(make([]float64, len(r.Scores)), 1, func(int32) int { return 0 })[0] })
	room := make([]float64, len(r.Scores)) // the subjects' curves use it first
	for _, curve := range r.curves(room, r.subjects, func(claimed int32) int { return int(claimed) }) {
		r.SubjectEERs = append(r.SubjectEERs, curve.EER())
	}
	copy(r.Folds[:], r.curves(room, trials.Folds, trials.Fold))
	pooling.Wait()
	return r
}

// curves deals the sorted scores out to groups of claimed subjects. The curves share room, which has a place for each trial.
func (r *Ranking) curves(room []float64, groups int, groupOf func(claimed int32) int) []Curve {
	curves := make([]Curve, groups)
	// sides has each subject's impostor side, then its genuine side.
	sides := make([]*Side, 2*r.subjects)
	for subject := range r.subjects {
		curve := &curves[groupOf(int32(subject))]
		sides[2*subject], sides[2*subject+1] = &curve.Impostor, &curve.Genuine
	}
	sideOf := func(claimed, typist int32) *Side {
		if claimed == typist {
			return sides[2*claimed+1]
		}
		return sides[2*claimed]
	}
	for _, stream := range r.Streams {
		sideOf(stream.Claimed, stream.Typist).Trials += int(stream.Count)
	}
	for i := range curves {
		for _, side := range []*Side{&curves[i].Genuine, &curves[i].Impostor} {
			side.Scores, room = room[:0:side.Trials], room[side.Trials:]
		}
	}
	for _, e := range r.entries {
		side := sideOf(e.claimed, e.typist)
		side.Scores = append(side.Scores, e.score())
	}
	return curves
}
