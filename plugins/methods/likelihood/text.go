package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

const (
	// cohortVariance is added to the sum of squares of the cohort's fits, so that a cohort of one has a spread.
	cohortVariance = 0.1
	// softness is how far below the cohort's best, in spreads, a typist still counts toward its soft maximum.
	softness = 0.6
	// lengthPower evens out the scores of short and long attempts, so that one threshold suits both.
	lengthPower = 0.2
	// farthest, in spreads, keeps the square of a wild value within a float32.
	farthest = 1e4
)

// textPopulation is how people type running text. Values are standardized by pooled, then by
// everyone's profile; a person's profile describes what is left.
type textPopulation struct {
	measures   []measure
	vocabulary *vocabulary
	pooled     []student
	// everyone is nil without a background.
	everyone *table
	// cohort is some of the background's typists, or else one average typist.
	cohort    *table
	probes    *sdk.Embedder[*textProbe]
	workspace workspace
}

func newTextPopulation(s settings, describe func(measure) student) *textPopulation {
	t := &textPopulation{measures: s.measures, vocabulary: &vocabulary{keyNames: s.keyNames, numbers: map[[2]uint16]int32{}}}
	for _, m := range s.measures {
		t.pooled = append(t.pooled, describe(m))
	}
	t.cohort, t.probes = t.newTable(t.learnPerson(nil)), sdk.NewEmbedder(keptProbes, t.embed)
	return t
}

func learnText(s settings, typists [][]sdk.Attempt) *textPopulation {
	all := slices.Concat(typists...)
	t := newTextPopulation(s, func(m measure) student { return m.pooled(all) })
	var passages []passage
	var groups []int32
	for typist, attempts := range typists {
		for i := range attempts {
			passages, groups = append(passages, t.standardize(&attempts[i])), append(groups, int32(typist))
		}
	}
	t.everyone = t.newTable(t.learnProfile(passages, groups, everyoneShrinkage))
	var cohort []*profile
	for _, attempts := range thin(typists, s.cohort) {
		cohort = append(cohort, t.learnPerson(attempts))
	}
	if cohort != nil {
		t.cohort = t.newTable(cohort...)
	}
	return t
}

// assumeText stands in for a background, from what is typical of typing.
func assumeText(s settings, enrollment []sdk.Attempt) *textPopulation {
	return newTextPopulation(s, func(m measure) student { return m.assumed(enrollment) })
}

// standardize leaves in an attempt's values what the population does not explain.
func (t *textPopulation) standardize(a *sdk.Attempt) passage {
	n := len(a.Keys) - 1
	text := passage{make([]int32, n), make([]float64, n), make([][]float64, len(t.measures))}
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
	if t.everyone != nil {
		for i, place := range t.everyone.locate(nil, text.digraphs) {
			usual := &t.everyone.predictions[place]
			for m, values := range text.values {
				values[i] = float64(usual.standardize(m, float32(values[i])))
			}
		}
	}
	return text
}

func (t *textPopulation) learnPerson(attempts []sdk.Attempt) *profile {
	passages, groups := make([]passage, len(attempts)), make([]int32, len(attempts))
	for i := range attempts {
		passages[i], groups[i] = t.standardize(&attempts[i]), int32(i)
	}
	return t.learnProfile(passages, groups, personShrinkage)
}

func (t *textPopulation) enroll(attempts []sdk.Attempt) (sdk.Template, error) {
	subject := t.newTable(t.learnPerson(attempts))
	return t.probes.Template(func(p *textProbe) float64 { return p.cohort.standardize(t.fits(subject, p)[0]) }), nil
}

// embed does the part of scoring that is the same for every subject.
func (t *textPopulation) embed(attempts []sdk.Attempt) ([]*textProbe, error) {
	probes := make([]*textProbe, len(attempts))
	for i := range attempts {
		p := t.newProbe(t.standardize(&attempts[i]))
		p.cohort = summarizeCohort(t.fits(t.cohort, p))
		p.cohort.spread *= math.Pow(float64(len(p.digraphs)), lengthPower)
		probes[i] = p
	}
	return probes, nil
}

// summarizeCohort gives a soft maximum of the fits, which it overwrites, and their spread.
func summarizeCohort(fits []float64) student {
	mean, squares, n := columns.Mean(fits), cohortVariance, float64(len(fits))
	for _, fit := range fits {
		squares += float64((fit - mean) * (fit - mean))
	}
	spread := math.Sqrt(squares / n)
	floats.Scale(1/(softness*spread), fits)
	return student{softness * spread * (floats.LogSumExp(fits) - math.Log(n)), spread}
}
