package likelihood

import (
	"math"
	"slices"
)

// profile is how one person's values, or everyone's, depend on the digraph.
type profile struct {
	// levels numbers, from 1, each factor's levels that were typed. Level 0 has no effects.
	levels  [group][]int32
	effects [group][]effect
	overall effect
	// measures is the number of lanes in use.
	measures int
}

// effect is a level's part in a prediction: it adds to the center and to the variance, and multiplies the height.
type effect struct{ center, height, variance lanes }

func (e *effect) set(m int, center, logSpread, variance float64) {
	e.center[m], e.height[m], e.variance[m] = float32(center), float32(math.Exp(-logSpread/4)), float32(variance)
}

// personShrinkage lets a rare pair fall back on its keys and movement, and those on the person.
func personShrinkage(m measure) [factors]float64 {
	switch {
	case m.isGap():
		return [factors]float64{firstKey: 12, secondKey: 20, movement: 5, keyPair: 3, group: 15}
	case m.kind == nextHold:
		return [factors]float64{firstKey: 20, secondKey: 5, movement: 5, keyPair: 3, group: 15}
	}
	return [factors]float64{firstKey: 5, secondKey: 20, movement: 5, keyPair: 3, group: 15}
}

func everyoneShrinkage(measure) [factors]float64 {
	return [factors]float64{firstKey: 5, secondKey: 5, movement: 5, keyPair: 20, group: 1}
}

// learnProfile fits the passages' residuals.
func (t *textPopulation) learnProfile(groups [][]passage, shrinkage func(measure) [factors]float64) *profile {
	p, d, passages := &profile{measures: len(t.measures)}, design{sizes: [factors]int{group: len(groups)}}, slices.Concat(groups...)
	var digraphs []int32
	for i, passages := range groups {
		for _, text := range passages {
			digraphs, d.weights = append(digraphs, text.digraphs...), append(d.weights, text.weights...)
			d.levels[group] = append(d.levels[group], slices.Repeat([]int32{int32(i)}, len(text.digraphs))...)
		}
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
		p.effects[f] = make([]effect, d.sizes[f])
	}
	scaleToEffectiveCount(d.weights)
	values := make([]float64, 0, len(d.weights))
	for i, m := range t.measures {
		values = values[:0]
		for _, text := range passages {
			values = append(values, text.residuals[i]...)
		}
		d.fit(p, i, values, shrinkage(m))
	}
	return p
}

func (p *profile) predict(d digraph) prediction {
	sum := p.overall
	for f, level := range d {
		e := &p.effects[f][0]
		if int(level) < len(p.levels[f]) {
			e = &p.effects[f][p.levels[f][level]]
		}
		for m := range p.measures {
			sum.center[m] += e.center[m]
			sum.height[m] *= e.height[m]
			sum.variance[m] += e.variance[m]
		}
	}
	for m := range p.measures {
		sum.height[m] /= eighthRoot(sum.variance[m])
	}
	return prediction{sum.center, sum.height}
}

// keptPredictions take 100 MB. A full cohort reaches that at 10,000 digraphs, and then starts afresh.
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
