package likelihood

import "slices"

// repeatCost makes each of an attempt's n copies of a digraph count 1 / (1 + repeatCost * (n - 1)),
// so that a run of backspaces does not outweigh the rest.
const repeatCost = 0.3

// passage is an attempt of running text.
type passage struct {
	// digraphs are the vocabulary's numbers, and weights say how much each counts.
	digraphs []int32
	weights  []float64
	// values has each measure's standardized values.
	values [][]float64
}

// profile is how one person's values, or everyone's, depend on the digraph.
type profile struct {
	// levels numbers, from 1, each factor's levels that were typed. Level 0 has no effects.
	levels  [group][]int32
	effects []effects
}

// personShrinkage lets a rare pair fall back on its keys and movement, and those on the person.
func personShrinkage(m measure) [factors]float64 {
	switch {
	case m.isGap():
		return [factors]float64{firstKey: 12, secondKey: 20, movement: 5, keyPair: 5, group: 15}
	case m.kind == nextHold:
		return [factors]float64{firstKey: 20, secondKey: 5, movement: 5, keyPair: 5, group: 15}
	}
	return [factors]float64{firstKey: 5, secondKey: 20, movement: 5, keyPair: 5, group: 15}
}

func everyoneShrinkage(measure) [factors]float64 {
	return [factors]float64{firstKey: 5, secondKey: 5, movement: 5, keyPair: 20, group: 1}
}

// learnProfile fits the passages, of which number i belongs to groups[i].
func (t *textPopulation) learnProfile(passages []passage, groups []int32, shrinkage func(measure) [factors]float64) *profile {
	p, d := &profile{}, design{}
	var digraphs []int32
	for i, text := range passages {
		digraphs, d.weights = append(digraphs, text.digraphs...), append(d.weights, text.weights...)
		d.levels[group], d.sizes[group] = append(d.levels[group], slices.Repeat(groups[i:i+1], len(text.digraphs))...), int(groups[i])+1
	}
	for f, size := range t.vocabulary.sizes() {
		p.levels[f], d.levels[f], d.sizes[f] = make([]int32, size), make([]int32, len(digraphs)), 1
		for i, number := range digraphs {
			own := &p.levels[f][t.vocabulary.digraphs[number][f]]
			if *own == 0 {
				*own = int32(d.sizes[f])
				d.sizes[f]++
			}
			d.levels[f][i] = *own
		}
	}
	scaleToEffectiveCount(d.weights)
	values := make([]float64, 0, len(d.weights))
	for i, m := range t.measures {
		values = values[:0]
		for _, text := range passages {
			values = append(values, text.values[i]...)
		}
		p.effects = append(p.effects, d.fit(values, shrinkage(m)))
	}
	return p
}

func (p *profile) predict(d digraph) (predicted prediction) {
	for f, level := range d {
		if d[f] = 0; int(level) < len(p.levels[f]) {
			d[f] = p.levels[f][level]
		}
	}
	for m := range p.effects {
		s := p.effects[m].predict(d)
		predicted.center[m], predicted.height[m] = float32(s.center), 1/sqrt32(sqrt32(float32(s.spread)))
	}
	return predicted
}

// keptPredictions take 100 MB. A full cohort reaches that at 5,000 digraphs, and then starts afresh.
const keptPredictions = 1 << 20

// table holds some profiles' predictions, which it works out when first needed. It is not safe for concurrent use.
type table struct {
	vocabulary *vocabulary
	profiles   []*profile
	// A digraph's predictions, one for each profile, start at its place. That is 0 until it has any.
	predictions []prediction
	places      []int32
}

func (t *textPopulation) newTable(profiles ...*profile) *table {
	return &table{vocabulary: t.vocabulary, profiles: profiles, predictions: make([]prediction, 1, 1+min(len(t.vocabulary.digraphs), 1024))}
}

// locate gives each digraph's place, reusing the room.
func (t *table) locate(room, digraphs []int32) []int32 {
	if len(t.predictions) > keptPredictions {
		t.predictions, t.places = t.predictions[:1], t.places[:0]
	}
	t.places = append(t.places, make([]int32, len(t.vocabulary.digraphs)-len(t.places))...)
	room = slices.Grow(room[:0], len(digraphs))[:len(digraphs)]
	for i, number := range digraphs {
		if t.places[number] == 0 {
			t.places[number] = int32(len(t.predictions))
			for _, p := range t.profiles {
				t.predictions = append(t.predictions, p.predict(t.vocabulary.digraphs[number]))
			}
		}
		room[i] = t.places[number]
	}
	return room
}
