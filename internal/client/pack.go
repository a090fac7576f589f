package client

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/wire"
)

// chunkBytes is the size at which a batch of attempts is sent, far under the limit on a message.
const chunkBytes = 200 << 10

// callBytes is that size where each batch is a call of its own, which costs a Python plugin as much as 200 KB do.
const callBytes = 1000 << 10

// Packer puts attempts in the form in which a method gets them. That form holds no id, and no
// time but those within an attempt. Each batch reuses the memory of the one before.
type Packer struct {
	Features *datasets.Features
	// FeaturesOnly leaves out the keystrokes.
	FeaturesOnly bool
	// Channels are all those that any keystroke has.
	Channels []string
	// Keys, if set, has the number by which the method knows each key.
	Keys []uint16

	batch *wire.Attempts
	row   []float64
}

// Pack makes one batch of count attempts.
func (p *Packer) Pack(count int, attempt func(i int) datasets.Keystrokes) *wire.Attempts {
	return p.pack(0, count, math.MaxInt, attempt, p.features)
}

// PackAgain is Pack for attempts of which most were packed before. It keeps their features in rows, under their numbers.
func (p *Packer) PackAgain(numbers []int32, attempt func(i int) datasets.Keystrokes, rows map[int32][]float64) *wire.Attempts {
	return p.pack(0, len(numbers), math.MaxInt, attempt, func(i int, k datasets.Keystrokes) []float64 {
		row, known := rows[numbers[i]]
		if !known {
			row = slices.Clone(p.features(i, k))
			rows[numbers[i]] = row
		}
		return row
	})
}

func (p *Packer) features(_ int, k datasets.Keystrokes) []float64 {
	p.row = p.Features.Append(p.row[:0], k)
	return p.row
}

// Chunks makes batches of a bounded size from count attempts, each with the number of its first.
func (p *Packer) Chunks(count int, attempt func(i int) datasets.Keystrokes) iter.Seq2[int, *wire.Attempts] {
	return p.batches(count, chunkBytes, attempt)
}

// Calls is Chunks for batches that are each sent in a call of its own.
func (p *Packer) Calls(count int, attempt func(i int) datasets.Keystrokes) iter.Seq2[int, *wire.Attempts] {
	return p.batches(count, callBytes, attempt)
}

func (p *Packer) batches(count, maxBytes int, attempt func(i int) datasets.Keystrokes) iter.Seq2[int, *wire.Attempts] {
	return func(yield func(int, *wire.Attempts) bool) {
		for from := 0; from < count; {
			batch := p.pack(from, count, maxBytes, attempt, p.features)
			if !yield(from, batch) {
				return
			}
			from += int(batch.Count)
		}
	}
}

func (p *Packer) pack(from, to, maxBytes int, attempt func(i int) datasets.Keystrokes, features func(int, datasets.Keystrokes) []float64) *wire.Attempts {
	rowBytes := 8 * len(p.Features.Names)
	batch := &wire.Attempts{Features: slices.Grow(p.batch.GetFeatures()[:0], min((to-from)*rowBytes, chunkBytes+rowBytes))}
	if !p.FeaturesOnly {
		batch.Keystrokes = p.batch.GetKeystrokes().Emptied()
	}
	p.batch = batch
	for i, size := from, 0; i < to && size < maxBytes; i++ {
		k := attempt(i)
		batch.Count, batch.Features, size = batch.Count+1, wire.Append(batch.Features, features(i, k)), size+rowBytes
		if !p.FeaturesOnly {
			p.appendKeystrokes(batch.Keystrokes, k)
			size += k.Len() * (18 + 8*len(p.Channels))
		}
	}
	return batch
}

func (p *Packer) appendKeystrokes(packed *wire.Keystrokes, k datasets.Keystrokes) {
	le := binary.LittleEndian
	packed.Lengths = le.AppendUint32(packed.Lengths, uint32(k.Len()))
	for i, key := range k.Keys {
		if p.Keys != nil {
			key = p.Keys[key]
		}
		packed.Keys = le.AppendUint16(packed.Keys, key)
		packed.Press = le.AppendUint64(packed.Press, uint64(k.Press[i]-k.Press[0]))
		packed.Release = le.AppendUint64(packed.Release, uint64(k.Release[i]-k.Press[0]))
	}
	for _, name := range p.Channels {
		values := k.Channels[name]
		if values == nil {
			values = slices.Repeat([]float64{math.NaN()}, k.Len())
		}
		packed.Channels[name] = wire.Append(packed.Channels[name], values)
	}
}
