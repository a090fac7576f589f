package likelihood

import "github.com/keybench/keybench/plugins/sdk"

const (
	// repeatCost makes each of an attempt's n copies of a digraph count 1 / (1 + repeatCost * (n - 1)),
	// so that a run of backspaces does not outweigh the rest.
	repeatCost = 0.3
	// farthest, in spreads, keeps the square of a wild value within a float32.
	farthest = 1e4
)

// passage is an attempt of running text.
type passage struct {
	// digraphs are the vocabulary's numbers, and weights say how much each counts.
	digraphs []int32
	weights  []float64
	// values has each measure's standardized values, and residuals what everyone's profile leaves of them.
	values, residuals [][]float64
}

func (t *textPopulation) read(attempts []sdk.Attempt) []passage {
	passages := make([]passage, len(attempts))
	for j := range attempts {
		a, n := &attempts[j], len(attempts[j].Keys)-1
		text := passage{digraphs: make([]int32, n), weights: make([]float64, n), values: make([][]float64, len(t.measures))}
		copies := make(map[int32]int, n)
		for i := range n {
			text.digraphs[i] = t.vocabulary.number(a.Keys[i], a.Keys[i+1])
			copies[text.digraphs[i]]++
		}
		for i, number := range text.digraphs {
			text.weights[i] = 1 / (1 + float64(repeatCost*float64(copies[number]-1)))
		}
		for m := range t.measures {
			text.values[m] = t.measures[m].appendValues(make([]float64, 0, n), a)
			for i, x := range text.values[m] {
				text.values[m][i] = min(max(t.pooled[m].standardize(x), -farthest), farthest)
			}
		}
		text.residuals = t.residuals(text)
		passages[j] = text
	}
	return passages
}

func (t *textPopulation) residuals(text passage) [][]float64 {
	if t.everyone == nil {
		return text.values
	}
	places, residuals := t.everyone.locate(nil, text.digraphs), make([][]float64, len(t.measures))
	for m, values := range text.values {
		residuals[m] = make([]float64, len(values))
		for i, x := range values {
			residuals[m][i] = float64(t.everyone.predictions[places[i]].standardize(m, float32(x)))
		}
	}
	return residuals
}
