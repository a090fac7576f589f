package likelihood

import (
	"hash/maphash"

	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/wire"
)

// A memo of bulky results, or of a few numbers each, takes about 100 MB when full.
const bulkyResults, smallResults = 25_000, 1_000_000

// memo remembers work on a probe that no template has a part in, since each probe meets dozens of
// templates. It goes by the attempt's whole content, so it saves time and cannot change a score.
type memo[T any] map[digest]T

func (m memo[T]) get(probe digest, limit int, work func() T) T {
	if result, ok := m[probe]; ok {
		return result
	}
	// Probes come round in cycles, in which dropping the oldest would drop the next one needed.
	for arbitrary := range m {
		if len(m) < limit {
			break
		}
		delete(m, arbitrary)
	}
	m[probe] = work()
	return m[probe]
}

// digest stands for all that the method reads of an attempt. At 128 bits, no two of a run's attempts share one.
type digest [2]uint64

var digestSeeds = [len(digest{})]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf(a *sdk.Attempt) digest {
	content := wire.Append(make([]byte, 0, 2048), []int64{int64(len(a.Keys))})
	content = wire.Append(wire.Append(wire.Append(content, a.Keys), a.Press), a.Release)
	for _, name := range touchChannels {
		content = wire.Append(content, a.Channels[name])
	}
	return digest{maphash.Bytes(digestSeeds[0], content), maphash.Bytes(digestSeeds[1], content)}
}
