package datasets

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/internal/suggest"
)

// The limits on a dataset, which also stop a source that never ends.
const (
	// MaxKeys is the most different keys.
	MaxKeys = math.MaxUint16
	// MaxKeystrokes is about three times those of the largest public dataset.
	MaxKeystrokes = 400_000_000
	// MaxPieces is the most recordings, where one that comes in pieces counts once for each.
	MaxPieces = 20_000_000
)

// Builder collects what a source reads. The zero value is ready.
type Builder struct {
	Synthetic bool
	// SessionsByTime and SamplesByTime say that these labels carry no order.
	SessionsByTime, SamplesByTime bool
	Labels                        LabelOptions
	Notes                         []Note

	pieces   [][]Recording
	keyNames []string
	keyIndex map[string]uint16

	piecesAdded, keystrokesAdded int
}

// Add takes over pieces of recordings, whose keys index keyNames. Pieces with the same labels
// make one recording, and must share a clock.
func (b *Builder) Add(keyNames []string, pieces []Recording) error {
	indexes, err := b.indexKeys(keyNames)
	if err != nil {
		return err
	}
	if b.piecesAdded += len(pieces); b.piecesAdded > MaxPieces {
		return fmt.Errorf("the data has more than the limit of %d recordings, or pieces of them: if their rows are mixed, sort them by subject", MaxPieces)
	}
	for i := range pieces {
		piece := &pieces[i]
		for _, label := range []*string{&piece.Subject, &piece.Keyboard, &piece.Session} {
			*label = escapeControls(*label)
		}
		if b.keystrokesAdded += piece.Len(); b.keystrokesAdded > MaxKeystrokes {
			return fmt.Errorf("the data has more than the limit of %d keystrokes", MaxKeystrokes)
		}
		for i, key := range piece.Keys {
			if int(key) >= len(indexes) {
				return errors.New("a keystroke's key is not among the key names")
			}
			piece.Keys[i] = indexes[key]
		}
		for name := range piece.Channels {
			if !slices.Contains(ChannelNames, name) {
				return suggest.Unknown("channel", name, ChannelNames)
			}
		}
	}
	// Batches stay apart until they are sorted, which saves copying an ever longer list.
	if pieces = slices.DeleteFunc(pieces, func(piece Recording) bool { return piece.Len() == 0 }); len(pieces) > 0 {
		b.pieces = append(b.pieces, pieces)
	}
	return nil
}

func (b *Builder) indexKeys(rawNames []string) ([]uint16, error) {
	if b.keyIndex == nil {
		b.keyIndex = map[string]uint16{}
	}
	indexes := make([]uint16, len(rawNames))
	for i, raw := range rawNames {
		name := keys.Name(raw)
		index, known := b.keyIndex[name]
		if !known {
			if len(b.keyNames) == MaxKeys {
				return nil, fmt.Errorf("the data has over %d different keys: is the right column read as the key?", MaxKeys)
			}
			index = uint16(len(b.keyNames))
			b.keyIndex[name], b.keyNames = index, append(b.keyNames, name)
		}
		indexes[i] = index
	}
	return indexes, nil
}

// Build orders, checks and fingerprints the recordings. A password of 1 or more keeps only the
// recordings of that password, counting from the commonest. The Builder is spent afterwards.
func (b *Builder) Build(password int) (*Dataset, error) {
	if len(b.pieces) == 0 {
		return nil, errors.New("the data holds no keystrokes")
	}
	d := &Dataset{Synthetic: b.Synthetic, Notes: b.Notes, KeyNames: b.keyNames}
	if err := b.joinPieces(d); err != nil {
		return nil, err
	}
	if err := b.clean(d); err != nil {
		return nil, err
	}
	for i := range d.Recordings {
		d.Recordings[i].startAtZero()
	}
	if password > 0 {
		if err := d.keepPassword(password); err != nil {
			return nil, err
		}
	}
	d.listLabels()
	d.sortKeys()
	d.listChannels()
	d.Fingerprint = d.fingerprint()
	return d, nil
}

// clean checks the times, orders sessions and drops repeats. Which of two copies is the repeat depends on the order.
func (b *Builder) clean(d *Dataset) error {
	d.dropRepeatedKeystrokes()
	if err := d.checkTimes(); err != nil {
		return err
	}
	if d.dropImpossible(); len(d.Recordings) == 0 {
		return errors.New("the data holds no keystrokes with possible times")
	}
	allByTime := b.Labels.Order == "time"
	if b.SamplesByTime || allByTime {
		d.orderSamplesByTime()
	}
	moved, err := d.orderSessions(b.Labels, allByTime || b.SessionsByTime && b.Labels.Order != "name")
	if err != nil {
		return err
	}
	if err := d.trimCumulative(); err != nil {
		return err
	}
	if err := d.dropRepeatedRecordings(); err != nil {
		return err
	}
	if err := d.checkCopies(); err != nil {
		return err
	}
	d.numberMovedSessions(moved)
	return nil
}

// joinPieces gives d its recordings, in the natural order of their labels.
func (b *Builder) joinPieces(d *Dataset) error {
	for _, role := range labelRoles {
		merged, err := b.mergeSpellings(role)
		if err != nil {
			return err
		}
		d.AddNote("other spellings of a "+role.name+"'s label", merged, false)
	}
	sorted, jumped := sortByLabels(b.pieces), 0
	b.pieces, d.Recordings = nil, sorted[:0]
	runs(sorted, sameSample, func(pieces []Recording) {
		whole, dropped := join(pieces)
		d.Recordings, jumped = append(d.Recordings, whole), jumped+dropped
	})
	d.AddNote("keystrokes after the clock jumped back", jumped, true)
	return nil
}

func (k Keystrokes) startAtZero() {
	start := k.Press[0]
	for i := range k.Press {
		k.Press[i] -= start
		k.Release[i] -= start
	}
}

func (d *Dataset) listLabels() {
	keyboards := map[string]bool{}
	runs(d.Recordings, sameSubject, func(own []Recording) { d.Subjects = append(d.Subjects, own[0].Subject) })
	runs(d.Recordings, sameKeyboard, func(own []Recording) { keyboards[own[0].Keyboard] = true })
	d.Keyboards = slices.SortedFunc(maps.Keys(keyboards), CompareNatural)
}

// sortKeys makes the key table independent of the order in which the data came.
func (d *Dataset) sortKeys() {
	used := make([]bool, len(d.KeyNames))
	for i := range d.Recordings {
		for _, key := range d.Recordings[i].Keys {
			used[key] = true
		}
	}
	var sorted []string
	for key, name := range d.KeyNames {
		if used[key] {
			sorted = append(sorted, name)
		}
	}
	slices.Sort(sorted)
	indexes := indexesIn(sorted, d.KeyNames)
	for i := range d.Recordings {
		for j, key := range d.Recordings[i].Keys {
			d.Recordings[i].Keys[j] = indexes[key]
		}
	}
	d.KeyNames = sorted
}

// listChannels also gives equal values equal bits, and removes channels without any value.
func (d *Dataset) listChannels() {
	present, total := map[string]int{}, 0
	for i := range d.Recordings {
		r := &d.Recordings[i]
		total += r.Len()
		for name, values := range r.Channels {
			count := 0
			for j, value := range values {
				if math.IsNaN(value) || math.IsInf(value, 0) {
					values[j] = math.NaN()
					continue
				}
				if count++; value == 0 {
					values[j] = 0 // not -0
				}
			}
			if present[name] += count; count == 0 {
				delete(r.Channels, name)
			}
		}
	}
	for _, name := range ChannelNames {
		if present[name] == total {
			d.Channels = append(d.Channels, name)
		} else if present[name] > 0 {
			d.PartialChannels = append(d.PartialChannels, name)
		}
	}
}
