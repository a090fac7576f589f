package worker

import (
	"context"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
)

// Train sends a method its background.
func Train(ctx context.Context, method *client.Method, background *protocols.Background, runSeed uint64) error {
	all, attempts := background.From, background.FewerTypists(int(method.Traits.BackgroundTypists)).Thinned(int(method.Traits.BackgroundLimit))
	typists, sessions := labelsOf(all, attempts)
	seed := DeriveSeed(runSeed, "background", background.Name)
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
