package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

const (
	// chance is what an interval leaves outside.
	chance = 0.05
	// leastFalseAccepts is the rule of three: where a FAR allows fewer, even trials without an error do not show it.
	leastFalseAccepts = 3
	tooFewTrials      = "the trials are too few"
)

// Rates have 95 % intervals, which are nil with too few subjects.
type Rates struct {
	FAR         scorecards.Figure `json:"far"`
	FARInterval *[2]float64       `json:"far_interval"`
	FRR         scorecards.Figure `json:"frr"`
	FRRInterval *[2]float64       `json:"frr_interval"`
	Trials      scorecards.Trials `json:"trials"`
}

// ratesOf takes those at thresholds chosen on other subjects, and those of the same trials at the thresholds to ship.
func ratesOf(r, inHindsight metrics.Rates) Rates {
	interval := func(rate, inHindsight metrics.Rate) *[2]float64 {
		if low, high, ok := rate.ShippedInterval(inHindsight, chance); ok {
			return &[2]float64{low, high}
		}
		return nil
	}
	return Rates{
		scorecards.Of(r.FAR.Value()), interval(r.FAR, inHindsight.FAR), scorecards.Of(r.FRR.Value()), interval(r.FRR, inHindsight.FRR),
		scorecards.Trials{Genuine: r.FRR.Trials, Impostor: r.FAR.Trials},
	}
}

// Threshold is chosen on all of a model's trials. It is undefined where nobody may be accepted.
type Threshold struct {
	// Model is the fold that it scored, if there are two.
	Model     string            `json:"model,omitempty"`
	Threshold scorecards.Figure `json:"threshold"`
	// Rates are the model's part of the result's.
	Rates
	// HindsightFAR and HindsightFRR are on the trials that it was chosen on.
	HindsightFAR scorecards.Figure `json:"hindsight_far"`
	HindsightFRR scorecards.Figure `json:"hindsight_frr"`

	text string
}

// HeldOut is a fold's subjects, or with two models a quarter's, at the threshold chosen on others.
type HeldOut struct {
	Fold      string            `json:"fold"`
	Threshold scorecards.Figure `json:"threshold"`
	Rates
}

// measurement is the scores behind one result.
type measurement struct {
	*Result
	evidence scorecards.Evidence
	planned  protocols.Planned
	// base has the trials on which the thresholds are chosen, and tried those that they decide. Most often they are the same.
	base, tried *metrics.Sorted
	// pairs are the tried trials as decided by thresholds chosen on other subjects, and inHindsight by those to ship.
	pairs, inHindsight []metrics.Pair
}

func measure(evidence scorecards.Evidence, of *scorecards.Result, options Options) (*Result, error) {
	m := &measurement{evidence: scorecards.Upgraded(evidence, nil), Result: &Result{
		Method: of.Method, Keyboard: of.EnrollKeyboard, ProbeKeyboard: of.ProbeKeyboard, Variant: of.Variant, where: of.Case,
		FARTarget: options.FAR, HeldOut: []HeldOut{}, Warnings: []string{}, Subjects: []Subject{},
	}}
	if err := m.load(); err != nil {
		return nil, err
	}
	if slices.Contains(of.Warnings, scorecards.BackwardsWarning) {
		m.warn(scorecards.BackwardsWarning)
	}
	shipped := m.chooseForShipping()
	thresholds := m.chooseOnOthers()
	if thresholds == nil {
		return m.Result, nil
	}
	m.pairs, m.inHindsight = metrics.Pairs(m.tried.Scored, thresholds), metrics.Pairs(m.tried.Scored, shipped)
	m.measureRates(thresholds)
	if options.Grouping != nil {
		m.measureGroups(options.Grouping)
	}
	return m.Result, m.measureSubjects(m.pairs)
}

func (m *measurement) load() error {
	outline := m.evidence.Outline()
	method, i := outline.MethodNumber(m.Method), outline.ResultNumber(m.where)
	if method < 0 || i < 0 {
		return errors.New("the scorecard does not fit the stored scores: check the run with keybench verify")
	}
	entrant := outline.Entrants[method]
	m.planned, m.Distances = outline.Results[i], entrant.Distances
	if !entrant.SelfReported { // those of a score file are on the scorecard's own thresholds
		m.Warnings = append(m.Warnings, m.planned.Warnings...)
	}
	var err error
	if m.tried, err = scorecards.SortedOf(m.evidence, method, m.planned); err != nil {
		return err
	}
	if set := m.planned.Thresholds; set == "" || set == m.planned.Set && !protocols.Named(m.planned.Protocol).SelectsTrials() {
		m.base = m.tried
		return nil
	}
	m.base, err = scorecards.BaseOf(m.evidence, method, m.planned)
	return err
}

// onOwnScale undoes the negation of distances.
func (m *measurement) onOwnScale(threshold float64) float64 {
	if m.Distances {
		return 0 - threshold
	}
	return threshold
}

func (m *measurement) chooseForShipping() (thresholds trials.Thresholds) {
	for i, model := range m.base.Models {
		threshold := model.ThresholdAtFAR(m.FARTarget)
		shipped := Threshold{Threshold: scorecards.Of(m.onOwnScale(threshold)), text: "none"}
		if len(m.base.Models) > 1 {
			shipped.Model = trials.FoldName(i)
		}
		if counts := model.At(threshold); !math.IsNaN(threshold) {
			shipped.HindsightFAR, shipped.HindsightFRR = scorecards.Of(counts.FAR()), scorecards.Of(counts.FRR())
		}
		if shipped.Threshold.Defined() {
			shipped.text = strconv.FormatFloat(m.onOwnScale(shortest(threshold, model.Curve)), 'g', -1, 64)
		} else if math.IsInf(threshold, 1) {
			best := model.Impostor.Scores[len(model.Impostor.Scores)-1]
			m.warn("even the best score has a FAR of %s, so only rejecting everyone keeps to the target", document.Percent(model.At(best).FAR()))
		}
		m.Thresholds, thresholds = append(m.Thresholds, shipped), append(thresholds, threshold)
	}
	return thresholds
}

// shortest rounds a threshold only so far that it accepts the same trials.
func shortest(threshold float64, curve metrics.Curve) float64 {
	for digits := 4; ; digits++ {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(threshold, 'g', digits, 64), 64) // it was just a number
		if curve.At(rounded) == curve.At(threshold) {
			return rounded
		}
	}
}

// chooseOnOthers returns each subject's threshold as chosen on other subjects, or else nil, having said why.
func (m *measurement) chooseOnOthers() trials.Thresholds {
	fewest := math.MaxInt
	thresholds := m.base.Thresholds(func(half metrics.Curve) float64 {
		fewest = min(fewest, half.Impostor.Trials)
		return half.ThresholdAtFAR(m.FARTarget)
	})
	var lacking string
	switch _, decided := m.tried.Decide(thresholds); {
	case m.tried.Anonymous:
		lacking = "without subject ids"
	case m.evidence.Outline().Dataset.Subjects < protocols.MinSubjects:
		lacking = fmt.Sprintf("with fewer than %d subjects", protocols.MinSubjects)
	case !decided:
		lacking = "since half of the subjects have no impostor scores"
	}
	if lacking != "" {
		thresholds, fewest = nil, m.base.Totals().Impostor()/len(m.base.Models)
		m.warn("%s, no threshold can be tried on other subjects, so FAR, FRR, who fails and groups are left out", lacking)
		for _, t := range m.Thresholds {
			if t.Threshold.Defined() {
				m.warn("on the trials that it was chosen on, %s gives a FAR of %s and an FRR of %s, which is optimistic", t.text, percent(t.HindsightFAR), percent(t.HindsightFRR))
			}
		}
	}
	needed := math.Ceil(leastFalseAccepts/m.FARTarget - scorecards.Noise)
	if m.Resolved = float64(fewest) >= needed; !m.Resolved {
		m.warn(tooFewTrials+" for a FAR of %s: choosing a threshold takes %s impostor trials, and one was chosen on %s",
			document.Percent(m.FARTarget), document.Count(int(needed)), document.Count(fewest))
	}
	if slices.Contains(thresholds, math.Inf(1)) && !slices.ContainsFunc(m.Thresholds, func(t Threshold) bool { return !t.Threshold.Defined() }) {
		m.warn("on half of the subjects only rejecting everyone keeps to this FAR, so the other half count as rejected")
	}
	return thresholds
}

func (m *measurement) measureRates(thresholds trials.Thresholds) {
	inTurn := func(pairs []metrics.Pair, parts int) []metrics.Rates {
		partOf := make([]int, len(m.tried.Subjects))
		for subject := range partOf {
			partOf[subject] = subject % parts
		}
		return metrics.RatesByGroup(pairs, partOf, parts)
	}
	m.Rates = ratesOf(inTurn(m.pairs, 1)[0], inTurn(m.inHindsight, 1)[0])
	if m.Thresholds[0].Rates = m.Rates; len(m.Thresholds) > 1 {
		inHindsight := inTurn(m.inHindsight, len(m.Thresholds))
		for model, rates := range inTurn(m.pairs, len(m.Thresholds)) {
			m.Thresholds[model].Rates = ratesOf(rates, inHindsight[model])
		}
	}
	for part, rates := range inTurn(m.pairs, len(thresholds)) { // whose intervals are of their own thresholds
		m.HeldOut = append(m.HeldOut, HeldOut{trials.FoldName(part % trials.Folds), scorecards.Of(m.onOwnScale(thresholds[part])), ratesOf(rates, rates)})
	}
	if m.FARInterval == nil || m.FRRInterval == nil {
		m.warn("an interval needs %d subjects in each role", metrics.MinSubjectsForInterval)
	}
	if m.FARInterval != nil && m.FARInterval[0] > m.FARTarget {
		m.warn("the FAR is clearly above its target")
	}
}

func percent(f scorecards.Figure) string { return document.Percent(f.Float()) }
