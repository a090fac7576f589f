package gate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
)

// A rate's moves are measured as angles, asin(sqrt(rate)), on which chance is about as large at any rate.
const (
	// spreads is how many of the subjects' usual moves make one that stands out. Their tails are far heavier than normal.
	spreads = 6
	// An overlap's move under leastAngle never stands out, and one over mostAngle always does: from 10 % to 25 %, and to 81 %.
	leastAngle, mostAngle = 0.2, 0.8
	// An error rate's move must be over leastRateAngle, from 10 % to 59 %, and so many standard errors of its own trials.
	leastRateAngle, binomialErrors = 0.55, 4
	mostNamed                      = 30
)

// HarmedSubject is an account that opened up, or an owner who is locked out.
type HarmedSubject struct {
	Subject string `json:"subject"`
	// Metric is subject_far or subject_frr.
	Metric string `json:"metric"`
	// Baseline is undefined if the subject was not among those that it lists.
	Baseline scorecards.Figure `json:"baseline"`
	New      float64           `json:"new"`
}

type rateOf func(scorecards.SubjectRates) float64

// role is a way in which a subject can be harmed.
type role struct {
	metric, harm  string
	rate, overlap rateOf
	trials        func(scorecards.Subject) int
}

var roles = []role{
	{
		subjectFAR, "accounts open up, by their FAR",
		func(r scorecards.SubjectRates) float64 { return r.FAR },
		func(r scorecards.SubjectRates) float64 { return r.TargetOverlap },
		func(s scorecards.Subject) int { return s.Impostor },
	},
	{
		subjectFRR, "owners are locked out, by their FRR",
		func(r scorecards.SubjectRates) float64 { return r.FRR },
		func(r scorecards.SubjectRates) float64 { return r.OwnerOverlap },
		func(s scorecards.Subject) int { return s.Genuine },
	},
}

// change is one subject on both sides. For one whom the baseline does not list, before is the most that it can have been.
type change struct {
	id string
	scorecards.Subject
	before, after scorecards.SubjectRates
	unlisted      bool
}

func (c change) rise(rate rateOf) float64 { return rate(c.after) - rate(c.before) }

func (c change) angle(rate rateOf) float64 {
	return math.Asin(math.Sqrt(rate(c.after))) - math.Asin(math.Sqrt(rate(c.before)))
}

// changesOf pairs the subjects. It is not ok if the baseline lacks one that it should have.
func changesOf(before, after *scorecards.BySubject, listed map[string]scorecards.Subject) (changes []change, ok bool) {
	for _, id := range slices.Sorted(maps.Keys(listed)) {
		c := change{id: id, Subject: listed[id], after: listed[id].Rates()}
		_, sampled := after.Sample[id]
		if was := cmp.Or(before.Sample[id], before.Worst[id]); was != (scorecards.Subject{}) {
			c.before = was.Rates()
		} else if before.Unlisted != nil && !sampled {
			c.before, c.unlisted = *before.Unlisted, true
		} else {
			return nil, false
		}
		changes = append(changes, c)
	}
	return changes, true
}

// usualReach is the angle that a move must pass to stand out. It comes from the half of the sample that fared
// better, which no harm to the other half can widen.
func usualReach(sample []change, rate rateOf) float64 {
	var angles []float64
	for _, c := range sample {
		// A rate that stays at an end cannot show how far scores move.
		if both := rate(c.before) + rate(c.after); both > 0 && both < 2 {
			angles = append(angles, c.angle(rate))
		}
	}
	slices.Sort(angles)
	half, squares := len(angles)/2, 0.0
	for _, angle := range angles[:half] {
		squares += (angle - angles[half]) * (angle - angles[half])
	}
	return spreads * math.Sqrt(squares/float64(max(1, half)))
}

func (e *Entry) checkSubjects(rules applied) {
	before, after := e.before.subjects(), e.after.subjects()
	if !rules.Tolerance[subjectFAR].Defined() && !rules.Tolerance[subjectFRR].Defined() || !e.before.EER.Defined() || before == nil && after == nil {
		return
	} else if e.acrossSchemas() {
		e.NotComparable = append(e.NotComparable, subjectFAR, subjectFRR)
		return
	} else if after == nil {
		e.fail("the new run lacks the subjects' errors")
		return
	}
	before = cmp.Or(before, &scorecards.BySubject{})
	sample, hasSample := changesOf(before, after, after.Sample)
	worst, hasWorst := changesOf(before, after, after.Worst)
	if !hasSample || !hasWorst {
		e.fail("the baseline lacks some subjects' errors")
		return
	}
	for _, role := range roles {
		tolerance, standsOut := rules.Tolerance[role.metric].Float(), role.standsOut(sample, e.drawsRandomNumbers())
		e.nameHarmed(role, slices.DeleteFunc(slices.Concat(sample, worst), func(c change) bool {
			beyond := c.rise(role.rate) > tolerance+scorecards.Noise
			if rules.exact[role.metric] {
				return !beyond
			}
			// The bound on the unlisted is often 100 %, so for them a high rate stands in for the rise.
			beyond = beyond || tolerance < 1 && c.rise(role.rate) > 0 && role.rate(c.after) == 1 || c.unlisted && role.rate(c.after) > 2*tolerance
			return !beyond || !standsOut(c)
		}))
	}
}

// standsOut tells a harm from the ups and downs that any change brings. With few trials, or thresholds
// chosen on few people, those can turn most of a subject's decisions. The overlap then tells how far the scores went.
func (r role) standsOut(sample []change, random bool) func(change) bool {
	floor := 1.0
	if !random {
		floor = 0.5
	}
	rateReach, overlapReach := usualReach(sample, r.rate), min(mostAngle, max(floor*leastAngle, usualReach(sample, r.overlap)))
	return func(c change) bool {
		binomial := binomialErrors / math.Sqrt(2*float64(r.trials(c.Subject)))
		return c.angle(r.overlap) > overlapReach || c.angle(r.rate) > max(rateReach, floor*leastRateAngle, floor*binomial)
	}
}

func (e *Entry) nameHarmed(role role, harmed []change) {
	rate := role.rate
	if len(harmed) == 0 {
		return
	}
	slices.SortStableFunc(harmed, func(a, b change) int { return cmp.Compare(b.rise(rate), a.rise(rate)) })
	var names []string
	for _, c := range harmed {
		h, from := HarmedSubject{c.id, role.metric, scorecards.Of(rate(c.before)), rate(c.after)}, strings.TrimSuffix(document.Percent(rate(c.before)), "%")+" to"
		if c.unlisted {
			h.Baseline, from = scorecards.Figure{}, "now"
		}
		e.HarmedSubjects, names = append(e.HarmedSubjects, h), append(names, fmt.Sprintf("%s (%s %s)", c.id, from, document.Percent(h.New)))
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	e.fail("%s: %s", role.harm, strings.Join(names, ", "))
}
