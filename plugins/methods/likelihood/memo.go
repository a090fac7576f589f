package likelihood

import (
	"crypto/sha256"
	"encoding/binary"
	"math"

	"github.com/keybench/keybench/plugins/sdk"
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

// digest stands for all that the method reads of an attempt.
type digest [sha256.Size]byte

func digestOf(a *sdk.Attempt) digest {
	order := binary.LittleEndian
	content := order.AppendUint64(make([]byte, 0, 2048), uint64(len(a.Keys)))
	for i, key := range a.Keys {
		content = order.AppendUint16(content, key)
		content = order.AppendUint64(content, uint64(a.Press[i]))
		content = order.AppendUint64(content, uint64(a.Release[i]))
	}
	for _, name := range touchChannels {
		for _, x := range a.Channels[name] {
			content = order.AppendUint64(content, math.Float64bits(x))
		}
	}
	return sha256.Sum256(content)
}
