package protocols

import (
	"fmt"
	"strconv"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// Aging is a protocol's name.
const Aging = "aging"

var aging = Protocol{
	Name: Aging, Version: 1,
	Summary: "error against the number of sessions since enrollment",
	Params:  []params.Param{impostors},
	Layout: Layout{
		Caption: "the same templates and thresholds, one probe session at a time", Variant: "Session", Columns: errorRates,
		Plots: []Plot{
			{Name: "aging-eer", Caption: "EER in each probe session", XTitle: "Sessions since enrollment", YTitle: "EER (%)", Metric: "eer"},
			{Name: "aging-frr", Caption: "FRR in each probe session, at the usual thresholds", XTitle: "Sessions since enrollment", YTitle: "FRR (%)", Metric: "frr"},
		},
	},
	plan: planAging,
	selectTrials: func(variant string, scored *trials.Scored, probes []trials.Probe) *trials.Scored {
		session, _ := strconv.ParseInt(variant, 10, 32) // any other has no trials
		return scored.InSession(probes, int32(session))
	},
}

// withTwoProbeSessions returns the keyboards that have them, and marks the others not applicable.
func (p *planner) withTwoProbeSessions() []*keyboard {
	var fit []*keyboard
	for _, k := range p.keyboards {
		if k.probeSessions < 2 {
			p.skip(k.name, k.name, "no subject has two probe sessions, which takes four sessions")
		} else {
			fit = append(fit, k)
		}
	}
	return fit
}

func planAging(p *planner, values params.Values) error {
	for _, k := range p.withTwoProbeSessions() {
		result := p.sameKeyboard(k, values)
		staying := 0
		for _, h := range k.bySubject {
			if p.Probes[h.probeTo-1].Session == k.probeSessions {
				staying++
			}
		}
		if staying < len(k.bySubject) {
			result.Warnings = append(result.Warnings,
				fmt.Sprintf("only %d of %d subjects reach the last probe session, so the sessions differ in who typed, too", staying, len(k.bySubject)))
		}
		for session := range int(k.probeSessions) {
			result.Variant = strconv.Itoa(session + 1)
			p.add(result)
		}
	}
	return nil
}
