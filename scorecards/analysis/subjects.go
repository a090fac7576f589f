package analysis

import (
	"cmp"
	"slices"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// mostFailing is how many subjects are listed in each role.
const mostFailing = 20

// Subject is one who has a template in the result.
type Subject struct {
	Subject string `json:"subject"`
	// FAR and FRR are over the trials against that template.
	FAR scorecards.Figure `json:"far"`
	FRR scorecards.Figure `json:"frr"`
	// AsImpostor is the share of the subject's trials against other templates that are accepted.
	AsImpostor scorecards.Figure `json:"as_impostor"`
}

// Failing lists those with the highest rates of errors in each role, the worst first.
type Failing struct {
	// AlwaysRejected counts the owners of whom no attempt is accepted.
	AlwaysRejected int `json:"always_rejected"`
	// Owners are rejected, Targets' templates accept others, and Impostors are accepted as others.
	Owners    []Failure `json:"owners"`
	Targets   []Failure `json:"targets"`
	Impostors []Failure `json:"impostors"`
}

// Failure is one subject's errors in one role.
type Failure struct {
	Subject string  `json:"subject"`
	Rate    float64 `json:"rate"`
	Errors  int     `json:"errors"`
	Trials  int     `json:"trials"`
	// Causes are the likely ones, as far as the run shows any.
	Causes []Cause `json:"causes"`
}

// role is each subject number's errors as owner, as target or as impostor.
type role []struct {
	metrics.Share
	// worst is the pair with the most of them, and pairs counts them all.
	worst metrics.Pair
	pairs int
}

func (r role) add(subject int32, pair metrics.Pair) {
	own := &r[subject]
	own.Add(pair.Share())
	if own.pairs++; own.pairs == 1 || pair.Share().Errors > own.worst.Share().Errors {
		own.worst = pair
	}
}

// worst lists the subjects with the highest rates. tie orders those with the same.
func (r role) worst(tie func(a, b int32) int) (subjects []int32) {
	for subject, own := range r {
		if own.Errors > 0 {
			subjects = append(subjects, int32(subject))
		}
	}
	slices.SortFunc(subjects, func(a, b int32) int {
		return cmp.Or(cmp.Compare(r[b].Value(), r[a].Value()), tie(a, b), cmp.Compare(r[b].Errors, r[a].Errors), cmp.Compare(a, b))
	})
	return subjects[:min(mostFailing, len(subjects))]
}

func (m *measurement) measureSubjects(pairs []metrics.Pair) error {
	names, count := m.evidence.Outline().Subjects, len(m.tried.Subjects)
	owners, targets, impostors := make(role, count), make(role, count), make(role, count)
	for _, pair := range pairs {
		if pair.Genuine() {
			owners.add(pair.Claimed, pair)
		} else {
			targets.add(pair.Claimed, pair)
			impostors.add(pair.Typist, pair)
		}
	}
	m.Failing = &Failing{}
	for i, owner := range owners {
		if owner.Trials+targets[i].Trials > 0 {
			m.Subjects = append(m.Subjects, Subject{names[i], scorecards.Of(targets[i].Value()), scorecards.Of(owner.Value()), scorecards.Of(impostors[i].Value())})
		}
		if owner.Value() == 1 {
			m.Failing.AlwaysRejected++
		}
	}
	clues, err := m.gatherClues()
	if err != nil {
		return err
	}
	list := func(r role, tie func(a, b int32) int, causes func(subject int32) []Cause) []Failure {
		failures := []Failure{}
		for _, subject := range r.worst(tie) {
			own := r[subject]
			failures = append(failures, Failure{names[subject], own.Value(), own.Errors, own.Trials, append([]Cause{}, causes(subject)...)})
		}
		return failures
	}
	// Of two who are rejected as often, the one who is further from passing comes first.
	overlaps := m.tried.Overlaps()
	furthest, unordered := func(a, b int32) int { return cmp.Compare(overlaps[b].Owner, overlaps[a].Owner) }, func(_, _ int32) int { return 0 }
	m.Failing.Owners = list(owners, furthest, func(s int32) []Cause { return clues.ofOwner(owners[s].worst) })
	m.Failing.Targets = list(targets, unordered, func(s int32) []Cause {
		return append(clues.shortEnrollment(s), targets.mostly(s, names[targets[s].worst.Typist])...)
	})
	m.Failing.Impostors = list(impostors, unordered, func(s int32) []Cause { return impostors.mostly(s, names[impostors[s].worst.Claimed]) })
	return nil
}
