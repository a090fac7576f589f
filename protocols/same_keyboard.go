package protocols

import (
	"fmt"
	"math"

	"github.com/keybench/keybench/plugins/params"
)

// SameKeyboard is the name of the protocol that most others vary.
const SameKeyboard = "same-keyboard"

var sameKeyboard = Protocol{
	Name: SameKeyboard, Version: 1,
	Summary: "enroll on the first sessions, probe with the later ones",
	Params:  []params.Param{impostors},
	plan: func(p *planner, values params.Values) error {
		for _, k := range p.keyboards {
			p.add(p.sameKeyboard(k, values))
		}
		return nil
	},
}

var impostors = params.Int("impostors", 50, "how many of the following subjects try each template").Between(1, 10_000)

func (p *planner) wholeEnrollment(k *keyboard) *Enrollment {
	return p.enrollment(k.tag, func(e *Enrollment) { k.enroll(e, math.MaxInt) })
}

// probeSet tries an enrollment with the probes of a keyboard. A suffix names another set of the same trials.
func (p *planner) probeSet(e *Enrollment, k *keyboard, values params.Values, suffix string) *Set {
	impostors := values.Int("impostors")
	return p.set(e, fmt.Sprintf("%s-impostors%d%s", k.tag, impostors, suffix), k.probes(impostors))
}

// onKeyboard is the result of probing an enrollment on its own keyboard.
func (p *planner) onKeyboard(e *Enrollment, k *keyboard, values params.Values) Planned {
	result := p.resultOf(e, p.probeSet(e, k, values, ""))
	result.Warnings = append(k.warnings(), p.fewerImpostors(k, values)...)
	return result
}

func (p *planner) fewerImpostors(k *keyboard, values params.Values) []string {
	return p.shortOf("impostors", values, max(0, min(len(k.folds[0]), len(k.folds[1]))-1))
}

func (p *planner) sameKeyboard(k *keyboard, values params.Values) Planned {
	return p.onKeyboard(p.wholeEnrollment(k), k, values)
}
