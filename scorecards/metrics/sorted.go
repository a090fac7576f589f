// Package metrics is the arithmetic from scores to error rates. A higher score means more like the
// claimed subject, a trial is accepted when its score is at least the threshold, and a failed
// trial (NaN) is never accepted. An undefined figure is NaN.
package metrics

import (
	"math"
	"slices"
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

// Sorted is a set's trials in the order of their scores. Sorting is the costly step, so it is done once,
// and every curve and resample comes from that order.
type Sorted struct {
	*trials.Scored
	// Models has one for all trials, or else one for each fold. Two models' scores never meet, since they may be on different scales.
	Models []*Model
	// Folds has the curve of each fold's templates.
	Folds [trials.Folds]Curve
	// Subjects has each subject number's own EERs, which are NaN without trials of both kinds.
	Subjects []SubjectEER
}

// SubjectEER is a subject's [Curve.EER] and [Curve.NearestEER].
type SubjectEER struct{ EER, Nearest float64 }

// Model is the trials that one model scored.
type Model struct {
	Curve
	// halves are the folds of a sole model's templates, or else the quarters of this fold.
	halves  []Curve
	scored  *trials.Scored
	entries []entry
}

// Sort sorts the trials of so many models: 1, or one for each fold.
func Sort(scored *trials.Scored, models int) *Sorted {
	subjects := 0
	for _, stream := range scored.Streams {
		subjects = max(subjects, int(stream.Claimed)+1, int(stream.Typist)+1)
	}
	s := &Sorted{Scored: scored, Subjects: make([]SubjectEER, subjects)}
	var pooling sync.WaitGroup
	for i := range models {
		m := &Model{scored: scored}
		if s.Models = append(s.Models, m); models > 1 {
			m.scored = scored.OfFold(i)
		}
		m.entries = sortedEntries(m.scored)
		pooling.Go(func() {
			m.Curve = m.curves(make([]float64, len(m.scored.Scores)), subjects, 1, func(int) int { return 0 })[0]
		})
		room := make([]float64, len(m.scored.Scores)) // the subjects' curves use it first
		curves := m.curves(room, subjects, subjects, func(claimed int) int { return claimed })
		for subject := i; subject < subjects; subject += models {
			s.Subjects[subject] = SubjectEER{curves[subject].EER(), curves[subject].NearestEER()}
		}
		m.halves = m.curves(room, subjects, 2, func(claimed int) int { return claimed / models % 2 })
	}
	pooling.Wait()
	if copy(s.Folds[:], s.Models[0].halves); models > 1 {
		s.Folds = [trials.Folds]Curve{s.Models[0].Curve, s.Models[1].Curve}
	}
	return s
}

// Mean averages a figure over the models that have trials of both kinds. It is NaN if none has.
func (s *Sorted) Mean(figure func(Curve) float64) float64 {
	sum, defined := 0.0, s.defined()
	for _, m := range defined {
		sum += figure(m.Curve)
	}
	return sum / float64(len(defined))
}

func (s *Sorted) defined() []*Model {
	return slices.DeleteFunc(slices.Clone(s.Models), func(m *Model) bool { return !m.Defined() })
}

// EER is the mean of the models'.
func (s *Sorted) EER() float64 { return s.Mean(Curve.EER) }

// SubjectEERs lists those of the subjects who have one, and nothing where no identity is known.
func (s *Sorted) SubjectEERs() []float64 {
	return s.ofSubjects(func(e SubjectEER) float64 { return e.EER })
}

// NearestSubjectEERs is SubjectEERs for [Curve.NearestEER].
func (s *Sorted) NearestSubjectEERs() []float64 {
	return s.ofSubjects(func(e SubjectEER) float64 { return e.Nearest })
}

func (s *Sorted) ofSubjects(figure func(SubjectEER) float64) (values []float64) {
	for _, own := range s.Subjects {
		if !s.Anonymous && !math.IsNaN(own.EER) {
			values = append(values, figure(own))
		}
	}
	return values
}

// Totals counts the trials of all models: those with a score as accepted, and the failed ones as rejected.
func (s *Sorted) Totals() (counts Counts) {
	for _, m := range s.Models {
		counts = counts.Plus(m.At(math.Inf(-1)))
	}
	return counts
}

// curves deals the sorted scores out to groups of claimed subjects. The curves share room, which has a place for each trial.
func (m *Model) curves(room []float64, subjects, groups int, groupOf func(claimed int) int) []Curve {
	curves := make([]Curve, groups)
	// sides has each subject's impostor side, then its genuine side.
	sides := make([]*Side, 2*subjects)
	for subject := range subjects {
		curve := &curves[groupOf(subject)]
		sides[2*subject], sides[2*subject+1] = &curve.Impostor, &curve.Genuine
	}
	sideOf := func(claimed, typist int32) *Side {
		if claimed == typist {
			return sides[2*claimed+1]
		}
		return sides[2*claimed]
	}
	for _, stream := range m.scored.Streams {
		sideOf(stream.Claimed, stream.Typist).Trials += int(stream.Count)
	}
	for i := range curves {
		for _, side := range []*Side{&curves[i].Genuine, &curves[i].Impostor} {
			side.Scores, room = room[:0:side.Trials], room[side.Trials:]
		}
	}
	for _, e := range m.entries {
		side := sideOf(e.claimed, e.typist)
		side.Scores = append(side.Scores, e.score())
	}
	return curves
}
