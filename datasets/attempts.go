package datasets

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/keybench/keybench/internal/suggest"
)

// The kinds of text.
const (
	Fixed = "fixed"
	Free  = "free"
)

const (
	// Free text is cut where its median recording has at least longRecording keystrokes.
	longRecording = 100
	standardCut   = 50
)

// Options override how recordings become attempts, each as a user types it. The zero value is the standard.
type Options struct {
	Text     string `json:"text,omitempty"`
	Cut      string `json:"cut,omitempty"`
	Features string `json:"features,omitempty"`
	Dither   string `json:"dither,omitempty"`
	// TrainData is the fingerprint of the dataset that backgrounds come from. Only [Attempts.Custom] has it.
	TrainData string `json:"train_data,omitempty"`
}

// Flags pairs the name of each flag with its value. TrainData is left out, since it holds a fingerprint and not what was typed.
func (o Options) Flags() [][2]string {
	return [][2]string{{"text", o.Text}, {"cut", o.Cut}, {"features", o.Features}, {"dither", o.Dither}}
}

// Check finds the mistakes that show without any data.
func (o Options) Check() error {
	if kinds := []string{Fixed, Free}; o.Text != "" && !slices.Contains(kinds, o.Text) {
		return suggest.Unknown("kind of text", o.Text, kinds)
	}
	if o.Cut != "" {
		if _, err := ParseCut(o.Cut); err != nil {
			return err
		}
	}
	_, featuresErr := parseFeatures(o.Features)
	_, ditherErr := o.dither()
	return errors.Join(featuresErr, ditherErr)
}

func (o Options) dither() (time.Duration, error) {
	if o.Dither == "" {
		return 0, nil
	}
	width, err := time.ParseDuration(o.Dither)
	if err != nil || width < 0 || width > time.Second {
		return 0, fmt.Errorf("--dither %q: write a width of up to 1s, such as 16ms", o.Dither)
	}
	return width.Truncate(time.Microsecond), nil
}

// Attempt is a piece of a recording that a method accepts or rejects.
type Attempt struct {
	Recording int32
	// Session is the same for the attempts of one subject, keyboard and session, and rises in order.
	Session int32
	Span
	// Failed marks a failed acquisition, which no method sees.
	Failed bool
}

// Typing is the attempts From up to To: those of one subject on one keyboard.
type Typing struct {
	// Subject and Keyboard index the dataset's lists.
	Subject, Keyboard, From, To int32
}

// Attempts is a dataset cut into attempts.
type Attempts struct {
	*Dataset
	Text     string
	Cut      Cut
	Features Features
	// Custom holds the options that differ from the standard for this dataset.
	Custom Options
	// List is in the order of the recordings.
	List    []Attempt
	Typings []Typing
	// Training, if set, has the typing that methods train on.
	Training *Attempts
	Shown    Shown

	fixedKeys   []uint16
	ditherWidth int64
	ditherSeed  uint64
}

// Shown is what a method is told of keys and channels. It is the same for tested and training data.
type Shown struct {
	KeyNames []string
	// Keys has the index in KeyNames of each of the dataset's own keys. It is nil without training data.
	Keys []uint16
	// Channels are those that every keystroke has.
	Channels []string
}

// NewAttempts cuts a dataset into attempts.
func NewAttempts(d *Dataset, options Options) (*Attempts, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	a := &Attempts{Dataset: d, Shown: Shown{KeyNames: d.KeyNames, Channels: d.Channels}}
	if err := a.chooseText(options.Text); err != nil {
		return nil, err
	}
	if err := a.chooseCut(options.Cut); err != nil {
		return nil, err
	}
	if err := a.chooseFeatures(options.Features); err != nil {
		return nil, err
	}
	if width, _ := options.dither(); width > 0 {
		a.setDither(width.Microseconds())
		a.Custom.Dither = width.String()
	}
	a.cutRecordings()
	return a, nil
}

// setDither seeds the noise by the data and not by the run, so that every run gets the same.
func (a *Attempts) setDither(width int64) {
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(a.Fingerprint)) // a hash never fails
	a.ditherWidth, a.ditherSeed = width, seed.Sum64()
}

func (a *Attempts) chooseText(asked string) error {
	commonest, repeated := a.sequences()
	passwords := a.passwords(repeated)
	a.Text = Free
	if len(passwords) > 1 || 2*commonest.recordings > max(2, len(a.Recordings)) && len(commonest.keys) >= minKeystrokes {
		a.Text = Fixed
	}
	if asked != "" && asked != a.Text {
		a.Text, a.Custom.Text = asked, asked
	}
	switch {
	case a.Text == Free:
	case len(passwords) > 1:
		return severalPasswordsError(passwords)
	case commonest.recordings < 2 || len(commonest.keys) < minKeystrokes:
		return errors.New("--text fixed: no two recordings have the same keys")
	default:
		a.fixedKeys = commonest.keys
	}
	return nil
}

func (a *Attempts) chooseCut(asked string) error {
	lengths := histogram{}
	if a.Text == Free {
		for i := range a.Recordings {
			lengths[int64(a.Recordings[i].Len())]++
		}
		if lengths.median() >= longRecording {
			a.Cut = Cut{Keystrokes: standardCut}
		}
	}
	if cut, _ := ParseCut(asked); asked != "" && cut != a.Cut {
		if a.Text == Fixed {
			return errors.New("--cut: fixed text is not cut; add --text free to treat it as free text")
		}
		a.Cut, a.Custom.Cut = cut, cut.String()
	}
	return nil
}

func (a *Attempts) cutRecordings() {
	a.List = make([]Attempt, 0, len(a.Recordings))
	subject, session := int32(-1), int32(-1)
	for i := range a.Recordings {
		r := &a.Recordings[i]
		isNew := func(same func(a, b *Recording) bool) bool { return i == 0 || !same(&a.Recordings[i-1], r) }
		if isNew(sameSubject) {
			subject++
		}
		if isNew(sameKeyboard) {
			keyboard, _ := slices.BinarySearchFunc(a.Keyboards, r.Keyboard, CompareNatural)
			a.Typings = append(a.Typings, Typing{Subject: subject, Keyboard: int32(keyboard), From: int32(len(a.List))})
		}
		if isNew(sameSession) {
			session++
		}
		before := len(a.List)
		if a.Text == Free || slices.Equal(r.Keys, a.fixedKeys) {
			for span := range a.Cut.Spans(r.Keystrokes) {
				// A span's first and last keystroke are always in it.
				if span.To-span.From >= minKeystrokes {
					a.List = append(a.List, Attempt{Recording: int32(i), Session: session, Span: span})
				}
			}
		}
		if len(a.List) == before {
			a.List = append(a.List, Attempt{Recording: int32(i), Session: session, Span: Span{0, int32(r.Len()), noEnd}, Failed: true})
		}
		a.Typings[len(a.Typings)-1].To = int32(len(a.List))
	}
}

// Keystrokes returns those of one attempt, with times from its recording's first press. Do not write to them.
func (a *Attempts) Keystrokes(attempt int32) Keystrokes {
	at := a.List[attempt]
	whole := a.Recordings[at.Recording].Keystrokes
	if at.End == noEnd && a.ditherWidth == 0 {
		return whole.Slice(int(at.From), int(at.To))
	}
	indexes := at.Indexes(whole)
	k := whole.Pick(indexes)
	if a.ditherWidth > 0 {
		var source rand.PCG
		noise := rand.New(&source)
		for i, index := range indexes {
			// Seeded by keystroke, so that overlapping windows agree.
			source.Seed(a.ditherSeed, uint64(at.Recording)<<32|uint64(index))
			source.Seed(source.Uint64(), source.Uint64())
			k.Press[i] += noise.Int64N(a.ditherWidth+1) - a.ditherWidth/2
			k.Release[i] += noise.Int64N(a.ditherWidth+1) - a.ditherWidth/2
		}
	}
	return k
}

// Usable lists the attempts from up to to that are not failed acquisitions.
func (a *Attempts) Usable(from, to int32) []int32 {
	usable := make([]int32, 0, to-from)
	for i := from; i < to; i++ {
		if !a.List[i].Failed {
			usable = append(usable, i)
		}
	}
	return usable
}

// SharedKeystrokes counts the keystrokes at the start of attempt later that attempt earlier spans too.
func (a *Attempts) SharedKeystrokes(earlier, later int32) int32 {
	x, y := a.List[earlier], a.List[later]
	if x.Recording != y.Recording {
		return 0
	}
	return max(0, min(x.To, y.To)-y.From)
}
