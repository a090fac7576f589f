package likelihood

import (
	"math"
	"slices"
)

// passage is an attempt of running text, with the standardized values of each measure.
type passage struct {
	contexts []int32
	values   [][]float64
}

// vocabulary numbers keys and pairs of keys as they are met. No score depends on which number one gets.
type vocabulary map[uint64]int32

// contexts lists the pair that ends with the first key, that key, the next pair, and so on to
// the pair that starts with the last key: key i has place 2i + 1. An attempt's edge counts as a key.
func (v vocabulary) contexts(keys []uint16) []int32 {
	const edge, pairMark = 1 << 16, 1 << 40
	contexts, previous := make([]int32, 0, 2*len(keys)+1), uint64(edge)
	for _, key := range keys {
		contexts = append(contexts, v.number(pairMark|previous<<20|uint64(key)), v.number(uint64(key)))
		previous = uint64(key)
	}
	return append(contexts, v.number(pairMark|previous<<20|edge))
}

func (v vocabulary) number(context uint64) int32 {
	number, known := v[context]
	if !known {
		number = int32(len(v))
		v[context] = number
	}
	return number
}

// habits is how one person's values, or everyone's, depend on the keys around them.
type habits struct {
	// numbers gives each of the vocabulary's contexts that this person typed a number from 1. Number 0 has no effects.
	numbers []int32
	effects []effects
}

// locate appends the person's own numbers for the contexts.
func (h *habits) locate(own, contexts []int32) []int32 {
	for _, context := range contexts {
		number := int32(0)
		if int(context) < len(h.numbers) {
			number = h.numbers[context]
		}
		own = append(own, number)
	}
	return own
}

// factor is a context that bears on value i: the one at place 2i + offset. An effect seen
// shrinkage times is believed by half, so rare pairs fall back on their keys, and those on the person.
type factor struct {
	offset    int
	shrinkage float64
}

// factors lists, by measure.gaps, what bears on a value.
var factors = [2][3]factor{
	{{1, 2}, {2, 5}, {0, 5}}, // a keystroke: its key, and the pairs with the next and the previous
	{{1, 5}, {3, 5}, {2, 2}}, // a gap: the keys before and after, and their pair
}

func learnHabits(passages []passage, measures []measure) *habits {
	h, seen := &habits{}, int32(0)
	contexts := make([][]int32, len(passages))
	for i, text := range passages {
		h.numbers = append(h.numbers, make([]int32, max(0, int(slices.Max(text.contexts))+1-len(h.numbers)))...)
		for _, context := range text.contexts {
			if h.numbers[context] == 0 {
				seen++
				h.numbers[context] = seen
			}
		}
		contexts[i] = h.locate(make([]int32, 0, len(text.contexts)), text.contexts)
	}
	for i, m := range measures {
		data := observations{factors: factors[m.gaps], contextCount: int(seen) + 1}
		for j, text := range passages {
			data.add(text.values[i], contexts[j])
		}
		h.effects = append(h.effects, data.fit())
	}
	return h
}

// effect is a part of a value's expected center, and of its spread as a logarithm and a reciprocal.
type effect struct{ center, logSpread, precision float64 }

func newEffect(center, logSpread float64) effect {
	return effect{center, logSpread, math.Exp(-logSpread)}
}

// effects predicts one measure: an overall effect, plus one for each factor's context.
type effects struct {
	overall   effect
	factors   [3]factor
	byContext [3][]effect
}

// standardize sets out to the values' distances from their predictions, in spreads. It returns
// the sum of the logarithms of those spreads.
func (e *effects) standardize(out, values []float64, contexts []int32) (logSpreads float64) {
	// The three factors are spelled out, because this loop is the method's hottest.
	first, second, third := contexts[e.factors[0].offset:], contexts[e.factors[1].offset:], contexts[e.factors[2].offset:]
	for i, x := range values {
		a, b, c := &e.byContext[0][first[2*i]], &e.byContext[1][second[2*i]], &e.byContext[2][third[2*i]]
		out[i] = (x - e.overall.center - a.center - b.center - c.center) * e.overall.precision * a.precision * b.precision * c.precision
		logSpreads += a.logSpread + b.logSpread + c.logSpread
	}
	return logSpreads + float64(len(values))*e.overall.logSpread
}
