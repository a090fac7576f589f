package harness

import (
	"context"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
)

func (r *Run) trains(t Task) bool {
	return r.entrants[t.method].Traits.Background != wire.Background_BACKGROUND_UNUSED && len(t.background.Attempts) > 0
}

// Train sends a method its background.
func Train(ctx context.Context, method *client.Method, all *datasets.Attempts, background *protocols.Background, runSeed uint64) error {
	attempts := background.Thinned(int(method.Traits.BackgroundLimit))
	typists, sessions := labelsOf(all, attempts)
	seed := deriveSeed(runSeed, "background", background.Name)
	keystrokes := func(i int) datasets.Keystrokes { return all.Keystrokes(attempts[i]) }
	return method.Train(ctx, func(yield func(*wire.TrainRequest) bool) {
		for from, chunk := range NewPacker(all, method.Traits).Chunks(len(attempts), keystrokes) {
			to := from + int(chunk.Count)
			if !yield(&wire.TrainRequest{Attempts: chunk, Seed: seed, Typists: wire.Append(nil, typists[from:to]), Sessions: wire.Append(nil, sessions[from:to])}) {
				return
			}
		}
	})
}

// labelsOf counts the changes of typist and session. The attempts are in order, so these labels say nothing else.
func labelsOf(all *datasets.Attempts, attempts []int32) (typists, sessions []int32) {
	typists, sessions = make([]int32, len(attempts)), make([]int32, len(attempts))
	for i := 1; i < len(attempts); i++ {
		previous, this := all.List[attempts[i-1]], all.List[attempts[i]]
		typists[i], sessions[i] = typists[i-1], sessions[i-1]
		if all.Recordings[previous.Recording].Subject != all.Recordings[this.Recording].Subject {
			typists[i]++
		}
		if previous.Session != this.Session {
			sessions[i]++
		}
	}
	return typists, sessions
}

func (w *worker) train(ctx context.Context, background *protocols.Background) error {
	return Train(ctx, w.Method, w.data, background, w.run.settings.Seed)
}
