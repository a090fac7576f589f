// Package abm generates typing with an agent-based model, after Dillon and Arushi
// (arXiv:2505.05015). docs/generator.md describes the model and where its numbers come from.
package abm

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/keybench/keybench/plugins/sdk"
)

// Source describes the generator.
func Source() sdk.Source {
	return sdk.Source{
		Name:    "abm",
		Version: "1",
		Summary: "Generated typists on several keyboards; needs no data",
		Params:  parameters(),
		Read:    generate,
	}
}

// A typist is one subject at one keyboard.
type typist interface {
	startSession()
	// compose appends the keys of at least n keystrokes of free text, corrections included.
	compose(script []key, n int) []key
	// perform appends a keystroke for each key.
	perform(typed []sdk.Keystroke, script []key) []sdk.Keystroke
}

func generate(request sdk.Request, out sdk.Output) error {
	if request.Path != "" {
		return errors.New("abm generates its typing and reads no data: leave out --data, or choose another --source")
	}
	s, err := readSettings(request.Params)
	if err != nil {
		return err
	}
	out.MarkSynthetic()
	g := generator{settings: s, out: out}
	for subject := range s.subjects {
		if err := g.writeSubject(subject); err != nil {
			return err
		}
	}
	return nil
}

// generator holds the buffers that all recordings share.
type generator struct {
	settings
	out    sdk.Output
	strata [blockSize]strata
	habits habits
	script []key
	typed  []sdk.Keystroke
}

func (g *generator) writeSubject(subject int) error {
	if subject%blockSize == 0 {
		g.strata = dealStrata(g.stream(-1-subject, "")) // a stream that is no subject's
	}
	own := g.stream(subject, "")
	agent := g.agents[subject%len(g.agents)]
	traits := agent.draw(own, g.strata[subject%blockSize])
	if !g.paper {
		g.habits.draw(own, traits)
	}
	label := agent.label(subject, len(g.agents))
	for _, board := range g.keyboards {
		var t typist
		if random := g.stream(subject, board.name); g.paper {
			t = &paperTypist{random: random, traits: traits, board: board}
		} else {
			t = newPerson(random, &g.habits, board, g.variability)
		}
		for session := range g.sessions {
			labels := sdk.Recording{Subject: label, Keyboard: board.name, Session: strconv.Itoa(session + 1)}
			if err := g.writeSession(t, labels); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *generator) writeSession(t typist, recording sdk.Recording) error {
	t.startSession()
	for sample := range g.samples {
		if g.samples > 1 {
			recording.Sample = strconv.Itoa(sample + 1)
		}
		script := g.password
		if script == nil {
			g.script = t.compose(g.script[:0], g.keystrokes)
			script = g.script
		}
		g.typed = t.perform(g.typed[:0], script)
		recording.Keystrokes = g.typed[:g.keystrokes]
		if err := g.out.Write(recording); err != nil {
			return err
		}
	}
	return nil
}

// stream gives each subject, and each of their keyboards, random numbers of its own, so that
// asking for more subjects, sessions or keyboards leaves the others as they were.
func (g *generator) stream(subject int, keyboard string) *rand.Rand {
	hash := sha256.Sum256(fmt.Appendf(nil, "%d/%d/%s", g.seed, subject, keyboard))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(hash[:]), binary.LittleEndian.Uint64(hash[8:])))
}

func keystroke(k key, pressMs, holdMs float64) sdk.Keystroke {
	return sdk.Keystroke{Key: k.name, Press: microseconds(pressMs), Release: microseconds(pressMs + holdMs)}
}

func microseconds(ms float64) int64 { return int64(ms*1000 + 0.5) }

// clip is faster than min and max, which spend time on NaN.
func clip(x, low, high float64) float64 {
	switch {
	case x < low:
		return low
	case x > high:
		return high
	}
	return x
}
