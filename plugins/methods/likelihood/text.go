package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/sdk"
)

const (
	// gapWeight and summaryWeight are those leads' parts in the score, where that of the holds is 1.
	gapWeight, summaryWeight = 1.2, 1
	// summaryTypists is the size of background at which summaries get half their weight.
	summaryTypists = 20
	// lengthPower evens out the scores of short and long attempts, so that one threshold suits both.
	lengthPower = 0.2
	// pooledAttempts are enough to find the center and the spread of everyone's values.
	pooledAttempts = 1000
)

// textPopulation is how people type running text. Values are standardized by pooled, then by
// everyone's profile; a person's profile describes what is left.
type textPopulation struct {
	measures   []measure
	vocabulary *vocabulary
	pooled     []student
	// cohort is some of the background's typists, or else one average typist.
	cohort    *table
	probes    *sdk.Embedder[*textProbe]
	workspace workspace

	// The rest needs a background.
	typists float64
	// typed says how often the background has each digraph.
	typed        []float64
	everyone     *table
	summarizer   *summarizer
	discriminant *discriminant
}

func newTextPopulation(s settings, describe func(measure) student) *textPopulation {
	t := &textPopulation{measures: s.measures, vocabulary: &vocabulary{keyNames: s.keyNames, numbers: map[[2]uint16]int32{}}}
	for _, m := range s.measures {
		t.pooled = append(t.pooled, describe(m))
	}
	t.cohort, t.probes = t.newTable(t.learnPerson(nil)), sdk.NewEmbedder(keptProbes, t.embed)
	return t
}

func learnText(s settings, background [][]sdk.Attempt) (t *textPopulation, err error) {
	all := slices.Concat(background...)
	t = newTextPopulation(s, func(m measure) student { return m.pooled(thin(all, pooledAttempts)) })
	typists := make([][]passage, len(background))
	for i, attempts := range background {
		typists[i] = t.read(attempts)
	}
	t.everyone = t.newTable(t.learnProfile(typists, everyoneShrinkage))
	t.typists, t.typed = float64(len(typists)), make([]float64, len(t.vocabulary.digraphs))
	for _, passages := range typists {
		for i, text := range passages {
			passages[i].residuals = t.residuals(text)
			for _, number := range text.digraphs {
				t.typed[number]++
			}
		}
	}

	var cohort []*profile
	for _, passages := range thin(typists, s.cohort) {
		cohort = append(cohort, t.learnPerson(passages))
	}
	if cohort != nil {
		t.cohort = t.newTable(cohort...)
	}

	t.summarizer = newSummarizer(t.measures, t.vocabulary, t.typed)
	summaries := make([][][]float64, len(typists))
	for i, passages := range typists {
		summaries[i] = t.summarizer.summarizeEach(passages)
	}
	t.discriminant, err = learnDiscriminant(summaries)
	return t, err
}

// assumeText stands in for a background, from what is typical of typing.
func assumeText(s settings, enrollment []sdk.Attempt) *textPopulation {
	return newTextPopulation(s, func(m measure) student { return m.assumed(enrollment) })
}

func (t *textPopulation) learnPerson(passages []passage) *profile {
	return t.learnProfile(slices.Collect(slices.Chunk(passages, 1)), personShrinkage)
}

// point projects the passages' mean summary. It is empty without a background.
func (t *textPopulation) point(passages ...passage) []float64 {
	if t.discriminant == nil {
		return nil
	}
	return t.discriminant.project(meanRow(t.summarizer.summarizeEach(passages)))
}

func (t *textPopulation) enroll(attempts []sdk.Attempt) (sdk.Template, error) {
	passages := t.read(attempts)
	subject, point := t.newTable(t.learnPerson(passages)), t.point(passages...)
	return t.probes.Template(func(p *textProbe) float64 {
		holds, gaps := t.fits(subject, p)
		return p.holds.standardize(holds[0]) + p.gaps.standardize(gaps[0]) + p.cosine.standardize(floats.Dot(point, p.point))
	}), nil
}

// embed does the part of scoring that is the same for every subject.
func (t *textPopulation) embed(attempts []sdk.Attempt) ([]*textProbe, error) {
	probes := make([]*textProbe, len(attempts))
	for i, text := range t.read(attempts) {
		p, weight := t.newProbe(text), math.Pow(float64(len(text.digraphs)), -lengthPower)
		holds, gaps := t.fits(t.cohort, p)
		p.holds, p.gaps, p.cosine = toBeat(holds, weight), toBeat(gaps, weight*gapWeight), student{0, 1}
		if p.point = t.point(text); p.point != nil {
			p.cosine = toBeat(t.discriminant.cosines(p.point), weight*summaryWeight*t.typists/(t.typists+summaryTypists))
		}
		probes[i] = p
	}
	return probes, nil
}
