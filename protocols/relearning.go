package protocols

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// Relearning is a protocol's name.
const Relearning = "relearning"

var relearning = Protocol{
	Name: Relearning, Version: 1, Adapts: true,
	AcrossFolds: "each fold's templates adapt at the other fold's threshold",
	Summary:     "enroll again on accepted attempts, with and without an impostor's",
	Params:      []params.Param{impostors},
	Layout:      Layout{Caption: "templates renewed with the accepted attempts after each session", Variant: "Learns from", Columns: errorRates},
	plan:        planRelearning,
}

func planRelearning(p *planner, values params.Values) error {
	for _, k := range p.withTwoProbeSessions() {
		thresholds := p.sameKeyboard(k, values)
		for _, variant := range []string{"genuine", "poisoned"} {
			e := p.enrollment(k.tag+"-relearning-"+variant, func(e *Enrollment) {
				k.enroll(e, math.MaxInt)
				e.Adaptation = &Adaptation{After: thresholds, Score: relearner{p.Probes, variant == "poisoned"}.score}
			})
			result := p.onKeyboard(e, k, values)
			result.Variant, result.Thresholds = variant, thresholds.Set
			p.add(result)
		}
	}
	return nil
}

type relearner struct {
	probes   []trials.Probe
	poisoned bool
}

// score takes one probe session at a time, and renews the template only with what lies behind it.
func (r relearner) score(method Scorer, enrollment []int32, threshold float64, into *trials.Scored) error {
	firstImpostor := int32(-1)
	if i := slices.IndexFunc(into.Streams, func(s trials.Stream) bool { return !s.Genuine() }); i >= 0 {
		firstImpostor = into.Streams[i].Typist
	}
	for number, renewed := int32(1), enrollment; ; number++ {
		session := into.InSession(r.probes, number)
		if len(session.Streams) == 0 {
			return nil
		}
		if !slices.Equal(renewed, enrollment) {
			enrollment = renewed
			if enrolled, err := method.Enroll(enrollment); !enrolled {
				return err // nothing more is accepted, so nothing would renew the template
			}
		}
		if err := method.Score(session); err != nil {
			return err
		}
		rest := session.Scores
		for stream, scores := range into.All() {
			from, to := stream.InSession(r.probes, number)
			rest = rest[copy(scores[from:to], rest):]
		}
		renewed = r.renew(enrollment, firstImpostor, session, threshold)
	}
}

// renew returns the enrollment after one session. The subject's accepted attempts join, then the
// first impostor's if poisoned, and as many of the oldest leave.
func (r relearner) renew(enrollment []int32, firstImpostor int32, session *trials.Scored, threshold float64) []int32 {
	renewed := slices.Clone(enrollment)
	for stream, scores := range session.All() {
		if !stream.Genuine() && (!r.poisoned || stream.Typist != firstImpostor) {
			continue
		}
		for i, score := range scores {
			if score >= threshold {
				renewed = append(renewed, stream.Probe+int32(i))
			}
		}
	}
	return renewed[len(renewed)-len(enrollment):]
}
