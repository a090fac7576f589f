// Package datasets turns what a source read into recordings in a fixed order, and those into attempts with features.
package datasets

import "slices"

// Keystrokes is a run of typing in press order, a column a field. Times are microseconds.
type Keystrokes struct {
	// Keys index a table of key names.
	Keys           []uint16
	Press, Release []int64
	// Channels are NaN where a keystroke has no value.
	Channels map[string][]float64
}

// Len is the number of keystrokes.
func (k Keystrokes) Len() int { return len(k.Keys) }

// Hold is how long key i was down.
func (k *Keystrokes) Hold(i int) int64 { return k.Release[i] - k.Press[i] }

// PressToPress is the time from the press of key i to the next press.
func (k *Keystrokes) PressToPress(i int) int64 { return k.Press[i+1] - k.Press[i] }

// Flight is the time from the release of key i to the next press.
func (k *Keystrokes) Flight(i int) int64 { return k.Press[i+1] - k.Release[i] }

// Slice shares keystrokes from up to to.
func (k Keystrokes) Slice(from, to int) Keystrokes {
	return k.mapChannels(
		Keystrokes{Keys: k.Keys[from:to], Press: k.Press[from:to], Release: k.Release[from:to]},
		func(values []float64) []float64 { return values[from:to] })
}

// Pick copies the keystrokes with these indexes.
func (k Keystrokes) Pick(indexes []int) Keystrokes {
	return k.mapChannels(
		Keystrokes{Keys: pick(k.Keys, indexes), Press: pick(k.Press, indexes), Release: pick(k.Release, indexes)},
		func(values []float64) []float64 { return pick(values, indexes) })
}

func (k Keystrokes) mapChannels(result Keystrokes, convert func([]float64) []float64) Keystrokes {
	if len(k.Channels) > 0 {
		result.Channels = make(map[string][]float64, len(k.Channels))
		for name, values := range k.Channels {
			result.Channels[name] = convert(values)
		}
	}
	return result
}

func pick[T any](values []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = values[index]
	}
	return picked
}

// Recording is one subject's keystrokes on one keyboard in one session and sample.
type Recording struct {
	Subject, Keyboard, Session, Sample string
	Keystrokes
}

// Dataset is the content of a source, the same whatever layout and order it was stored in.
type Dataset struct {
	Synthetic bool
	// Recordings are in natural order by subject, keyboard, session and sample. Each starts at time 0.
	Recordings []Recording
	// Subjects and Keyboards are in natural order.
	Subjects, Keyboards []string
	// KeyNames are sorted.
	KeyNames []string
	// Channels are those that every keystroke has; PartialChannels those that only some have.
	Channels, PartialChannels []string
	Notes                     []Note
	// SessionOrder is nil if no subject has two sessions.
	SessionOrder *SessionOrder
	// Fingerprint is a SHA-256 of the recordings, in hex.
	Fingerprint string
}

// CountKeystrokes counts those of all recordings.
func (d *Dataset) CountKeystrokes() (count int) {
	for i := range d.Recordings {
		count += d.Recordings[i].Len()
	}
	return count
}

// Note counts something that was met in the data or, with no count, remarks on the data as a whole.
type Note struct {
	What  string `json:"what"`
	Count int    `json:"count,omitempty"`
	// Dropped says that what is counted is not in the dataset.
	Dropped bool `json:"dropped"`
}

// AddNote adds nothing for a count of 0.
func (d *Dataset) AddNote(what string, count int, dropped bool) {
	if count > 0 {
		d.Notes = append(d.Notes, Note{What: what, Count: count, Dropped: dropped})
	}
}

var (
	positionChannels = []string{"x", "y"}
	motionChannels   = []string{
		"accel_x", "accel_y", "accel_z", "rotation_x", "rotation_y", "rotation_z", "gravity_x", "gravity_y", "gravity_z",
	}
	// ChannelNames are the channels that a keystroke can have.
	ChannelNames = slices.Concat([]string{"pressure", "size"}, positionChannels, motionChannels)
)

// runs calls each with every longest stretch of items that are the same as its first.
func runs[T any](items []T, same func(first, other *T) bool, each func(run []T)) {
	for from := 0; from < len(items); {
		to := from + 1
		for to < len(items) && same(&items[from], &items[to]) {
			to++
		}
		each(items[from:to])
		from = to
	}
}

func sameSubject(a, b *Recording) bool  { return a.Subject == b.Subject }
func sameKeyboard(a, b *Recording) bool { return sameSubject(a, b) && a.Keyboard == b.Keyboard }
func sameSession(a, b *Recording) bool  { return sameKeyboard(a, b) && a.Session == b.Session }
func sameSample(a, b *Recording) bool   { return sameSession(a, b) && a.Sample == b.Sample }
