package worker

import (
	"context"
	"slices"
	"time"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
)

// probes are those that a process holds. They are sent once, shuffled together before any
// template is named, and each template's are asked for in one call in that same order. So no
// position or batch tells a genuine probe from an impostor's.
type probes struct {
	block *protocols.Block
	// attempts are sorted, and positions say where each is in the process's order.
	attempts  []int32
	positions []int
	// slots has, for each position, one more than the index of the score that it is wanted for.
	slots  []int32
	wanted []uint32
	// alterations last as long as the block, which bounds what they remember.
	alterations map[*protocols.Set]protocols.Alteration
}

func (w *Worker) sendProbes(ctx context.Context, job *protocols.Job) error {
	block := job.Block
	if w.probes != nil && w.probes.block == block {
		return nil
	}
	defer timeInto(&w.sendTime, time.Now())
	defer w.addCost(&w.cost.Scores, &w.cost.ScoreSeconds, 0, time.Now()) // a method may embed them now
	attempts := block.Probes(w.method.Attempts)
	if w.method.TrainsEmbedding(job.Background) { // which is many times faster in full batches than an enrollment at a time
		attempts = slices.Compact(slices.Sorted(slices.Values(append(attempts, block.Enrollments()...))))
	}
	w.probes = &probes{
		block: block, attempts: attempts, positions: w.method.SecretOrder(len(attempts), "stock", block.Name),
		slots: make([]int32, len(attempts)), alterations: map[*protocols.Set]protocols.Alteration{},
	}
	shuffled := make([]int32, len(attempts))
	for i, position := range w.probes.positions {
		shuffled[position] = attempts[i]
	}
	return w.process.SendProbes(ctx, w.packer.Chunks(len(shuffled), w.keystrokesOf(shuffled)))
}

// want returns the positions of these trials' probes, in order. It and the slots hold until the next call.
func (s *probes) want(into *trials.Scored) []uint32 {
	for _, position := range s.wanted {
		s.slots[position] = 0
	}
	first := int32(0)
	s.wanted = s.wanted[:0]
	for _, stream := range into.Streams {
		i, _ := slices.BinarySearch(s.attempts, stream.Probe)
		for ; i < len(s.attempts) && s.attempts[i] < stream.Probe+stream.Count; i++ {
			s.slots[s.positions[i]] = first + s.attempts[i] - stream.Probe + 1
			s.wanted = append(s.wanted, uint32(s.positions[i]))
		}
		first += stream.Count
	}
	// Going over all slots is quicker than sorting, unless few are wanted.
	if len(s.wanted) < len(s.slots)/16 {
		slices.Sort(s.wanted)
	} else {
		s.wanted = s.wanted[:0]
		for position, slot := range s.slots {
			if slot > 0 {
				s.wanted = append(s.wanted, uint32(position))
			}
		}
	}
	return s.wanted
}

// scoreSent scores probes as they were typed.
func (w *Worker) scoreSent(ctx context.Context, into *trials.Scored) error {
	s := w.probes
	if len(s.want(into)) == 0 {
		return nil
	}
	defer w.addCost(&w.cost.Scores, &w.cost.ScoreSeconds, len(s.wanted), time.Now())
	scores, err := w.process.ScoreSent(ctx, s.wanted)
	for i, score := range scores {
		into.Scores[s.slots[s.wanted[i]]-1] = score
	}
	return err
}
