package metrics

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/keybench/keybench/protocols/trials"
)

// MinSubjectsForInterval is the fewest claimed subjects whose resampling says anything.
const MinSubjectsForInterval = 10

// Resamples is how often the subjects are drawn. Only the spread of the draws is used, which a few hundred settle.
const Resamples = 400

// Resampled is the EER under each draw of subjects.
type Resampled struct {
	// EERs are NaN where a draw left trials of one kind only. With one seed and the same trials,
	// every method gets the same draws, so that differences can be paired.
	EERs []float64
	// Subjects is the number of claimed subjects with genuine trials, or with impostor trials if those are fewer.
	Subjects int
}

// Resample draws the subjects of each fold with replacement. A genuine trial weighs as often as its
// subject was drawn, and an impostor trial the product for both of its subjects. EERs is nil with
// too few subjects.
func (s *Sorted) Resample(seed uint64) Resampled {
	folds, claimed := s.participants()
	return s.resample(seed, folds, claimed)
}

// ResampleAmong draws from all of a dataset's subjects, whether or not they take part in these trials.
// Then sets with different subjects, such as those of two keyboards, get the same draws too.
func (s *Sorted) ResampleAmong(seed uint64, subjects int) Resampled {
	var folds [trials.Folds][]int32
	for subject := range int32(subjects) {
		folds[trials.Fold(subject)] = append(folds[trials.Fold(subject)], subject)
	}
	_, claimed := s.participants()
	return s.resample(seed, folds, claimed)
}

func (s *Sorted) resample(seed uint64, folds [trials.Folds][]int32, claimed int) Resampled {
	result := Resampled{Subjects: claimed}
	if claimed < MinSubjectsForInterval || len(s.defined()) == 0 {
		return result
	}
	var walkers []*walker
	for _, m := range s.defined() {
		walkers = append(walkers, m.newWalker())
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	subjects := max(len(s.Subjects), len(folds[0])+len(folds[1]))
	draws := slices.Collect(slices.Chunk(make([]int32, batchDraws*subjects), subjects))
	for range Resamples / batchDraws {
		for _, weights := range draws {
			clear(weights)
			for _, fold := range folds {
				for range fold {
					weights[fold[rng.IntN(len(fold))]]++
				}
			}
		}
		means := make([]float64, batchDraws)
		for _, w := range walkers {
			for draw, start := range w.tallies(draws) {
				means[draw] += w.eer(draws[draw], start) / float64(len(walkers))
			}
		}
		result.EERs = append(result.EERs, means...)
	}
	return result
}

// participants lists each fold's subjects in either role. It counts the claimed ones by the kind of
// trial that fewer have, since one person's genuine trials say nothing of how people differ.
func (s *Sorted) participants() (folds [trials.Folds][]int32, claimed int) {
	takesPart, isAttacked := make([]bool, len(s.Subjects)), make([]bool, len(s.Subjects))
	var genuine, attacked int
	for i, stream := range s.Streams {
		if i > 0 && stream.SamePair(s.Streams[i-1]) {
			continue
		}
		takesPart[stream.Claimed], takesPart[stream.Typist] = true, true
		if stream.Genuine() {
			genuine++
		} else if !isAttacked[stream.Claimed] {
			isAttacked[stream.Claimed], attacked = true, attacked+1
		}
	}
	for subject := range int32(len(s.Subjects)) {
		if fold := trials.Fold(subject); takesPart[subject] {
			folds[fold] = append(folds[fold], subject)
		}
	}
	return folds, min(genuine, attacked)
}

// Quantile is the factor on a resampled SD that leaves this chance outside, on both sides together.
func (s Resampled) Quantile(chance float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(s.Subjects - trials.Folds)}.Quantile(1 - chance/2)
}

// Interval is the 95 % t interval on the logits of the resampled EERs. It is not ok without resamples.
func (s *Sorted) Interval(drawn Resampled) (low, high float64, ok bool) {
	return drawn.Around(s.EER(), s.RarerTrials())
}

// RarerTrials counts the genuine trials, or the impostor trials if those are fewer.
func (s *Sorted) RarerTrials() int { return min(s.Totals().Genuine(), s.Totals().Impostor()) }

// Around is Interval for any EER, or mean of EERs, that rests on so many trials of the rarer kind.
func (s Resampled) Around(eer float64, rarerTrials int) (low, high float64, ok bool) {
	// Half an error keeps the logit finite where a draw has none.
	margin := 0.5 / float64(rarerTrials)
	logit := func(rate float64) float64 { return math.Log((rate + margin) / (1 - rate + margin)) }
	rate := func(logit float64) float64 { return min(1, max(0, (1+2*margin)/(1+math.Exp(-logit))-margin)) }
	logits := slices.DeleteFunc(slices.Clone(s.EERs), math.IsNaN)
	if len(logits) < 2 {
		return 0, 0, false
	}
	// Every draw from flawless trials is flawless. All they show is that failing subjects are rare.
	unseen := 1 - math.Pow(0.025, 1/float64(s.Subjects))
	switch eer {
	case 0:
		return 0, unseen, true
	case 1:
		return 1 - unseen, 1, true
	}
	for i, resampled := range logits {
		logits[i] = logit(resampled)
	}
	reach := s.Quantile(0.05) * stat.StdDev(logits, nil)
	return min(eer, rate(logit(eer)-reach)), max(eer, rate(logit(eer)+reach)), true
}
