package sdk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/keybench/keybench/plugins/wire"
)

// batchKeystrokes keeps a message small enough that keybench unpacks one while the next is read,
// and its keys few enough for 16-bit indexes.
const batchKeystrokes = 1 << 13

// batcher is the Output that packs recordings into messages.
type batcher struct {
	mutex   sync.Mutex
	send    func(*wire.ReadReply) error
	summary *wire.Summary

	batch    *wire.Recordings
	size     int
	keyIndex map[string]uint16
}

func (b *batcher) Write(r Recording) error {
	if r.Subject == "" {
		return errors.New("a recording has no subject")
	}
	for name, values := range r.Channels {
		if len(values) != len(r.Keystrokes) {
			return fmt.Errorf("channel %s has %d values for %d keystrokes", name, len(values), len(r.Keystrokes))
		}
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for from := 0; from < len(r.Keystrokes); from += batchKeystrokes {
		to := min(from+batchKeystrokes, len(r.Keystrokes))
		if b.size+to-from > batchKeystrokes {
			if err := b.flush(); err != nil {
				return err
			}
		}
		b.add(r, from, to)
	}
	return nil
}

func (b *batcher) add(r Recording, from, to int) {
	if b.size == 0 {
		sent := b.batch
		b.keyIndex = map[string]uint16{}
		b.batch = &wire.Recordings{
			Subjects: sent.GetSubjects()[:0], Keyboards: sent.GetKeyboards()[:0], Sessions: sent.GetSessions()[:0], Samples: sent.GetSamples()[:0],
			Keystrokes: sent.GetKeystrokes().Emptied(),
		}
	}
	batch, packed, le := b.batch, b.batch.Keystrokes, binary.LittleEndian
	batch.Subjects = append(batch.Subjects, r.Subject)
	batch.Keyboards = append(batch.Keyboards, r.Keyboard)
	batch.Sessions = append(batch.Sessions, r.Session)
	batch.Samples = append(batch.Samples, r.Sample)
	packed.Lengths = le.AppendUint32(packed.Lengths, uint32(to-from))
	for _, k := range r.Keystrokes[from:to] {
		index, known := b.keyIndex[k.Key]
		if !known {
			index = uint16(len(batch.KeyNames))
			b.keyIndex[k.Key] = index
			batch.KeyNames = append(batch.KeyNames, k.Key)
		}
		packed.Keys = le.AppendUint16(packed.Keys, index)
		packed.Press = le.AppendUint64(packed.Press, uint64(k.Press))
		packed.Release = le.AppendUint64(packed.Release, uint64(k.Release))
	}
	for name, values := range r.Channels {
		packed.Channels[name] = wire.Append(padWithNaN(packed.Channels[name], b.size), values[from:to])
	}
	b.size += to - from
}

func padWithNaN(channel []byte, values int) []byte {
	for len(channel) < 8*values {
		channel = binary.LittleEndian.AppendUint64(channel, math.Float64bits(math.NaN()))
	}
	return channel
}

func (b *batcher) flush() error {
	if b.size == 0 {
		return nil
	}
	batch := b.batch
	for name, channel := range batch.Keystrokes.Channels {
		batch.Keystrokes.Channels[name] = padWithNaN(channel, b.size)
	}
	b.size = 0
	return b.send(&wire.ReadReply{Part: &wire.ReadReply_Recordings{Recordings: batch}})
}

func (b *batcher) finish() error {
	if err := b.flush(); err != nil {
		return err
	}
	slices.SortFunc(b.summary.Notes, func(x, y *wire.Note) int { return strings.Compare(x.What, y.What) })
	return b.send(&wire.ReadReply{Part: &wire.ReadReply_Summary{Summary: b.summary}})
}

func (b *batcher) Note(what string, count int) { b.count(what, count, false) }
func (b *batcher) Drop(why string, count int)  { b.count(why, count, true) }
func (b *batcher) OrderSessionsByTime()        { b.set(&b.summary.SessionsByTime) }
func (b *batcher) OrderSamplesByTime()         { b.set(&b.summary.SamplesByTime) }
func (b *batcher) MarkSynthetic()              { b.set(&b.summary.Synthetic) }

func (b *batcher) set(flag *bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	*flag = true
}

func (b *batcher) count(what string, count int, dropped bool) {
	if count == 0 {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, note := range b.summary.Notes {
		if note.What == what && note.Dropped == dropped {
			note.Count += uint64(count)
			return
		}
	}
	b.summary.Notes = append(b.summary.Notes, &wire.Note{What: what, Count: uint64(count), Dropped: dropped})
}
