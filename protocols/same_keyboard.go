package protocols

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// The other protocols in this file are small changes to same-keyboard.

func (p *planner) wholeEnrollment(k *keyboard) *Enrollment {
	return p.enrollment(k.tag, func(e *Enrollment) { k.enroll(e, math.MaxInt) })
}

// probeSet tries an enrollment with the probes of a keyboard.
func (p *planner) probeSet(e *Enrollment, k *keyboard, values params.Values, effort Effort) *Set {
	impostors := values.Int("impostors")
	name := fmt.Sprintf("%s-impostors%d", k.tag, impostors)
	if effort != "" {
		name += "-" + string(effort)
	}
	set := p.set(e, name, k.probes(impostors))
	set.Effort = effort
	return set
}

// onKeyboard is the result of probing an enrollment on its own keyboard.
func (p *planner) onKeyboard(e *Enrollment, k *keyboard, values params.Values) Result {
	result := p.resultOf(e, p.probeSet(e, k, values, ""))
	result.Warnings = k.warnings()
	return result
}

func (p *planner) sameKeyboard(k *keyboard, values params.Values) Result {
	return p.onKeyboard(p.wholeEnrollment(k), k, values)
}

func (p *planner) resultOf(e *Enrollment, set *Set) Result {
	result := Result{EnrollKeyboard: e.Keyboard, ProbeKeyboard: e.Keyboard, Set: set.Name, Thresholds: set.Name, Background: true}
	var enrollments, probes []int
	for _, template := range e.Templates {
		result.Background = result.Background && len(e.backgrounds[trials.Fold(template.Subject)].Attempts) > 0
		keystrokes := 0
		for _, attempt := range template.Attempts {
			keystrokes += int(p.Probes[attempt].Keystrokes)
		}
		enrollments = append(enrollments, keystrokes)
		if streams := set.Against(template.Subject); len(streams) > 0 && streams[0].Genuine() {
			for _, attempt := range p.Attempts.List[streams[0].Probe:][:streams[0].Count] {
				probes = append(probes, int(attempt.To-attempt.From))
			}
		}
	}
	result.EnrollKeystrokes, result.ProbeKeystrokes = lowerMedian(enrollments), lowerMedian(probes)
	return result
}

func planSameKeyboard(p *planner, values params.Values) error {
	for _, k := range p.keyboards {
		p.add(p.sameKeyboard(k, values))
	}
	return nil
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
			result.ProbeKeyboard, result.Thresholds = probed.name, thresholds
			p.add(result)
		}
	}
	return nil
}

func planAttemptCount(p *planner, values params.Values) error {
	for _, k := range p.keyboards {
		result := p.sameKeyboard(k, values)
		result.Attempts = values.Int("attempts")
		p.add(result)
	}
	return nil
}

func planEnrollmentSize(p *planner, values params.Values) error {
	var sizes []int
	for text := range strings.SplitSeq(values.String("sizes"), ",") {
		size, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || size < 2 {
			return fmt.Errorf("sizes are whole numbers from 2 up, as in sizes=5,10,20, not %q", text)
		}
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	for _, k := range p.keyboards {
		median := k.medianEnrollment()
		if float64(sizes[0]) > median {
			p.skip(k.name, k.name, "the median enrollment has %g attempts, fewer than %d", median, sizes[0])
		}
		for _, size := range sizes {
			if float64(size) <= median {
				e := p.enrollment(fmt.Sprintf("%s-size%d", k.tag, size), func(e *Enrollment) { k.enroll(e, size) })
				result := p.onKeyboard(e, k, values)
				result.Variant = strconv.Itoa(size)
				p.add(result)
			}
		}
	}
	return nil
}

func (k *keyboard) medianEnrollment() float64 {
	var sizes []int
	for _, h := range k.bySubject {
		sizes = append(sizes, len(h.Attempts))
	}
	return median(sizes)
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
		for result.Session = 1; result.Session <= k.probeSessions; result.Session++ {
			result.Variant = strconv.Itoa(int(result.Session))
			p.add(result)
		}
	}
	return nil
}

func planContinuous(p *planner, values params.Values) error {
	for _, k := range p.keyboards {
		if p.Attempts.Text != datasets.Free {
			p.skip(k.name, k.name, "it needs free text")
			continue
		}
		result := p.sameKeyboard(k, values)
		result.Rejections = values.Int("rejections")
		p.add(result)
	}
	return nil
}
