package protocols

import (
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols/trials"
)

// halves is one subject's attempts on one keyboard, split into enrollment and probes.
type halves struct {
	Template
	probeFrom, probeTo int32
	oneSession         bool
	// place is the subject's index in its keyboard's fold.
	place int
}

// keyboard is everyone who typed on one keyboard.
type keyboard struct {
	name string
	// tag stands for the name in file names.
	tag         string
	folds       [trials.Folds][]*halves
	bySubject   map[int32]*halves
	backgrounds [trials.Folds]*Background
	// probeSessions is the most that any subject has.
	probeSessions int32
}

func (p *planner) splitInHalves() {
	for i, name := range p.Attempts.Keyboards {
		k := &keyboard{name: name, tag: fmt.Sprintf("keyboard%d", i+1), bySubject: map[int32]*halves{}}
		for fold := range k.backgrounds {
			k.backgrounds[fold] = &Background{Name: k.tag + "-" + trials.FoldName(fold), Data: p.Attempts, From: p.Attempts}
		}
		p.keyboards = append(p.keyboards, k)
	}
	p.Probes = make([]trials.Probe, len(p.Attempts.List))
	for _, typing := range p.Attempts.Typings {
		k, fold, h := p.keyboards[typing.Keyboard], trials.Fold(typing.Subject), split(p.Attempts, typing)
		h.place = len(k.folds[fold])
		k.folds[fold], k.bySubject[typing.Subject] = append(k.folds[fold], h), h
		other := k.backgrounds[1-fold]
		other.Attempts = append(other.Attempts, h.Attempts...)
		for i := typing.From; i < typing.To; i++ {
			attempt := p.Attempts.List[i]
			p.Probes[i].Keystrokes = attempt.To - attempt.From
			if i != typing.From && i != h.probeFrom {
				p.Probes[i].Keystrokes -= p.Attempts.SharedKeystrokes(i-1, i)
			}
			if i >= h.probeFrom {
				p.Probes[i].Session = attempt.Session - p.Attempts.List[h.probeFrom].Session + 1
				k.probeSessions = max(k.probeSessions, p.Probes[i].Session)
			}
		}
	}
	if p.Attempts.Training != nil {
		for _, k := range p.keyboards {
			background := p.trainingBackground(k.name, 0)
			k.backgrounds = [trials.Folds]*Background{background, background}
		}
	}
}

func split(attempts *datasets.Attempts, typing datasets.Typing) *halves {
	first, last := attempts.List[typing.From].Session, attempts.List[typing.To-1].Session
	h := &halves{oneSession: first == last, probeTo: typing.To}
	middle := typing.From + firstHalf(typing.To-typing.From)
	if !h.oneSession {
		for middle = typing.From; attempts.List[middle].Session < first+firstHalf(last-first+1); {
			middle++
		}
	}
	h.Template = Template{Subject: typing.Subject, Attempts: attempts.Usable(typing.From, middle)}
	for h.probeFrom = middle; h.probeFrom < h.probeTo && attempts.SharedKeystrokes(middle-1, h.probeFrom) > 0; {
		h.probeFrom++
	}
	return h
}

func firstHalf(n int32) int32 { return (n + 1) / 2 }

func (k *keyboard) everyone() []*halves { return slices.Concat(k.folds[:]...) }

// enroll gives an enrollment the keyboard's templates, each with at most size attempts.
func (k *keyboard) enroll(e *Enrollment, size int) {
	e.Keyboard, e.backgrounds = k.name, k.backgrounds
	for _, h := range k.everyone() {
		e.Templates = append(e.Templates, Template{Subject: h.Subject, Attempts: h.Attempts[:min(size, len(h.Attempts))]})
	}
}

// probes gives the streams against a subject's template: its own probes on this keyboard, then
// those of the next subjects of its fold.
func (k *keyboard) probes(impostors int) func([]trials.Stream, int32) ([]trials.Stream, bool) {
	return func(streams []trials.Stream, claimed int32) ([]trials.Stream, bool) {
		own, typed := k.bySubject[claimed]
		if !typed {
			return streams, false
		}
		fold := k.folds[trials.Fold(claimed)]
		for step := range min(impostors+1, len(fold)) {
			typist := fold[(own.place+step)%len(fold)]
			streams = appendStream(streams, claimed, typist.Subject, typist.probeFrom, typist.probeTo)
		}
		return streams, true
	}
}

func (k *keyboard) warnings() []string {
	count := 0
	for _, h := range k.bySubject {
		if h.oneSession {
			count++
		}
	}
	return sameSessionWarning("%d of %d subjects have one session", count, len(k.bySubject))
}

func sameSessionWarning(format string, count, of int) []string {
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf(format, count, of) + ", and same-session figures are optimistic"}
}
