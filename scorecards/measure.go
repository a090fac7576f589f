package scorecards

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

const worstSubjects = 3

// failuresDecide follows a percentage, in a warning.
const failuresDecide = "of genuine trials have no score and count as rejections, which largely decides the EER: see FER, FTA and the scored EER"

// measurement is some sorted trials, with the figures that need no threshold computed at most once.
type measurement struct {
	*metrics.Sorted
	outline  *Outline
	method   Method
	once     sync.Once
	common   Figures
	warnings []string
	// listedIn has the protocol that lists the subjects, for each set that gives thresholds.
	listedIn map[string]string
}

func (m *measurement) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

func (m *measurement) measure() {
	totals := m.Totals()
	m.common = undefinedFigures()
	m.common.Models, m.common.Trials, m.common.FRRAtFAR = len(m.Models), &Trials{totals.Genuine(), totals.Impostor()}, &FRRAtFAR{}
	defined := !math.IsNaN(m.EER())
	if defined {
		m.judge()
	}
	for _, metric := range Metrics {
		if metric.ofScores == nil {
			continue
		}
		metric.Set(&m.common, metric.ofScores(m.Sorted))
		tooFew := func(model *metrics.Model) bool { return model.Defined() && model.Impostor.Trials < metric.oneIn }
		if slices.ContainsFunc(m.Models, tooFew) {
			m.common.Unresolved = append(m.common.Unresolved, metric.Name)
		}
	}
	if !m.Anonymous {
		m.measureSubjects()
	}
	if !defined {
		m.warn("with %d genuine and %d impostor trials, the EER is undefined", totals.Genuine(), totals.Impostor())
		return
	}
	if failed := totals.FRR(); failed > 0.5 {
		m.warn("most genuine trials have no score and count as rejections, so the EER mainly shows failures: see FER and FTA")
	} else if failed > 0 && 2*failed >= m.EER() {
		m.warn("%.2f%% %s", 100*failed, failuresDecide)
	}
	if m.Anonymous {
		m.warn("without subject ids, the EN-50133 verdict takes every trial as independent, which repeated trials are not")
	} else if low, high, ok := m.Interval(m.Resample(m.outline.Seed)); ok {
		m.common.EERInterval = &[2]float64{low, high}
	} else {
		m.warn("an interval needs %d subjects with trials of each kind", metrics.MinSubjectsForInterval)
	}
	if (m.method.External || m.method.SelfReported) && pointsBackwards(m.Sorted, m.common.EERInterval) {
		m.warn(BackwardsWarning)
	}
}

func (m *measurement) measureSubjects() {
	var subjects []SubjectEER
	var byFold [trials.Folds][]float64
	for subject, own := range m.Subjects {
		if fold := trials.Fold(int32(subject)); !math.IsNaN(own.EER) {
			subjects, byFold[fold] = append(subjects, SubjectEER{m.outline.Subjects[subject], own.EER}), append(byFold[fold], own.EER)
		}
	}
	for fold, curve := range m.Folds {
		m.common.Folds = append(m.common.Folds, Fold{Fold: trials.FoldName(fold), EER: Of(curve.EER()), SubjectEERMean: Of(stat.Mean(byFold[fold], nil))})
	}
	slices.SortStableFunc(subjects, func(a, b SubjectEER) int { return cmp.Compare(b.EER, a.EER) })
	m.common.WorstSubjects = slices.Clone(subjects[:min(worstSubjects, len(subjects))])
}

func (m *measurement) judge() {
	c := m.EN50133()
	en := &EN50133{Verdict: c.Verdict, Pairs: c.Pairs, Subjects: c.Subjects}
	en.Threshold, en.Thresholds = oneOrSeveral(c.Thresholds...)
	units := [2]string{"impostor pairs", "subjects"}
	if m.Anonymous {
		units = [2]string{"impostor trials", "genuine trials"}
	}
	if m.common.EN50133 = en; c.Verdict == metrics.Unproven {
		en.Needed = fmt.Sprintf("at least %d %s and %d %s, if there are no errors; there are %d and %d",
			metrics.Needed(metrics.FARLimit), units[0], metrics.Needed(metrics.FRRLimit), units[1], c.Pairs, c.Subjects)
	}
}

func oneOrSeveral(thresholds ...float64) (one Figure, several []Figure) {
	for _, threshold := range thresholds {
		several = append(several, Of(threshold))
	}
	if len(several) == 1 {
		return several[0], nil
	}
	return Figure{}, several
}

// fill completes a result.
func (m *measurement) fill(r row, thresholds trials.Thresholds, evidence Evidence) error {
	var measuring sync.WaitGroup
	measuring.Go(func() { m.once.Do(m.measure) })
	result, planned, outcome := r.result, r.planned, protocols.Outcome{Scored: m.Scored}
	counts, decided := m.Decide(thresholds)
	if decided {
		outcome.Thresholds = thresholds
	}
	bySubject := m.bySubject(r, outcome.Thresholds)
	measuring.Wait()
	choice, err := m.outline.Choice(planned)
	if err != nil {
		return err
	}
	result.Figures = m.common
	result.Warnings = append(append(result.Warnings, planned.Warnings...), m.warnings...)
	result.More, result.Folds = maps.Clone(result.More), slices.Clone(result.Folds)
	for fold := range result.Folds {
		var own []float64
		for i := fold; i < len(thresholds); i += trials.Folds {
			own = append(own, thresholds[i])
		}
		result.Folds[fold].Threshold, result.Folds[fold].Thresholds = oneOrSeveral(own...)
	}
	if planned.EnrollKeystrokes > 0 {
		result.Keystrokes = &Keystrokes{planned.EnrollKeystrokes, planned.ProbeKeystrokes}
	}
	if decided {
		m.decide(result, counts, thresholds, choice.Logins())
	} else if planned.Thresholds != "" {
		result.Warnings = append(result.Warnings, undecidedWarning[len(m.Models)])
		for k := range choice.Logins() {
			result.Attempts = append(result.Attempts, Login{K: k + 1})
		}
	}
	result.BySubject = bySubject
	if len(protocols.Named(planned.Protocol).Figures) == 0 {
		return nil
	}
	if outcome.Probes, err = probesOf(evidence, m.Scored); err != nil {
		return err
	}
	for name, value := range choice.Measure(outcome) {
		metric, _ := MetricNamed(name)
		metric.Set(&result.Figures, value)
	}
	return nil
}

// undecidedWarning depends on the number of models.
var undecidedWarning = map[int]string{
	1: "FAR, FRR and what follows from them are undefined: one fold has no scores of both kinds to choose the other's threshold on",
	2: "FAR, FRR and what follows from them are undefined: half of a model's subjects have no scores of both kinds to choose the other half's threshold on",
}

func (m *measurement) decide(result *Result, counts metrics.Counts, thresholds trials.Thresholds, logins int) {
	plain := counts.Unweighted()
	result.Counts, result.Unweighted = &counts, &Classification{Of(plain.Accuracy), Of(plain.Precision), Of(plain.Recall), Of(plain.F1)}
	for _, metric := range Metrics {
		if metric.ofDecisions != nil {
			metric.Set(&result.Figures, metric.ofDecisions(counts, m.Totals()))
		}
	}
	for k := 1; k <= logins; k++ {
		var decided metrics.Counts
		if k == 1 {
			decided = counts
		} else if !m.Anonymous { // or the attempts of one login could be several people's
			decided = metrics.Logins(m.Scored, thresholds, k)
		}
		far, frr := metrics.IndependentLogins(counts.FAR(), counts.FRR(), k)
		result.Attempts = append(result.Attempts, Login{k, Of(decided.FAR()), Of(decided.FRR()), Of(far), Of(frr)})
	}
}
