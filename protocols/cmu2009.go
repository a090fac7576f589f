package protocols

import (
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// CMU2009 is a protocol's name.
const CMU2009 = "cmu-2009"

var cmu2009 = Protocol{
	Name: CMU2009, Version: 1,
	Summary: "Killourhy and Maxion's evaluation of 2009",
	Params: []params.Param{
		count("enroll", 200, "attempts that enroll"),
		count("genuine", 200, "attempts after those that are genuine probes"),
		count("impostor", 5, "first attempts of each other subject that are impostor probes"),
	},
	plan: planCMU2009,
}

func planCMU2009(p *planner, values params.Values) error {
	enroll, genuine, impostor := int32(values.Int("enroll")), int32(values.Int("genuine")), int32(values.Int("impostor"))
	// With one keyboard, Typings has an entry for each subject, in order.
	typings, keyboard, needed := p.Attempts.Typings, p.keyboards[0].name, max(enroll+genuine, impostor)
	switch {
	case len(p.keyboards) > 1:
		p.skip("", "", "it needs one keyboard")
		return nil
	case p.Attempts.Text != datasets.Fixed:
		p.skip(keyboard, keyboard, "it needs fixed text")
		return nil
	case slices.ContainsFunc(typings, func(t datasets.Typing) bool { return t.To-t.From < needed }):
		p.skip(keyboard, keyboard, "it needs %d attempts from every subject", needed)
		return nil
	}
	e := p.enrollment(CMU2009, func(e *Enrollment) {
		e.Keyboard = keyboard
		for fold := range trials.Folds {
			e.backgrounds[fold] = &Background{Name: CMU2009 + "-" + trials.FoldName(fold), Data: p.Attempts, From: p.Attempts}
			for _, h := range p.keyboards[0].folds[fold] {
				from := typings[h.Subject].From
				e.Templates = append(e.Templates, Template{Subject: h.Subject, Attempts: p.Attempts.Usable(from, from+enroll)})
			}
		}
	})
	p.add(p.resultOf(e, p.set(e, "probes", func(streams []trials.Stream, claimed int32) ([]trials.Stream, bool) {
		from := typings[claimed].From + enroll
		streams = appendStream(streams, claimed, claimed, from, from+genuine)
		for _, other := range typings {
			if other.Subject != claimed {
				streams = appendStream(streams, claimed, other.Subject, other.From, other.From+impostor)
			}
		}
		return streams, true
	})))
	return nil
}
