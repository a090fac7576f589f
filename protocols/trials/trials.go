// Package trials describes who was tried against whose template. It holds no typing, so a run can store it.
package trials

import (
	"iter"
	"slices"
	"sort"
)

// Folds is the number of folds.
const Folds = 2

// Fold is 0 for fold A and 1 for fold B. Subjects, numbered in order, alternate.
func Fold(subject int32) int { return int(subject % Folds) }

// FoldName is "A" or "B".
func FoldName(fold int) string { return string(rune('A' + fold)) }

// Thresholds has one for each fold or, where each fold has its own model, one for each quarter.
type Thresholds []float64

// Of returns the one that a subject's template uses.
func (t Thresholds) Of(subject int32) float64 { return t[int(subject)%len(t)] }

// Stream is one typist's probes against one subject's template, in the order they were typed.
type Stream struct {
	Claimed, Typist int32
	// Probe is the number of the first attempt; the other Count - 1 follow it.
	Probe, Count int32
}

// Genuine reports whether the typist is the claimed subject.
func (s Stream) Genuine() bool { return s.Claimed == s.Typist }

// SamePair reports whether two streams have the same claimed subject and typist.
func (s Stream) SamePair(other Stream) bool {
	return s.Claimed == other.Claimed && s.Typist == other.Typist
}

// Probe is what the figures need to know of an attempt.
type Probe struct {
	// Session is 1 in the typist's first probe session, 2 in the second, and so on.
	Session int32
	// Keystrokes leaves out those that an earlier, overlapping probe has.
	Keystrokes int32
}

// Set is the trials behind a result. No stream is empty, and a pair of subjects' streams are next to each other.
type Set struct {
	// Claimed are the subjects for whom an enrollment is tried.
	Claimed []int32
	Streams []Stream
	// Anonymous says that nobody's identity is known: the streams only tell genuine from impostor.
	Anonymous bool
}

// Len is the number of trials.
func (s *Set) Len() int { return Count(s.Streams) }

// Count is the number of trials in the streams.
func Count(streams []Stream) int {
	total := 0
	for _, stream := range streams {
		total += int(stream.Count)
	}
	return total
}

// Scored is a set with one method's scores.
type Scored struct {
	Set
	// Scores follow the streams, end to end. NaN is a failed trial; all others are finite.
	Scores []float64
	// Unenrolled are the claimed subjects whose enrollment failed.
	Unenrolled []int32
}

// All yields each stream with its scores.
func (s *Scored) All() iter.Seq2[Stream, []float64] {
	return func(yield func(Stream, []float64) bool) {
		rest := s.Scores
		for _, stream := range s.Streams {
			if !yield(stream, rest[:stream.Count]) {
				return
			}
			rest = rest[stream.Count:]
		}
	}
}

// InSession returns where the probes of one probe session are within the stream.
func (s Stream) InSession(probes []Probe, session int32) (from, to int32) {
	own := probes[s.Probe:][:s.Count]
	start := func(session int32) int32 {
		return int32(sort.Search(len(own), func(i int) bool { return own[i].Session >= session }))
	}
	return start(session), start(session + 1)
}

// InSession keeps the trials of everyone's nth probe session.
func (s *Scored) InSession(probes []Probe, session int32) *Scored {
	kept := &Scored{Set: Set{Claimed: s.Claimed}, Unenrolled: s.Unenrolled}
	for stream, scores := range s.All() {
		if from, to := stream.InSession(probes, session); from < to {
			stream.Probe, stream.Count = stream.Probe+from, to-from
			kept.Streams, kept.Scores = append(kept.Streams, stream), append(kept.Scores, scores[from:to]...)
		}
	}
	return kept
}

// OfFold keeps the trials against one fold's templates. It may share the memory of s.
func (s *Scored) OfFold(fold int) *Scored {
	other := func(subject int32) bool { return Fold(subject) != fold }
	kept := &Scored{Set: Set{Claimed: slices.DeleteFunc(slices.Clone(s.Claimed), other)}, Unenrolled: slices.DeleteFunc(slices.Clone(s.Unenrolled), other)}
	// A run stores each fold's trials in one stretch, which then needs no copy.
	for from, first := 0, 0; from < len(s.Streams); {
		to := from + 1
		for to < len(s.Streams) && Fold(s.Streams[to].Claimed) == Fold(s.Streams[from].Claimed) {
			to++
		}
		end := first + Count(s.Streams[from:to])
		if streams, scores := s.Streams[from:to:to], s.Scores[first:end:end]; !other(streams[0].Claimed) && kept.Streams == nil {
			kept.Streams, kept.Scores = streams, scores
		} else if !other(streams[0].Claimed) {
			kept.Streams, kept.Scores = append(kept.Streams, streams...), append(kept.Scores, scores...)
		}
		from, first = to, end
	}
	return kept
}
