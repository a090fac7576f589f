package sdk

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/wire"
)

// Attempt is one piece of typing to enroll, or to accept or reject. It has at least two keystrokes.
type Attempt struct {
	// Features are named by Setup.FeatureNames. Times among them are in milliseconds.
	Features []float64
	// Keys index Setup.KeyNames, in press order.
	Keys []uint16
	// Press and Release are microseconds from the attempt's first press.
	Press, Release []int64
	// Channels hold a value for each keystroke, by name; NaN where one is missing.
	Channels map[string][]float64

	seed uint64
}

// LabeledAttempt is an attempt of the background. Equal labels mean the same typist or session, and nothing more.
type LabeledAttempt struct {
	Attempt
	Typist, Session int
}

// Hold is how long key i was down, in milliseconds.
func (a *Attempt) Hold(i int) float64 { return float64(a.Release[i]-a.Press[i]) / 1000 }

// PressToPress is the time from the press of key i to the next press, in milliseconds.
func (a *Attempt) PressToPress(i int) float64 { return float64(a.Press[i+1]-a.Press[i]) / 1000 }

// Flight is the time from the release of key i to the next press, in milliseconds. It is negative where keys overlap.
func (a *Attempt) Flight(i int) float64 { return float64(a.Press[i+1]-a.Release[i]) / 1000 }

// Rand returns a generator for use in Score. Its numbers depend on the template and on this
// attempt's content alone, so the score is the same in any batch and order.
func (a *Attempt) Rand() *rand.Rand {
	content := fnv.New64a()
	_, _ = content.Write(wire.Append(wire.Append(nil, a.Features), a.Press)) // a hash never fails
	return watchedRand(a.seed, content.Sum64())
}

func unpackAttempts(packed *wire.Attempts) ([]Attempt, error) {
	attempts := make([]Attempt, packed.GetCount())
	features := wire.Unpack[float64](packed.GetFeatures())
	for i := range attempts {
		width := len(features) / len(attempts)
		attempts[i].Features = features[i*width : (i+1)*width : (i+1)*width]
	}
	err := packed.GetKeystrokes().Split(func(i int, s wire.Sequence) {
		a := &attempts[i]
		a.Keys, a.Press, a.Release, a.Channels = s.Keys, s.Press, s.Release, s.Channels
	})
	return attempts, err
}
