// Package likelihood is the likelihood-ratio method: how much more probable an attempt is for the
// subject than for other people. Passwords and running text have a model each;
// docs/likelihood-ratio.md explains both.
package likelihood

import (
	"math/rand/v2"
	"slices"

	"github.com/keybench/keybench/plugins/sdk"
)

const (
	// These bound memory and training time on any number of subjects, and leave each typist 20 attempts.
	backgroundTypists, backgroundLimit = 1_000, 20_000
	// keptProbes take about 150 MB at 50 keystrokes each.
	keptProbes = 20_000
	// longestPassword is the most keystrokes of fixed text that get the password model, whose cost
	// grows with the cube of the length. Longer fixed text is treated as running text.
	longestPassword = 40
)

// Method is likelihood-ratio.
func Method() sdk.Method {
	return sdk.Method{
		Name: "likelihood-ratio", Version: "2",
		Summary: "How much more probable the typing is for the subject than for other people",
		Params: []sdk.Param{
			sdk.Float("half_life", 0.15, "passwords: share of the enrollment, counted back from its end, over which an attempt's weight halves").
				Between(0, 1000),
			sdk.Float("contrast", 3, "passwords: weight of the kernel regression against the background").Between(0, 1000),
			sdk.Int("cohort", 96, "running text: most background typists whose profiles the subject's is compared with").Between(0, 1000),
		},
		Needs:         sdk.Needs{Background: sdk.BackgroundOptional, BackgroundTypists: backgroundTypists, BackgroundLimit: backgroundLimit},
		Deterministic: true, EnrollsOnOne: true, TunedOn: tunedOn,
		New: func(setup sdk.Setup) (sdk.Model, error) {
			p := setup.Params
			return &model{settings: settings{
				halfLife: p.Float("half_life"), contrast: p.Float("contrast"), cohort: p.Int("cohort"),
				fixedText: setup.Text == sdk.FixedText, keyNames: setup.KeyNames, channels: setup.Channels,
			}}, nil
		},
	}
}

type settings struct {
	halfLife, contrast float64
	cohort             int
	fixedText          bool
	keyNames, channels []string
	// measures are chosen once there are attempts to look at.
	measures []measure
}

// population is what is known or assumed of people in general.
type population interface {
	enroll(attempts []sdk.Attempt) (sdk.Template, error)
}

type model struct {
	settings
	trained population
}

func (m *model) Train(background []sdk.LabeledAttempt, _ *rand.Rand) (err error) {
	if len(background) == 0 {
		return nil
	}
	typists := byTypist(background)
	s, all := m.withMeasures(typists[0]), slices.Concat(typists...)
	if varying := slices.DeleteFunc(slices.Clone(s.measures), func(m measure) bool { return !m.varies(all) }); len(varying) > 0 {
		s.measures = varying
	}
	if s.isPassword(typists[0]) {
		m.trained, err = learnPassword(s, typists)
	} else {
		m.trained, err = learnText(s, typists)
	}
	return err
}

func (m *model) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	if m.trained != nil {
		return m.trained.enroll(attempts)
	}
	s := m.withMeasures(attempts)
	s.measures = slices.DeleteFunc(s.measures, func(m measure) bool { return m.kind == channel && !m.varies(attempts) })
	if !s.isPassword(attempts) {
		return assumeText(s, attempts).enroll(attempts)
	}
	assumed, err := assumePassword(s, attempts)
	if err != nil {
		return nil, err
	}
	return assumed.enroll(attempts)
}

// withMeasures chooses the measures for this kind of attempts.
func (s settings) withMeasures(attempts []sdk.Attempt) settings {
	if s.measures = textMeasures(s.channels); s.isPassword(attempts) {
		s.measures = passwordMeasures(s.channels)
	}
	return s
}

func (s settings) isPassword(attempts []sdk.Attempt) bool {
	return s.fixedText && len(attempts[0].Keys) <= longestPassword
}

// byTypist groups the background, keeping the order of typists and of each one's attempts.
func byTypist(background []sdk.LabeledAttempt) [][]sdk.Attempt {
	var typists [][]sdk.Attempt
	places := map[int]int{}
	for _, a := range background {
		if _, known := places[a.Typist]; !known {
			places[a.Typist] = len(typists)
			typists = append(typists, nil)
		}
		typists[places[a.Typist]] = append(typists[places[a.Typist]], a.Attempt)
	}
	return typists
}

// thin takes at most limit items, evenly spaced.
func thin[T any](items []T, limit int) []T {
	kept := make([]T, min(limit, len(items)))
	for i := range kept {
		kept[i] = items[i*len(items)/len(kept)]
	}
	return kept
}
