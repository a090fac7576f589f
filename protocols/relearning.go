package protocols

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// Relearner renews a template after each probe session.
type Relearner struct {
	// Thresholds names the set on which the thresholds are chosen, so its scores must come first.
	Thresholds string
	// Sessions is the number of probe sessions.
	Sessions int32

	poisoned bool
}

func planRelearning(p *planner, values params.Values) error {
	for _, k := range p.withTwoProbeSessions() {
		thresholds := p.sameKeyboard(k, values).Set
		for _, variant := range []string{"genuine", "poisoned"} {
			e := p.enrollment(k.tag+"-relearning-"+variant, func(e *Enrollment) {
				k.enroll(e, math.MaxInt)
				e.Relearner = &Relearner{Thresholds: thresholds, Sessions: k.probeSessions, poisoned: variant == "poisoned"}
			})
			result := p.onKeyboard(e, k, values)
			result.Variant, result.Thresholds = variant, thresholds
			p.add(result)
		}
	}
	return nil
}

// Renew returns the enrollment after one session, given that session's streams against the template
// and their scores. The subject's accepted attempts join, then the first impostor's if poisoned,
// and as many of the oldest leave.
func (r *Relearner) Renew(enrollment []int32, firstImpostor int32, session *trials.Scored, threshold float64) []int32 {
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

// FirstImpostor returns the typist of the first impostor stream, or -1.
func FirstImpostor(streams []trials.Stream) int32 {
	if i := slices.IndexFunc(streams, func(s trials.Stream) bool { return !s.Genuine() }); i >= 0 {
		return streams[i].Typist
	}
	return -1
}
