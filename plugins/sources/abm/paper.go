package abm

import (
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

// paperTypist follows the published model, with its flaws: habits last one session, WPM has no
// effect, and keys never overlap.
type paperTypist struct {
	random *rand.Rand
	traits traits
	board  keyboard

	sessions  int
	errorRate float64
	fatigue   float64
	// pairFactor is the paper's V.
	pairFactor [slots][slots]float64
}

func (t *paperTypist) normal(mean, sd float64) float64 { return mean + sd*t.random.NormFloat64() }

func (t *paperTypist) startSession() {
	t.fatigue = 0
	t.errorRate = t.traits.errorRate * t.board.errorFactor
	if t.sessions++; t.sessions > 1 {
		t.errorRate *= 0.97 + 0.06*t.random.Float64()
	}
	for from := range t.pairFactor {
		for to := range t.pairFactor[from] {
			t.pairFactor[from][to] = clip(t.normal(1, 0.15), 0.7, 1.3)
		}
	}
}

func (t *paperTypist) compose(script []key, n int) []key {
	for len(script) < n {
		for range max(1, int(t.normal(4.7, 1.5))) {
			if t.random.Float64() < t.errorRate {
				for range 1 + t.random.IntN(6) {
					script = append(script, backspace)
				}
			}
			script = append(script, randomLetter(t.random))
		}
		script = append(script, space)
	}
	return script
}

func (t *paperTypist) perform(typed []sdk.Keystroke, script []key) []sdk.Keystroke {
	var now float64
	for i, k := range script {
		if i > 0 {
			now += t.flight(script[i-1].slot, script[i:])
		}
		hold := t.hold(k.slot)
		typed = append(typed, keystroke(k, now, hold))
		now += hold
		if k.slot < letters {
			t.fatigue = min(1, t.fatigue+t.traits.fatigue)
		}
	}
	return typed
}

func (t *paperTypist) hold(s slot) float64 {
	if s == backspaceSlot {
		return max(10, t.normal(40, 3))
	}
	return max(10, t.normal(t.board.holdMs*t.traits.holdFactor/vigor(t.fatigue), 5))
}

// vigor is the share of their speed that a tired typist keeps.
func vigor(fatigue float64) float64 { return 1 - 0.3*fatigue*fatigue }

func (t *paperTypist) flight(from slot, coming []key) float64 {
	switch {
	case from == backspaceSlot && coming[0].slot == backspaceSlot:
		return max(5, t.normal(30, 5))
	case from == backspaceSlot:
		return 5
	case from == spaceSlot:
		return 200 * t.random.ExpFloat64()
	}
	// Backspaces interrupt the way to a letter, and that letter sets the time.
	for coming[0].slot == backspaceSlot {
		coming = coming[1:]
	}
	to := coming[0].slot
	m := moves()[from][to]
	personal := t.pairFactor[from][to] * m.handFactor(t.traits.hand)
	if m.practised {
		personal *= 0.85
	}
	tiredness := 1 + 0.4*t.fatigue*t.fatigue
	return t.board.flightMs * (0.5 + m.distance/2) * personal * tiredness * clip(t.normal(1, 0.05), 0.9, 1.1) / t.traits.agility
}
