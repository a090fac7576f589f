package protocols

import (
	"slices"

	"github.com/keybench/keybench/plugins/params"
)

// CrossKeyboard is a protocol's name.
const CrossKeyboard = "cross-keyboard"

var crossKeyboard = Protocol{
	Name: CrossKeyboard, Version: 1,
	Summary: "enroll on one keyboard, probe on another",
	Params:  []params.Param{impostors},
	Layout:  Layout{Caption: "at the enrollment keyboard's thresholds", Diagonal: SameKeyboard, Columns: []string{"eer", "far", "frr"}},
	plan:    planCrossKeyboard,
}

func planCrossKeyboard(p *planner, values params.Values) error {
	if len(p.keyboards) == 1 {
		p.skip(p.keyboards[0].name, p.keyboards[0].name, "the data has one keyboard")
	}
	for _, enrolled := range p.keyboards {
		for _, probed := range p.keyboards {
			if probed == enrolled {
				continue
			}
			if !slices.ContainsFunc(enrolled.everyone(), func(h *halves) bool { return probed.bySubject[h.Subject] != nil }) {
				p.skip(enrolled.name, probed.name, "no subject typed on both keyboards")
				continue
			}
			e, thresholds := p.wholeEnrollment(enrolled), p.sameKeyboard(enrolled, values).Set
			result := p.resultOf(e, p.probeSet(e, probed, values, ""))
			result.ProbeKeyboard, result.Thresholds, result.Warnings = probed.name, thresholds, p.fewerImpostors(probed, values)
			p.add(result)
		}
	}
	return nil
}
