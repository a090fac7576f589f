package sdk

import (
	"errors"
	"fmt"
	"math/rand/v2"
)

// Method describes a way to tell a subject's typing from other people's.
type Method struct {
	Name, Version string
	// Summary is one line for "keybench plugins".
	Summary string
	Params  []Param
	Needs   Needs
	// Assets are the files and folders that the method reads, such as weights, relative to its
	// executable. It sees no others. They count in its hash.
	Assets []string
	// PretrainedOn names the typing that the method has seen before the run, and TunedOn that on which its design was chosen:
	// by files from "keybench data digests", which become assets, or by fingerprints.
	PretrainedOn, TunedOn []string
	// MaxProcesses caps how many processes of this method run at once. 0 is no limit.
	MaxProcesses int
	// EnrollsOnOne says that one attempt is enough for a template, which some protocols then try.
	EnrollsOnOne bool
	// Control marks a method that measures something other than typing. It is never ranked.
	Control bool
	// Deterministic says that the method draws no random numbers, so that a study runs it once. All its seeds are then 0.
	Deterministic bool
	// New is called once in each process. An error from Decline makes the method not applicable;
	// any other error tells the user that the parameters are wrong.
	New func(Setup) (Model, error)
}

// Needs says what a method asks of the data. Where a need is not met, the method is not applicable.
type Needs struct {
	Background Background
	// BackgroundLimit thins n > limit background attempts to numbers floor(i * n / limit). 0 is no limit.
	BackgroundLimit int
	// BackgroundTypists first thins the background in the same way to this many whole typists. 0 is no limit.
	BackgroundTypists int
	Text              Text
	// Channels that every keystroke must have, such as "pressure".
	Channels []string
	// FeaturesOnly leaves the keystrokes out of attempts, which saves sending them.
	FeaturesOnly bool
}

// Background says whether a method trains on other people's typing. If it does, its Model is a Trainer.
type Background int

// With BackgroundOptional, Train is skipped under a protocol that has no background.
const (
	BackgroundUnused Background = iota
	BackgroundOptional
	BackgroundRequired
)

// Text is a kind of dataset.
type Text int

// In fixed text every attempt has the same keys.
const (
	AnyText Text = iota
	FixedText
	FreeText
)

// Setup is what a method knows before it sees any typing.
type Setup struct {
	Params Values
	// Seed is the run's seed.
	Seed uint64
	Text Text
	// FeatureNames name Attempt.Features, as in "hold[3]".
	FeatureNames []string
	// KeyNames name Attempt.Keys, as in "a" and "backspace".
	KeyNames []string
	// Channels are those that every keystroke has.
	Channels []string
}

// Model enrolls subjects. A template must depend on its own attempts and the background alone.
type Model interface {
	// Enroll gets at least two attempts, unless the method EnrollsOnOne. It may keep them, and may return ErrCannotEnroll.
	Enroll(attempts []Attempt, rng *rand.Rand) (Template, error)
}

// Template is what a Model knows of one subject.
type Template interface {
	// Score gives one score for each attempt, which must not depend on the other attempts or on
	// earlier calls. Higher means more like the subject, and NaN refuses the attempt.
	// Later calls reuse the attempts and their slices: do not write to them or keep them.
	Score(attempts []Attempt) ([]float64, error)
}

// ScoreEach is a Template that scores one attempt at a time.
type ScoreEach func(*Attempt) float64

// Score implements Template.
func (score ScoreEach) Score(attempts []Attempt) ([]float64, error) {
	scores := make([]float64, len(attempts))
	for i := range attempts {
		scores[i] = score(&attempts[i])
	}
	return scores, nil
}

// Trainer is a Model that learns from other people's typing, once, before any enrollment.
type Trainer interface {
	Train(background []LabeledAttempt, rng *rand.Rand) error
}

// Saver is a Trainer that trains once for each background: other processes call Load in place of Train.
type Saver interface {
	Save(dir string) error
	Load(dir string) error
}

// Explainer is a Template that reports the weight of each feature.
type Explainer interface {
	Importances() []float64
}

// ErrCannotEnroll is for Enroll to return. It counts as a failed enrollment and not as a failure of the plugin.
var ErrCannotEnroll = errors.New("cannot enroll")

// Decline is the error with which Method.New says why the method does not apply to this dataset.
func Decline(format string, args ...any) error {
	return declined(fmt.Sprintf(format, args...))
}

type declined string

func (d declined) Error() string { return string(d) }
