package likelihood

import "math"

// passage is an attempt of running text, with the standardized values of each measure.
type passage struct {
	keys   []uint16
	values [][]float64
}

// habits is how one person's values, or everyone's, depend on the keys around them.
type habits struct {
	// numbers numbers, from 1, the keys and pairs of keys that were seen. Number 0 has no effects.
	numbers map[uint64]int32
	effects []effects
}

// eachContext visits the pair that ends with the first key, that key, the next pair, and so on to
// the pair that starts with the last key: key i has place 2i + 1. An attempt's edge counts as a key.
func eachContext(keys []uint16, number func(context uint64) int32) []int32 {
	const edge, pairMark = 1 << 16, 1 << 40
	contexts, previous := make([]int32, 0, 2*len(keys)+1), uint64(edge)
	for _, key := range keys {
		contexts = append(contexts, number(pairMark|previous<<20|uint64(key)), number(uint64(key)))
		previous = uint64(key)
	}
	return append(contexts, number(pairMark|previous<<20|edge))
}

func (h *habits) locate(keys []uint16) []int32 {
	return eachContext(keys, func(context uint64) int32 { return h.numbers[context] })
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
	h := &habits{numbers: map[uint64]int32{}}
	contexts := make([][]int32, len(passages))
	for i, text := range passages {
		contexts[i] = eachContext(text.keys, func(context uint64) int32 {
			if h.numbers[context] == 0 {
				h.numbers[context] = int32(len(h.numbers) + 1)
			}
			return h.numbers[context]
		})
	}
	for i, m := range measures {
		data := observations{factors: factors[m.gaps], contextCount: len(h.numbers) + 1}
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
