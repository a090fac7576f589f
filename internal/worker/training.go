package worker

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"iter"

	"google.golang.org/protobuf/proto"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
)

// Train sends a method its background.
func Train(ctx context.Context, method *client.Method, background *protocols.Background, runSeed uint64) error {
	return method.Train(ctx, trainRequests(background, method.Traits, DeriveSeed(runSeed, "background", background.Name)))
}

func sentAttempts(background *protocols.Background, traits *wire.MethodTraits) []int32 {
	return background.FewerTypists(int(traits.BackgroundTypists)).Thinned(int(traits.BackgroundLimit))
}

// isLarge reports whether a copy of the background takes about a gigabyte, so that a method should hold one at a time.
func isLarge(background *protocols.Background, traits *wire.MethodTraits) bool {
	const manyAttempts = 1_000_000
	return !traits.FeaturesOnly && len(background.Attempts) > manyAttempts && len(sentAttempts(background, traits)) > manyAttempts
}

func trainRequests(background *protocols.Background, traits *wire.MethodTraits, seed uint64) iter.Seq[*wire.TrainRequest] {
	all, attempts := background.From, sentAttempts(background, traits)
	typists, sessions := labelsOf(all, attempts)
	keystrokes := func(i int) datasets.Keystrokes { return all.Keystrokes(attempts[i]) }
	return func(yield func(*wire.TrainRequest) bool) {
		for from, chunk := range NewPacker(all, traits).Chunks(len(attempts), keystrokes) {
			to := from + int(chunk.Count)
			if !yield(&wire.TrainRequest{Attempts: chunk, Seed: seed, Typists: wire.Append(nil, typists[from:to]), Sessions: wire.Append(nil, sessions[from:to])}) {
				return
			}
		}
	}
}

// BackgroundDigest identifies all that a method is told of the data up to the end of its training.
func BackgroundDigest(background *protocols.Background, traits *wire.MethodTraits) string {
	hash := sha256.New()
	var buffer []byte
	add := func(message proto.Message) {
		buffer, _ = proto.MarshalOptions{Deterministic: true}.MarshalAppend(buffer[:0], message) // it would be sent as it is
		hash.Write(buffer)
	}
	add(Setup(background.From, nil, 0))
	for request := range trainRequests(background, traits, 0) {
		add(request)
	}
	return hex.EncodeToString(hash.Sum(nil))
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
