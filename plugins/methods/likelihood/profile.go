package likelihood

import "math"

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

// profile is how one person's values, or everyone's, depend on the digraph. It is not safe for concurrent use.
type profile struct {
	vocabulary *vocabulary
	// levels numbers, from 1, each factor's levels that were typed. Level 0 has no effects.
	levels  [group]map[int32]int32
	effects []effects

	// predictions are worked out when first needed. Those of a digraph, one for each measure, end at ends[digraph].
	predictions []prediction
	ends        []int32
}

// prediction is a value's expected distribution, in the form that scoring needs.
type prediction struct {
	center, precision float64
	// height is the fourth root of the precision.
	height float64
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
	p, d := &profile{vocabulary: t.vocabulary}, design{}
	for f := range p.levels {
		p.levels[f] = map[int32]int32{}
	}
	for i, text := range passages {
		for _, number := range text.digraphs {
			for f, level := range t.vocabulary.digraphs[number] {
				own, known := p.levels[f][level]
				if !known {
					own = int32(len(p.levels[f]) + 1)
					p.levels[f][level] = own
				}
				d.levels[f] = append(d.levels[f], own)
			}
			d.levels[group] = append(d.levels[group], groups[i])
		}
		d.weights, d.sizes[group] = append(d.weights, text.weights...), int(groups[i])+1
	}
	for f, levels := range p.levels {
		d.sizes[f] = len(levels) + 1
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

// locate appends where each digraph's predictions start.
func (p *profile) locate(starts, digraphs []int32) []int32 {
	p.ends = append(p.ends, make([]int32, len(p.vocabulary.digraphs)-len(p.ends))...)
	for _, number := range digraphs {
		if p.ends[number] == 0 {
			p.predict(p.vocabulary.digraphs[number])
			p.ends[number] = int32(len(p.predictions))
		}
		starts = append(starts, p.ends[number]-int32(len(p.effects)))
	}
	return starts
}

func (p *profile) predict(d digraph) {
	for f, level := range d {
		d[f] = p.levels[f][level]
	}
	for i := range p.effects {
		s := p.effects[i].predict(d)
		p.predictions = append(p.predictions, prediction{s.center, 1 / s.spread, 1 / math.Sqrt(math.Sqrt(s.spread))})
	}
}
