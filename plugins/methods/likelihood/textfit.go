package likelihood

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

const (
	// An attempt may be quicker or slower as a whole, and more or less even. These are the numbers of
	// values at which it gets half the benefit of a shift of its holds or its gaps, and of a stretch.
	holdShiftWeight, gapShiftWeight, stretchWeight = 10, 20, 50
	// A shift s costs shiftCost * s² / (1 + shiftLimit * s²) times its weight. The cost is bounded,
	// because another kind of text or another keyboard can move all of a person's times a long way.
	shiftCost, shiftLimit = 0.6, 1.5
	// outlierScale converts a distance from the attempt's median into spreads, for robustWeight.
	outlierScale = 1.8
	// otherKeysWeight is for the gaps around keys that type no character, which often hold a pause for thought.
	otherKeysWeight = 0.6

	// A value earns the density power score, 4 (p^¼ - ⅕ ∫ p^1¼), which unlike log p has a floor.
	// For Student's t with scoreDegrees, p^¼ is height / (1 + z²/7), and the second term is powerOffset * height.
	scoreDegrees, powerOffset = 7, 0.175
)

// textProbe is the part of scoring an attempt that is the same for every subject.
type textProbe struct {
	digraphs []int32
	series   []series
	// cohort is the fit that a subject must beat, and the unit of their lead.
	cohort student
}

// series is one measure's values in a probe, with the sums of their weights.
type series struct {
	values              []weighted
	weight, shiftWeight float64
}

// weighted is a value, with its weight in the score and in estimating the attempt's shift and stretch.
type weighted struct{ x, weight, shiftWeight float64 }

// deviation is a value's distance from a prediction in spreads, and the prediction's weighted height.
type deviation struct{ z, height float64 }

func (t *textPopulation) newProbe(text passage) *textProbe {
	p := &textProbe{digraphs: text.digraphs, series: make([]series, len(t.measures))}
	for m, values := range text.values {
		s, median := &p.series[m], columns.Median(slices.Clone(values))
		s.values = make([]weighted, len(values))
		for i, x := range values {
			w := text.weights[i]
			if t.measures[m].isGap() && t.vocabulary.digraphs[text.digraphs[i]][movement] == otherKeys {
				w *= otherKeysWeight
			}
			// Outliers are judged against the attempt itself, so that this is done once for all profiles.
			s.values[i] = weighted{x, w, w * robustWeight(outlierScale*(x-median))}
			s.weight, s.shiftWeight = s.weight+w, s.shiftWeight+s.values[i].shiftWeight
		}
	}
	return p
}

// fit is how well one person's profile predicts a probe: the weighted score of its measures, for each digraph.
func (t *textPopulation) fit(person *profile, p *textProbe) (fit float64) {
	t.starts = person.locate(t.starts[:0], p.digraphs)
	t.deviations = slices.Grow(t.deviations[:0], len(t.starts))
	for m := range t.measures {
		prior := float64(holdShiftWeight)
		if t.measures[m].isGap() {
			prior = gapShiftWeight
		}
		fit += float64(t.measures[m].weight * p.series[m].score(person.predictions[m:], t.starts, t.deviations, prior))
	}
	return fit / float64(len(p.digraphs))
}

// score allows for a shift and a stretch that all the values share. Without that, a tired day would count once for each key.
func (s *series) score(predictions []prediction, starts []int32, deviations []deviation, shiftPrior float64) float64 {
	starts, deviations = starts[:len(s.values)], deviations[:len(s.values)]
	var sum, squares, heights, powers float64
	for i, v := range s.values {
		p := &predictions[starts[i]]
		z, height := (v.x-p.center)*p.precision, float64(v.weight*p.height)
		deviations[i] = deviation{z, height}
		weighted := float64(v.shiftWeight * z)
		sum, squares, heights = sum+weighted, squares+float64(weighted*z), heights+height
	}
	shift := sum / (s.shiftWeight + shiftPrior)
	squares += float64(shift * (float64(shift*s.shiftWeight) - 2*sum))
	precision := (s.weight + stretchWeight) / (squares + stretchWeight)
	width := scoreDegrees / precision
	for _, d := range deviations {
		powers += d.height / (width + float64((d.z-shift)*(d.z-shift)))
	}
	score := 4 * (float64(powers*width) - float64(powerOffset*heights)) * math.Sqrt(math.Sqrt(math.Sqrt(precision)))
	return float64(score) - shiftPrior*shiftCost*shift*shift/(1+float64(shiftLimit*shift*shift))
}
