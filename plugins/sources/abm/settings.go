package abm

import (
	"errors"
	"fmt"
	"math"

	"github.com/keybench/keybench/plugins/params"
)

// The limits lie above the largest public dataset, with its 136 million keystrokes in 2.5 million recordings.
const (
	maxKeystrokes = 250_000_000
	maxRecordings = 10_000_000
)

// auto stands for a size that the preset or the text decides.
const auto = "auto"

type size struct {
	name, help string
	low, high  float64
}

var (
	subjectsSize   = size{"subjects", "typists; auto is 40, or one for each agent (5 in the paper)", 1, 1_000_000}
	sessionsSize   = size{"sessions", "sessions on each keyboard; auto is 4, or 2 in the paper", 1, 1000}
	samplesSize    = size{"samples", "recordings in a session; auto is 1, or 20 with text", 1, 10_000}
	keystrokesSize = size{"keystrokes", "keystrokes in a recording of free text; auto is 1000", 2, 1_000_000}
)

func (s size) declare() params.Param {
	return params.String(s.name, auto, fmt.Sprintf("%s (%.0f to %.0f)", s.help, s.low, s.high))
}

// read leaves *n as it is where the user gave no number.
func (s size) read(values params.Values, n *int) error {
	text := values.String(s.name)
	if text == auto {
		return nil
	}
	value, err := params.Int(s.name, 0, "").Between(s.low, s.high).Parse(text)
	*n, _ = value.(int)
	return err
}

func parameters() []params.Param {
	return []params.Param{
		params.String("preset", "population", "typists fitted to real ones, or the published model").OneOf("population", "paper"),
		params.Int("seed", 1, "another seed gives other typists").Between(0, math.MaxInt32),
		subjectsSize.declare(), sessionsSize.declare(), samplesSize.declare(), keystrokesSize.declare(),
		params.String("keyboards", "laptop,mechanical", "names, or a list of {name, hold_ms, flight_ms, error_factor}"),
		params.String("agents", "", "a list of {name, wpm, error_rate, fatigue, agility, hold_factor, hand}"),
		params.String("text", "", "a password to type in place of free text"),
		params.Float("variability", 1, "scales how much a typist varies; near 0, typists are easy to tell apart").Between(0, 3),
	}
}

type settings struct {
	paper                                   bool
	seed                                    int
	subjects, sessions, samples, keystrokes int
	keyboards                               []keyboard
	agents                                  []agent
	password                                []key
	variability                             float64
}

func readSettings(values params.Values) (s settings, err error) {
	s = settings{
		paper: values.String("preset") == "paper", seed: values.Int("seed"), variability: values.Float("variability"),
		subjects: 40, sessions: 4, samples: 1, keystrokes: 1000, agents: []agent{{}},
	}
	if s.paper {
		if s.variability != 1 {
			return s, errors.New("parameter variability needs preset=population: the paper fixes its own")
		}
		s.agents = paperAgents()
		s.subjects, s.sessions = len(s.agents), 2
	}
	if s.keyboards, err = parseKeyboards(values.String("keyboards")); err != nil {
		return s, fmt.Errorf("parameter keyboards: %w", err)
	}
	if text := values.String("agents"); text != "" {
		if s.agents, err = parseAgents(text, s.paper); err != nil {
			return s, fmt.Errorf("parameter agents: %w", err)
		}
		s.subjects = len(s.agents)
	}
	if text := values.String("text"); text != "" {
		if values.String(keystrokesSize.name) != auto {
			return s, errors.New("parameter keystrokes does not go with text, which sets the length: use samples for more typing")
		}
		if s.password, err = spellPassword(text); err != nil {
			return s, fmt.Errorf("parameter text: %w", err)
		}
		s.samples, s.keystrokes = 20, len(s.password)
	}
	err = errors.Join(subjectsSize.read(values, &s.subjects), sessionsSize.read(values, &s.sessions),
		samplesSize.read(values, &s.samples), keystrokesSize.read(values, &s.keystrokes))
	if err != nil {
		return s, err
	}
	return s, s.checkTotal()
}

func (s settings) checkTotal() error {
	recordings := float64(s.subjects) * float64(len(s.keyboards)) * float64(s.sessions) * float64(s.samples)
	if recordings <= maxRecordings && recordings*float64(s.keystrokes) <= maxKeystrokes {
		return nil
	}
	return fmt.Errorf("%d subjects x %d keyboards x %d sessions x %d samples x %d keystrokes is too much: "+
		"the limits are %d keystrokes and %d recordings in all",
		s.subjects, len(s.keyboards), s.sessions, s.samples, s.keystrokes, maxKeystrokes, maxRecordings)
}
