package metrics

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/keybench/keybench/protocols/trials"
)

// Share is the errors among some trials of one kind.
type Share struct{ Errors, Trials int }

// Value is NaN without trials.
func (s Share) Value() float64 { return Ratio(s.Errors, s.Trials) }

// Add counts more trials.
func (s *Share) Add(more Share) { s.Errors, s.Trials = s.Errors+more.Errors, s.Trials+more.Trials }

// Pair is the errors on one typist's trials against one template: acceptances of an impostor, or rejections of the owner.
type Pair struct {
	Claimed, Typist                int32
	errors, trials, unscoredTrials int32
}

// Genuine reports whether the typist is the claimed subject.
func (p Pair) Genuine() bool { return p.Claimed == p.Typist }

// Share counts the pair's errors.
func (p Pair) Share() Share { return Share{int(p.errors), int(p.trials)} }

// Unscored counts the pair's failed trials.
func (p Pair) Unscored() int { return int(p.unscoredTrials) }

// Pairs decides every trial.
func Pairs(scored *trials.Scored, thresholds trials.Thresholds) []Pair {
	pairs := make([]Pair, 0, len(scored.Streams))
	for stream, scores := range scored.All() {
		if n := len(pairs); n == 0 || pairs[n-1].Claimed != stream.Claimed || pairs[n-1].Typist != stream.Typist {
			pairs = append(pairs, Pair{Claimed: stream.Claimed, Typist: stream.Typist})
		}
		pair, threshold := &pairs[len(pairs)-1], thresholds.Of(stream.Claimed)
		pair.trials += stream.Count
		for _, score := range scores {
			if (score >= threshold) != stream.Genuine() {
				pair.errors++
			}
			if math.IsNaN(score) {
				pair.unscoredTrials++
			}
		}
	}
	return pairs
}

// Rate is a FAR or FRR at fixed thresholds, with how much it depends on who took part.
type Rate struct {
	Share
	// subjects counts the claimed ones, or the typists if those are fewer.
	subjects, pairs int
	// freedom is the degrees of freedom of the variance.
	variance, freedom float64
}

// Rates are those of the trials against some subjects' templates.
type Rates struct{ FAR, FRR Rate }

// RatesByGroup gives the rates of each of so many groups of claimed subjects. groupOf has each subject's, or -1.
func RatesByGroup(pairs []Pair, groupOf []int, groups int) []Rates {
	impostor, genuine := make([][]int32, groups), make([][]int32, groups)
	for i, pair := range pairs {
		if group := groupOf[pair.Claimed]; group >= 0 && pair.Genuine() {
			genuine[group] = append(genuine[group], int32(i))
		} else if group >= 0 {
			impostor[group] = append(impostor[group], int32(i))
		}
	}
	rates, room := make([]Rates, groups), make([]participant, len(groupOf))
	for group := range rates {
		rates[group] = Rates{jackknife(pairs, impostor[group], room), jackknife(pairs, genuine[group], room)}
	}
	return rates
}

// participant is the trials that one subject is part of, in either role.
type participant struct {
	Share
	claimed, typed bool
}

// jackknife leaves out each subject in turn, in both roles. room has a zero for each subject, and is left so.
func jackknife(pairs []Pair, chosen []int32, room []participant) Rate {
	rate := Rate{pairs: len(chosen)}
	var present []int32
	count := func(subject int32, share Share) {
		if room[subject].Trials == 0 {
			present = append(present, subject)
		}
		room[subject].Add(share)
	}
	for _, i := range chosen {
		pair := pairs[i]
		rate.Add(pair.Share())
		if count(pair.Claimed, pair.Share()); !pair.Genuine() {
			count(pair.Typist, pair.Share())
		}
		room[pair.Claimed].claimed, room[pair.Typist].typed = true, true
	}
	var claimed, typists int
	var squares, fourths float64
	for _, subject := range present {
		own := room[subject]
		change := Ratio(rate.Errors-own.Errors, rate.Trials-own.Trials) - rate.Value()
		square := float64(change * change)
		squares, fourths = squares+square, fourths+float64(square*square)
		if room[subject] = (participant{}); own.claimed {
			claimed++
		}
		if own.typed {
			typists++
		}
	}
	rate.subjects, rate.variance = min(claimed, typists), squares*Ratio(len(present)-1, len(present))
	// A variance that a few subjects decide is itself unsure, by Satterthwaite's approximation.
	rate.freedom = float64(rate.subjects - 1)
	if spread := fourths - squares*squares/float64(len(present)); spread > 0 {
		rate.freedom = min(rate.freedom, 2*squares*squares/spread)
	}
	return rate
}

// Interval is a t interval on the logit, which leaves this chance outside. It is not ok with too few subjects.
func (r Rate) Interval(chance float64) (low, high float64, ok bool) {
	if r.subjects < MinSubjectsForInterval || math.IsNaN(r.variance) {
		return 0, 0, false
	}
	// Trials that all end alike show only that subjects, or pairs of them, for whom they would not are rare.
	unseen := 1 - math.Pow(chance/2, 1/float64(r.pairs))
	switch r.Errors {
	case 0:
		return 0, unseen, true
	case r.Trials:
		return 1 - unseen, 1, true
	}
	value := r.Value()
	// Subjects who happen to fare alike cannot make the rate surer than independent trials would.
	sd := math.Sqrt(max(r.variance, value*(1-value)/float64(r.Trials)))
	t := distuv.StudentsT{Sigma: 1, Nu: r.freedom}.Quantile(1 - chance/2)
	factor := math.Exp(t * sd / (value * (1 - value)))
	return value / (value + float64((1-value)*factor)), value / (value + (1-value)/factor), true
}

// ShippedInterval is for the rate on new people of a threshold that was chosen on all subjects. r is at thresholds chosen on
// others, which rest on fewer trials and so err more, and inHindsight at that threshold itself, which flatters it. The interval spans both of theirs.
func (r Rate) ShippedInterval(inHindsight Rate, chance float64) (low, high float64, ok bool) {
	low, high, ok = r.Interval(chance)
	otherLow, otherHigh, otherOK := inHindsight.Interval(chance)
	return min(low, otherLow), max(high, otherHigh), ok && otherOK
}
