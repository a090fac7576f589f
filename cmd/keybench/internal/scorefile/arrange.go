package scorefile

import (
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols/trials"
)

// arrange puts the trials in an order that owes nothing to the file's: by claimed subject, typist and probe key.
func (f *bobFile) arrange() (*Trials, error) {
	t, hash := &Trials{Marks: f.marks.marks, TwoModels: f.at.models >= 0}, newFingerprint("subjects")
	subjectOf, numbers, err := f.orderSubjects(t)
	if err != nil {
		return nil, err
	}
	hash.number(len(t.Subjects))
	for _, name := range t.Subjects {
		hash.text(name)
	}
	probeOf, typists := f.orderProbes(len(t.Subjects), subjectOf, hash)
	f.probes, f.typists = names{}, chunks[int32]{}
	release(len(probeOf))
	places, starts := f.orderTrials(t, subjectOf, probeOf)
	f.trials = chunks[trial]{}
	release(len(places))
	t.makeStreams(places, starts, typists, hash)
	t.Fingerprint = hash.sum()
	if f.at.key < 0 {
		t.Repeats = 0
	}
	for subject := range int32(len(t.Subjects)) {
		if f.at.enrolled >= 0 && starts[subject] < starts[subject+1] {
			t.Claimed = append(t.Claimed, subject)
		}
	}
	if t.TwoModels {
		t.splitFolds(subjectOf, numbers)
	}
	if err := f.noteClaims(t, subjectOf); err != nil {
		return nil, err
	}
	return t.orAnonymous(), nil
}

// release hands back what a large file's last step left behind, so that the steps' memory does not add up.
func release(items int) {
	if items > 1<<20 {
		debug.FreeOSMemory()
	}
}

// orderProbes numbers the probes by typist and key. It returns the number of each spelling, and the typist of each number.
func (f *bobFile) orderProbes(subjects int, subjectOf []int32, hash *fingerprint) (probeOf, typists []int32) {
	f.probes.slots = nil
	release(f.typists.length)
	starts := make([]int32, subjects+1)
	for _, part := range f.typists.parts {
		for _, typist := range part {
			starts[subjectOf[typist]+1]++
		}
	}
	next, order, probe := accumulate(starts), make([]int32, f.typists.length), int32(0)
	for _, part := range f.typists.parts {
		for _, typist := range part {
			order[next[subjectOf[typist]]] = probe
			next[subjectOf[typist]]++
			probe++
		}
	}
	key := func(probe int32) string {
		spelling := f.probes.at(probe)
		return spelling[strings.IndexByte(spelling, keyMark)+1:]
	}
	inParallel(subjects, func(from, to int) {
		for typist := from; typist < to; typist++ {
			slices.SortFunc(order[starts[typist]:starts[typist+1]], func(a, b int32) int { return datasets.CompareNatural(key(a), key(b)) })
		}
	})
	probeOf, typists = make([]int32, len(order)), make([]int32, 0, len(order))
	for typist := range int32(subjects) {
		own := order[starts[typist]:starts[typist+1]]
		for i, probe := range own {
			if i == 0 || key(probe) != key(own[i-1]) {
				typists = append(typists, typist)
				hash.number(int(typist) + 1)
				hash.text(key(probe))
			}
			probeOf[probe] = int32(len(typists) - 1)
		}
	}
	hash.number(0)
	return probeOf, typists
}

// orderTrials fills in the scores. It returns each one's probe, and where each claimed subject's begin.
func (f *bobFile) orderTrials(t *Trials, subjectOf, probeOf []int32) (probes, starts []int32) {
	starts = make([]int32, len(t.Subjects)+1)
	for _, part := range f.trials.parts {
		for _, trial := range part {
			starts[subjectOf[trial.claimed]+1]++
		}
	}
	accumulate(starts)
	probes, t.Scores = make([]int32, f.trials.length), make([]float64, f.trials.length)
	inParallel(len(t.Subjects), func(from, to int) {
		next := slices.Clone(starts[from:to])
		for _, part := range f.trials.parts {
			for _, trial := range part {
				if i := int(subjectOf[trial.claimed]) - from; uint(i) < uint(len(next)) {
					probes[next[i]], t.Scores[next[i]] = probeOf[trial.probe], trial.score
					next[i]++
				}
			}
		}
		var sorter probeSorter
		for claimed := from; claimed < to; claimed++ {
			sorter.sort(probes[starts[claimed]:starts[claimed+1]], t.Scores[starts[claimed]:starts[claimed+1]])
		}
	})
	return probes, starts
}

func (t *Trials) makeStreams(probes, starts, typists []int32, hash *fingerprint) {
	count := 0
	for i := range t.Subjects {
		for own, j := probes[starts[i]:starts[i+1]], 0; j < len(own); j++ {
			if j == 0 || typists[own[j]] != typists[own[j-1]] {
				count++
			}
		}
	}
	t.Streams = make([]trials.Stream, 0, count)
	// A stream's probes are numbered in a row, so one that skips or repeats some gets numbers of its own.
	unused := int32(len(typists))
	for claimed := range int32(len(t.Subjects)) {
		own := probes[starts[claimed]:starts[claimed+1]]
		hash.number(len(own))
		for len(own) > 0 {
			stream, inARow := trials.Stream{Claimed: claimed, Typist: typists[own[0]], Probe: own[0], Count: 1}, true
			for hash.number(int(own[0])); int(stream.Count) < len(own) && typists[own[stream.Count]] == stream.Typist; stream.Count++ {
				step := own[stream.Count] - own[stream.Count-1]
				if hash.number(int(step)); step == 0 {
					t.Repeats++
				}
				inARow = inARow && step == 1
			}
			if !inARow {
				stream.Probe, unused = unused, unused+stream.Count
			}
			t.Streams, own = append(t.Streams, stream), own[stream.Count:]
		}
	}
}

// orAnonymous takes back the export of trials without subjects.
func (t *Trials) orAnonymous() *Trials {
	var genuine, impostor []float64
	for stream, scores := range t.All() {
		switch typist := t.Subjects[stream.Typist]; {
		case t.Subjects[stream.Claimed] != anonymousSubject || typist != anonymousSubject && typist != anonymousImpostor:
			return t
		case stream.Genuine():
			genuine = append(genuine, scores...)
		default:
			impostor = append(impostor, scores...)
		}
	}
	plain := anonymous(genuine, impostor)
	plain.Thresholds, plain.Marks, plain.Notes = t.Thresholds, t.Marks, t.Notes
	return plain
}

// accumulate turns counts into running totals, and returns a copy of those.
func accumulate(counts []int32) []int32 {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
	return slices.Clone(counts)
}

// inParallel shares out the numbers below count.
func inParallel(count int, do func(from, to int)) {
	var group sync.WaitGroup
	shares := min(runtime.GOMAXPROCS(0), 4)
	for share := range shares {
		group.Go(func() { do(count*share/shares, count*(share+1)/shares) })
	}
	group.Wait()
}
