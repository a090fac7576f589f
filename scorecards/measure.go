package scorecards

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

const worstSubjects = 3

// measurement is some scored trials, with the figures that need no threshold computed at most once.
type measurement struct {
	ranking  *metrics.Ranking
	outline  *Outline
	method   Method
	once     sync.Once
	common   Figures
	warnings []string
}

func newMeasurement(scored *trials.Scored, outline *Outline, method int) *measurement {
	return &measurement{ranking: metrics.Rank(scored), outline: outline, method: outline.Entrants[method].Method}
}

func (m *measurement) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

func (m *measurement) measure() {
	r, curve := m.ranking, m.ranking.Pooled
	m.common = Figures{
		Trials: &Trials{curve.Genuine.Trials, curve.Impostor.Trials},
		EER:    Of(curve.EER()), AUC: Of(curve.AUC()),
		FER: Of(metrics.Ratio(len(r.Unenrolled), len(r.Claimed))), FTA: Of(metrics.FailuresToAcquire(r.Scored)),
		FRRAtFAR: &FRRAtFAR{Of(curve.FRRAtFAR(100)), Of(curve.FRRAtFAR(1000)), Of(curve.FRRAtFAR(10_000))},
	}
	if !r.Anonymous {
		m.measureSubjects()
	}
	if !curve.Defined() {
		m.warn("with %d genuine and %d impostor trials, the EER is undefined", curve.Genuine.Trials, curve.Impostor.Trials)
		return
	}
	if 2*len(curve.Genuine.Scores) < curve.Genuine.Trials {
		m.warn("most genuine trials have no score and count as rejections, so the EER mainly shows failures: see FER and FTA")
	}
	m.judge()
	if !r.Anonymous {
		m.measureInterval()
	}
	if !m.method.builtIn() && pointsBackwards(curve, m.common.EERInterval) {
		m.warn(BackwardsWarning)
	}
}

func (m *measurement) measureInterval() {
	r := m.ranking
	if low, high, ok := r.Interval(r.Resample(m.outline.Seed)); ok {
		m.common.EERInterval = &[2]float64{low, high}
	} else {
		m.warn("an interval needs %d subjects with trials of each kind", metrics.MinSubjectsForInterval)
	}
}

func (m *measurement) measureSubjects() {
	var subjects []SubjectEER
	var all []float64
	var byFold [trials.Folds][]float64
	for subject, eer := range m.ranking.SubjectEERs {
		if !math.IsNaN(eer) {
			fold := trials.Fold(int32(subject))
			subjects, all, byFold[fold] = append(subjects, SubjectEER{m.outline.Subjects[subject], eer}), append(all, eer), append(byFold[fold], eer)
		}
	}
	for fold, curve := range m.ranking.Folds {
		m.common.Folds = append(m.common.Folds, Fold{Fold: trials.FoldName(fold), EER: Of(curve.EER()), SubjectEERMean: Of(stat.Mean(byFold[fold], nil))})
	}
	m.common.SubjectEERMean = Of(stat.Mean(all, nil))
	if len(all) > 1 {
		m.common.SubjectEERSD = Of(stat.StdDev(all, nil))
	}
	slices.SortStableFunc(subjects, func(a, b SubjectEER) int { return cmp.Compare(b.EER, a.EER) })
	m.common.WorstSubjects = slices.Clone(subjects[:min(worstSubjects, len(subjects))])
}

func (m *measurement) judge() {
	c := m.ranking.EN50133()
	m.common.EN50133 = &EN50133{
		Verdict: c.Verdict, FRRAtFARLimit: Of(m.ranking.Pooled.FRRAtFAR(metrics.FARLimit)),
		Threshold: Of(c.Threshold), Pairs: c.Pairs, Subjects: c.Subjects,
	}
	units := [2]string{"impostor pairs", "subjects"}
	if m.ranking.Anonymous {
		units = [2]string{"impostor trials", "genuine trials"}
		m.warn("without subject ids, the EN-50133 verdict takes every trial as independent, which repeated trials are not")
	}
	if c.Verdict == metrics.Unproven {
		m.common.EN50133.Needed = fmt.Sprintf("at least %d %s and %d %s, if there are no errors; there are %d and %d",
			metrics.Needed(metrics.FARLimit), units[0], metrics.Needed(metrics.FRRLimit), units[1], c.Pairs, c.Subjects)
	}
}

// fill completes a result.
func (m *measurement) fill(r row, thresholds metrics.Thresholds, evidence Evidence) error {
	m.once.Do(m.measure)
	result, planned, scored := r.result, r.planned, m.ranking.Scored
	result.Figures = m.common
	result.Warnings = append(append(result.Warnings, planned.Warnings...), m.warnings...)
	result.Folds = slices.Clone(result.Folds)
	for fold := range result.Folds {
		result.Folds[fold].Threshold = Of(thresholds[fold])
	}
	if planned.EnrollKeystrokes > 0 {
		result.Keystrokes = &Keystrokes{planned.EnrollKeystrokes, planned.ProbeKeystrokes}
	}
	counts, ok := m.ranking.Decide(thresholds)
	if !ok {
		if planned.Thresholds != "" {
			result.Warnings = append(result.Warnings, "FAR, FRR and what follows from them are undefined: one fold has no scores of both kinds to choose the other's threshold on")
			for k := 1; k <= planned.Attempts; k++ {
				result.Attempts = append(result.Attempts, Login{K: k})
			}
		}
		return nil
	}
	result.decide(counts, m.ranking.Pooled)
	for k := 1; k <= planned.Attempts; k++ {
		var logins metrics.Counts
		if k == 1 {
			logins = counts
		} else if !scored.Anonymous { // or the attempts of one login could be several people's
			logins = metrics.Logins(scored, thresholds, k)
		}
		far, frr := metrics.IndependentLogins(counts.FAR(), counts.FRR(), k)
		result.Attempts = append(result.Attempts, Login{k, Of(logins.FAR()), Of(logins.FRR()), Of(far), Of(frr)})
	}
	if planned.Rejections > 0 {
		probes, err := probesOf(evidence, scored)
		if err != nil {
			return err
		}
		locks := metrics.Lock(scored, probes, thresholds, planned.Rejections)
		result.Continuous = &Continuous{Of(locks.ImpostorKeystrokes), Of(locks.NeverLocked), Of(locks.OwnerLocks)}
	}
	return nil
}

func (f *Figures) decide(counts metrics.Counts, curve metrics.Curve) {
	convert := func(c metrics.Classification) Classification {
		return Classification{Of(c.Accuracy), Of(c.Precision), Of(c.Recall), Of(c.F1)}
	}
	f.Counts, f.FAR, f.FRR = &counts, Of(counts.FAR()), Of(counts.FRR())
	f.Classification, f.Unweighted = convert(counts.Balanced()), new(convert(counts.Unweighted()))
	f.FMR = Of(metrics.Ratio(counts.FalseAccepts, len(curve.Impostor.Scores)))
	f.FNMR = Of(metrics.Ratio(len(curve.Genuine.Scores)-counts.TrueAccepts, len(curve.Genuine.Scores)))
}
