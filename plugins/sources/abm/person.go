package abm

import (
	"math"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

// How far a person strays from their habits, as SDs of log times.
const (
	// Between sessions. Aalto has one a person, so these are fitted to the CMU typists.
	sessionSD, sessionKeySD, sessionMemory = 0.10, 0.04, 0.7
	// From one stretch of about a sentence to the next.
	stretchSD, stretchKeys = 0.045, 47
	// How much of one hold's noise is left in the next.
	holdMemory = 0.14
	// Between keyboards. No public data gives this one.
	keyboardKeySD = 0.05
)

// person is a typist of the population preset.
type person struct {
	random      *rand.Rand
	habits      *habits
	tables      *tables
	board       keyboard
	variability float64

	sessions                 int
	fatigue, holdNoise       float64
	holdDrift, intervalDrift drift
}

// drift moves a person's holds, or their intervals, away from their habits.
type drift struct {
	onKeyboard [slots]float64
	level      float64
	// today is the sum of all that holds for this session, by key.
	today [slots]float64
}

func newPerson(random *rand.Rand, h *habits, board keyboard, variability float64) *person {
	p := &person{random: random, habits: h, tables: sharedTables(), board: board, variability: variability}
	holdScale := math.Log(board.holdMs / averageKeyboard.holdMs)
	intervalScale := math.Log(board.flightMs / averageKeyboard.flightMs)
	for s := range slots {
		p.holdDrift.onKeyboard[s] = holdScale + p.stray(keyboardKeySD)
		p.intervalDrift.onKeyboard[s] = intervalScale + p.stray(keyboardKeySD)
	}
	return p
}

func (p *person) stray(sd float64) float64 { return p.variability * sd * p.random.NormFloat64() }

func (p *person) startSession() {
	memory := sessionMemory
	if p.sessions == 0 {
		memory = 0
	}
	p.sessions++
	p.fatigue = 0
	for _, d := range []*drift{&p.holdDrift, &p.intervalDrift} {
		d.level = memory*d.level + p.stray(sessionSD*math.Sqrt(1-memory*memory))
		for s := range d.today {
			d.today[s] = d.onKeyboard[s] + d.level + p.stray(sessionKeySD)
		}
	}
}

func (p *person) compose(script []key, n int) []key {
	return english().compose(script, n, p.habits.errorRate*p.board.errorFactor, p.random)
}

func (p *person) perform(typed []sdk.Keystroke, script []key) []sdk.Keystroke {
	const liftMs = 15
	var now, holdStretch, intervalStretch float64
	var freeAt [slots]float64
	for i, k := range script {
		if i%stretchKeys == 0 {
			holdStretch, intervalStretch = p.stray(stretchSD), p.stray(stretchSD)
		}
		slowing := 1 / vigor(p.fatigue)
		if i > 0 {
			now += p.tables.ms(p.interval(script[i-1].slot, k.slot)+intervalStretch) * slowing
			if now < freeAt[k.slot] { // different keys may overlap, but a key cannot overlap itself
				now = freeAt[k.slot]
			}
		}
		hold := p.tables.ms(p.hold(k.slot)+holdStretch) * slowing
		typed = append(typed, keystroke(k, now, hold))
		freeAt[k.slot] = now + hold + liftMs
		if i > 0 && script[i-1].slot == shiftSlot {
			// Shift stays down until after the key that it changes.
			held := &typed[len(typed)-2]
			held.Release += microseconds(now) - held.Press
			freeAt[shiftSlot] = float64(held.Release)/1000 + liftMs
		}
		if k.slot < letters {
			p.fatigue = min(1, p.fatigue+p.habits.fatigue)
		}
	}
	return typed
}

func (p *person) hold(s slot) float64 {
	p.holdNoise = holdMemory*p.holdNoise + p.habits.holdJitter*p.tables.laplace(p.random)
	return p.habits.hold[s] + p.holdDrift.today[s] + p.variability*p.holdNoise
}

func (p *person) interval(from, to slot) float64 {
	noise := p.habits.intervalJitter * p.tables.laplace(p.random)
	if p.random.Float64() < p.tables.pause[from][to]*p.habits.hesitancy {
		// An exponential draw on the logarithm gives pauses a power-law tail.
		noise += 0.75*p.random.Float64() + 0.1 + 0.3*p.random.ExpFloat64()
	}
	return p.habits.interval[from][to] + p.intervalDrift.today[to] + p.variability*noise
}
