package abm

import (
	"math"
	"math/rand/v2"
	"sync"
)

// habits are what lasts of a person's typing. Times are logarithms of milliseconds on the average
// keyboard, so the effects add. The numbers are fitted to the Aalto typists.
type habits struct {
	traits
	hold [slots]float64
	// interval is from one press to the next.
	interval [slots][slots]float64
	// The jitters scale the noise on one keystroke, and hesitancy the chance of a pause.
	holdJitter, intervalJitter, hesitancy float64
}

// An effect lengthens a time by mean for everyone, and by a further normal draw for each person.
type effect struct{ mean, sd float64 }

func (e effect) draw(random *rand.Rand) float64 { return e.mean + e.sd*random.NormFloat64() }

// A stride is a kind of key pair.
type stride uint8

const (
	otherHand stride = iota
	sameHand
	sameKey
	wordEnd
	wordStart
	toShift
	fromShift
	toSymbol
	fromSymbol
	toBackspace
	fromBackspace
	strides
)

// strideTiming gives each stride's interval, against the typist's median, and its chance of a pause.
var strideTiming = [strides]struct {
	effect
	pause float64
}{
	otherHand:     {effect{-0.19, 0.07}, 0.12},
	sameHand:      {effect{-0.04, 0.06}, 0.12},
	sameKey:       {effect{-0.15, 0.08}, 0.03},
	wordEnd:       {effect{-0.17, 0.12}, 0.10},
	wordStart:     {effect{0.13, 0.29}, 0.38},
	toShift:       {effect{0.24, 0.38}, 0.35},
	fromShift:     {effect{-0.05, 0.27}, 0.10},
	toSymbol:      {effect{0.48, 0.44}, 0.35},
	fromSymbol:    {effect{0.05, 0.28}, 0.12},
	toBackspace:   {effect{0.90, 0.18}, 0.05},
	fromBackspace: {effect{0, 0.28}, 0.5},
}

func strideOf(from, to slot) stride {
	switch {
	case from == to:
		return sameKey
	case to == backspaceSlot:
		return toBackspace
	case from == backspaceSlot:
		return fromBackspace
	case to == shiftSlot:
		return toShift
	case from == shiftSlot:
		return fromShift
	case from >= symbolSlot:
		return fromSymbol
	case to >= symbolSlot:
		return toSymbol
	case to == spaceSlot:
		return wordEnd
	case from == spaceSlot:
		return wordStart
	case moves()[from][to].hand == neitherHand:
		return otherHand
	}
	return sameHand
}

// A pair is what all people share about two keys in a row.
type pair struct {
	stride stride
	// offset, by dominant hand, is less for the pairs that English uses most.
	offset [rightHand + 1]float64
}

var pairs = sync.OnceValue(func() *[slots][slots]pair {
	var table [slots][slots]pair
	for from := range slot(slots) {
		for to := range slot(slots) {
			p := &table[from][to]
			p.stride = strideOf(from, to)
			if p.stride != otherHand && p.stride != sameHand {
				continue
			}
			const typicalUses = 80
			rarity := -0.12 * math.Log(float64(max(english().pairs[from][to], 4))/typicalUses)
			for _, dominant := range []hand{leftHand, rightHand} {
				p.offset[dominant] = rarity + math.Log(moves()[from][to].handFactor(dominant))
			}
		}
	}
	return &table
})

// letterHolds are the letters' holds against the typist's median: the weak fingers of the left hand linger.
var letterHolds = [letters]float64{
	.20, -.09, .07, .03, .04, 0, -.02, -.08, -.06, -.10, -.08, -.10, -.03,
	-.04, -.01, -.01, .10, .02, .10, -.01, -.09, 0, .11, .07, -.08, .06,
}

func holdEffect(s slot) effect {
	switch {
	case s < letters:
		return effect{letterHolds[s], 0.095}
	case s == spaceSlot:
		return effect{0, 0.11}
	case s == backspaceSlot:
		return effect{-0.29, 0.18}
	case s == shiftSlot:
		return effect{-0.45, 0.5} // counted from the next key's press
	}
	return effect{-0.09, 0.15}
}

const (
	medianHoldMs = 101
	// intervalAtOneWPM allows for the time that pauses, capitals and corrections take.
	intervalAtOneWPM = 7200
	// repeatMs is the interval that a finger needs for one key twice, whatever the typist's speed.
	repeatMs = 185
)

func (h *habits) draw(random *rand.Rand, t traits) {
	h.traits = t
	h.holdJitter = 0.17 * logNormal(random, 0.2)
	h.intervalJitter = 0.19 * logNormal(random, 0.2)
	h.hesitancy = logNormal(random, 0.35)

	hold := math.Log(medianHoldMs * t.holdFactor)
	for s := range slot(slots) {
		h.hold[s] = hold + holdEffect(s).draw(random)
	}

	pace := math.Log(intervalAtOneWPM / (t.wpm * t.agility))
	var byStride [strides]float64
	for s, timing := range strideTiming {
		byStride[s] = pace + timing.draw(random)
	}
	byStride[sameKey] += 0.75 * (math.Log(repeatMs) - pace)
	for from := range pairs() {
		for to, p := range &pairs()[from] {
			own := effect{p.offset[t.hand], 0.18}
			if p.stride == sameKey {
				own.sd = 0.06
			}
			h.interval[from][to] = byStride[p.stride] + own.draw(random)
		}
	}
}
