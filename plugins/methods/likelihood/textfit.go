package likelihood

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

// shiftWeights are the numbers of values at which an attempt that is quicker or slower as a whole
// gets half the benefit of a shift of each measure.
var shiftWeights = [...]float32{hold: 6, nextHold: 6, channel: 50, pressToPress: 14, flight: 14, releaseToRelease: 14}

const (
	// stretchWeight is the same for one that is more or less even as a whole.
	stretchWeight = 120
	// A shift s costs shiftCost * s² / (1 + shiftLimit * s²) times its weight. The cost is bounded,
	// because another kind of text or another keyboard can move all of a person's times a long way.
	shiftCost, shiftLimit = 0.6, 1.5
	// Without a background nothing else heeds the levels, so that the shifts' weights are this many times as large.
	loneShiftFactor = 8
	// outlierScale converts a distance from the attempt's median into spreads, for robustWeight.
	outlierScale = 1.8
	// otherKeysWeight is for the gaps around keys that type no character, which often hold a pause for thought.
	otherKeysWeight = 0.6
	// A digraph that the background lacks has unknownWeight. It is halfway to 1 at knownCount copies for each typist.
	unknownWeight, knownCount = 0.4, 0.2

	// A value earns the density power score, 4 (p^¼ - ⅕ ∫ p^1¼), which unlike log p has a floor.
	// For Student's t with scoreDegrees, p^¼ is height / (1 + z²/7), and the second term is powerOffset * height.
	scoreDegrees, powerOffset = 7, 0.175
)

// textProbe is the part of scoring an attempt that is the same for every subject.
type textProbe struct {
	digraphs     []int32
	observations []observation
	// weight and shiftWeight are the sums of the observations'.
	weight, shiftWeight lanes
	// point is the attempt's projected summary.
	point []float64
	// These are what a subject must beat in the two fits and in the cosine of the points, and the units of their leads.
	holds, gaps, cosine student
}

func (t *textPopulation) newProbe(text passage) *textProbe {
	p := &textProbe{digraphs: text.digraphs, observations: make([]observation, len(text.digraphs))}
	for m, values := range text.residuals {
		median := columns.Median(slices.Clone(values))
		for i, x := range values {
			o, w := &p.observations[i], text.weights[i]*t.familiarity(text.digraphs[i])
			if t.measures[m].isGap() && t.vocabulary.digraphs[text.digraphs[i]][movement] == otherKeys {
				w *= otherKeysWeight
			}
			// Outliers are judged against the attempt itself, so that this is done once for all profiles.
			o.x[m], o.weight[m], o.shiftWeight[m] = float32(x), float32(w), float32(w*robustWeight(outlierScale*(x-median)))
			p.weight[m], p.shiftWeight[m] = p.weight[m]+o.weight[m], p.shiftWeight[m]+o.shiftWeight[m]
		}
	}
	return p
}

// familiarity is a digraph's weight by how well the background shows what is usual for it. It is 1 without a background.
func (t *textPopulation) familiarity(digraph int32) float64 {
	typed, half := 0.0, float64(knownCount*t.typists)
	if int(digraph) < len(t.typed) {
		typed = t.typed[digraph]
	}
	return 1 - (1-unknownWeight)*half/max(typed+half, knownCount)
}

// workspace is room for fits, which runs millions of times.
type workspace struct {
	holds, gaps []float64
	places      []int32
	moments
	shift, width, powers lanes
}

// fits says how well each of the table's profiles predicts a probe's holds, with its channels, and its gaps.
// The next call overwrites the result.
func (t *textPopulation) fits(people *table, p *textProbe) (holds, gaps []float64) {
	w := &t.workspace
	w.holds, w.gaps, w.places = w.holds[:0], w.gaps[:0], people.locate(w.places, p.digraphs)
	for i := range people.profiles {
		var holds, gaps float32
		fit := t.fit(people.predictions[i:], p)
		for m := range t.measures {
			if weighted := float32(float32(t.measures[m].weight) * fit[m]); t.measures[m].isGap() {
				gaps += weighted
			} else {
				holds += weighted
			}
		}
		n := float32(len(p.digraphs))
		w.holds, w.gaps = append(w.holds, float64(holds/n)), append(w.gaps, float64(gaps/n))
	}
	return w.holds, w.gaps
}

// fit is the score of each of a probe's measures. It allows for a shift and a stretch that all of a
// measure's values share. Without that, a tired day would count once for each key.
func (t *textPopulation) fit(predictions []prediction, p *textProbe) (fit lanes) {
	w, factor := &t.workspace, float32(1)
	if t.everyone == nil {
		factor = loneShiftFactor
	}
	sumMoments(&w.moments, p.observations, predictions, w.places)
	for m := range t.measures {
		prior := float32(factor * shiftWeights[t.measures[m].kind])
		shift := w.sum[m] / (p.shiftWeight[m] + prior)
		squares := max(0, w.squares[m]+float32(shift*(float32(shift*p.shiftWeight[m])-2*w.sum[m])))
		w.shift[m], w.width[m] = shift, scoreDegrees*(squares+stretchWeight)/(p.weight[m]+stretchWeight)
		fit[m] = -prior * shiftCost * shift * shift / (1 + float32(shiftLimit*shift*shift))
	}
	sumPowers(&w.powers, &w.shift, &w.width, p.observations, predictions, w.places)
	for m := range t.measures {
		score := 4 * (float32(w.powers[m]*w.width[m]) - float32(powerOffset*w.heights[m]))
		fit[m] += score / eighthRoot(w.width[m]/scoreDegrees)
	}
	return fit
}

func eighthRoot(x float32) float32 { return sqrt32(sqrt32(sqrt32(x))) }

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }
