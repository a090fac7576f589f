package protocols

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// TypeNet is a protocol's name.
const TypeNet = "typenet"

// The first typeNetGallery of a tested subject's typeNetAttempts can enroll, and the rest are probes.
const typeNetGallery, typeNetAttempts = 10, 15

var typeNetParams = []params.Param{
	params.Int("length", 50, "keystrokes that every attempt is cut to").Between(2, 1_000_000),
	params.Int("subjects", 1000, "the most subjects that are tested").Between(2, 10_000),
}

var typeNet = Protocol{
	Name: TypeNet, Version: 1,
	Summary:       "TypeNet's and TypeFormer's trials: one model, and 1 to 10 attempts to enroll",
	Params:        typeNetParams,
	RankedVariant: "5",
	Layout: Layout{
		Caption: "the first G attempts enroll; papers report the subject EER at the nearest point", Variant: "G",
		Columns: []string{"eer", "subject_eer_nearest", "subject_eer_mean", "far", "frr"},
		Plots:   []Plot{{Name: TypeNet, Caption: "Subject EER at the nearest point, against G", XTitle: "Enrollment attempts (G)", YTitle: "Subject EER (%)", Metric: "subject_eer_nearest"}},
	},
	plan: func(p *planner, values params.Values) error {
		for _, s := range p.typeNetSplits(values) {
			for _, size := range []int{1, 2, 5, 7, typeNetGallery} {
				result := s.result(p, size, "last", 1)
				result.Variant, result.OneAttempt = strconv.Itoa(size), size == 1
				p.add(result)
			}
		}
		return nil
	},
}

// typeNetSplit is one keyboard's tested subjects, and everyone else.
type typeNetSplit struct {
	name, keyboard string
	background     *Background
	// tested has each one's first usable attempts, fold A's subjects first.
	tested   []Template
	warnings []string
}

// typeNetSplits returns those of the keyboards that have one, and marks the others not applicable.
func (p *planner) typeNetSplits(values params.Values) (splits []typeNetSplit) {
	// One in so many eligible subjects can be tested, since the others are needed for the background.
	length, oneIn := values.Int("length"), 2
	if p.Attempts.Training != nil {
		oneIn = 1
	}
	for i, k := range p.keyboards {
		if cut := p.Attempts.Cut; cut.Window > cut.Step {
			p.skip(k.name, k.name, "it needs attempts that do not overlap")
			continue
		}
		var everyone, eligible []Template
		for _, typing := range p.Attempts.Typings {
			if int(typing.Keyboard) != i {
				continue
			}
			t := Template{Subject: typing.Subject, Attempts: p.Attempts.Usable(typing.From, typing.To)}
			if everyone = append(everyone, t); len(t.Attempts) >= typeNetAttempts {
				eligible = append(eligible, Template{Subject: t.Subject, Attempts: t.Attempts[:typeNetAttempts]})
			}
		}
		tested := eligible[len(eligible)-min(values.Int("subjects"), len(eligible)/oneIn):]
		if len(tested) < 2 {
			p.skip(k.name, k.name, "it needs %d subjects with %d usable attempts, and there are %d", 2*oneIn, typeNetAttempts, len(eligible))
			continue
		}
		if n := p.Attempts.Keystrokes(tested[0].Attempts[0]).Len(); p.Attempts.Text == datasets.Fixed && n > length {
			p.skip(k.name, k.name, "fixed text is not cut, and it has %d keystrokes: add length=%[1]d", n)
			continue
		}
		name := fmt.Sprintf("%s-tested%d-length%d", k.tag, len(tested), length)
		var background *Background
		if p.Attempts.Training != nil {
			background = p.trainingBackground(k.name, length)
		} else {
			background = p.untestedBackground(name, everyone, tested[0].Subject, length)
		}
		warnings := append(p.sameSession(tested), p.shortOf("subjects", values, len(tested))...)
		slices.SortStableFunc(tested, func(a, b Template) int { return trials.Fold(a.Subject) - trials.Fold(b.Subject) })
		splits = append(splits, typeNetSplit{name, k.name, background, tested, warnings})
	}
	return splits
}

func (p *planner) untestedBackground(name string, everyone []Template, firstTested int32, length int) *Background {
	return p.background(name, func(b *Background) {
		cut := truncated(p.Attempts, length)
		b.Data, b.From, b.oneBlock = cut, cut, true
		for _, t := range everyone {
			if t.Subject < firstTested || len(t.Attempts) < typeNetAttempts {
				b.Attempts = append(b.Attempts, t.Attempts...)
			}
		}
	})
}

func (p *planner) sameSession(tested []Template) []string {
	count := 0
	for _, t := range tested {
		if p.Attempts.List[t.Attempts[typeNetGallery-1]].Session == p.Attempts.List[t.Attempts[typeNetGallery]].Session {
			count++
		}
	}
	return sameSessionWarning("%d of %d tested subjects enroll and are probed in one session", count, len(tested))
}

// result enrolls the first size attempts, and tries each subject's probes and the last so many of each other's.
func (s typeNetSplit) result(p *planner, size int, name string, impostorProbes int) Planned {
	e := p.enrollment(fmt.Sprintf("%s-size%d", s.name, size), func(e *Enrollment) {
		e.Keyboard, e.backgrounds = s.keyboard, [trials.Folds]*Background{s.background, s.background}
		for _, t := range s.tested {
			e.Templates = append(e.Templates, Template{Subject: t.Subject, Attempts: t.Attempts[:size], Single: size == 1})
		}
	})
	result := p.resultOf(e, p.set(e, name, func(streams []trials.Stream, claimed int32) ([]trials.Stream, bool) {
		own := s.tested[slices.IndexFunc(s.tested, func(t Template) bool { return t.Subject == claimed })]
		streams = appendAttempts(streams, claimed, claimed, own.Attempts[typeNetGallery:])
		for _, other := range s.tested {
			if other.Subject != claimed {
				streams = appendAttempts(streams, claimed, other.Subject, other.Attempts[typeNetAttempts-impostorProbes:])
			}
		}
		return streams, true
	}))
	result.Warnings = s.warnings
	return result
}

// appendAttempts starts another stream wherever a failed acquisition lies between two of the attempts.
func appendAttempts(streams []trials.Stream, claimed, typist int32, attempts []int32) []trials.Stream {
	for i, attempt := range attempts {
		if i > 0 && attempt == attempts[i-1]+1 {
			streams[len(streams)-1].Count++
		} else {
			streams = appendStream(streams, claimed, typist, attempt, attempt+1)
		}
	}
	return streams
}
