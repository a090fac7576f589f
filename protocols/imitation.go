package protocols

import (
	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// Imitation is a protocol's name.
const Imitation = "imitation"

var imitation = Protocol{
	Name: Imitation, Version: 1,
	Summary: "impostors who copy the subject's speed or timings",
	Params:  []params.Param{impostors},
	Layout:  Layout{Caption: "impostors type as usual (low), at the subject's speed (medium) or timings (high)", Variant: "Effort", Columns: errorRates},
	plan:    planImitation,
}

// The efforts: Medium copies the subject's overall speed, and High the timing of each key and key pair.
const (
	Low    = "low"
	Medium = "medium"
	High   = "high"
)

// shortestImitated is the least hold or press-to-press time after retiming, in microseconds.
const shortestImitated = 1000

func planImitation(p *planner, values params.Values) error {
	for _, k := range p.keyboards {
		result, e := p.sameKeyboard(k, values), p.wholeEnrollment(k)
		result.Variant = Low
		p.add(result)
		for _, effort := range []string{Medium, High} {
			set := p.probeSet(e, k, values, "-"+effort)
			set.NewAlteration = func() Alteration { return imitate(p.Attempts, e, effort) }
			result.Variant, result.Set = effort, set.Name
			p.add(result)
		}
	}
	return nil
}

// imitate retimes the impostors' probes, and remembers the medians of the subjects that it meets.
func imitate(attempts *datasets.Attempts, e *Enrollment, effort string) Alteration {
	known := map[int32]*timings{}
	timingsOf := func(subject int32) *timings {
		if known[subject] == nil {
			known[subject] = newTimings(attempts, e.Template(subject).Attempts)
		}
		return known[subject]
	}
	return func(stream trials.Stream, typed datasets.Keystrokes) datasets.Keystrokes {
		if stream.Genuine() {
			return typed
		}
		return timingsOf(stream.Typist).imitate(timingsOf(stream.Claimed), effort, typed)
	}
}

// medians are those of one kind of time in an enrollment, overall and by key, key pair or position.
type medians struct {
	overall float64
	byPlace map[uint32]float64
}

// timings are what can be copied from an enrollment.
type timings struct {
	hold, pressToPress medians
	fixedText          bool
}

func (h *timings) holdPlace(keys []uint16, i int) uint32 {
	if h.fixedText {
		return uint32(i)
	}
	return uint32(keys[i])
}

func (h *timings) pairPlace(keys []uint16, i int) uint32 {
	if h.fixedText {
		return uint32(i)
	}
	return uint32(keys[i])<<16 | uint32(keys[i+1])
}

// newTimings measures an enrollment.
func newTimings(attempts *datasets.Attempts, enrollment []int32) *timings {
	h := &timings{fixedText: attempts.Text == datasets.Fixed}
	holds, pairs := map[uint32][]int64{}, map[uint32][]int64{}
	for _, attempt := range enrollment {
		k := attempts.Keystrokes(attempt)
		for i := range k.Len() {
			holds[h.holdPlace(k.Keys, i)] = append(holds[h.holdPlace(k.Keys, i)], k.Hold(i))
			if i+1 < k.Len() {
				pairs[h.pairPlace(k.Keys, i)] = append(pairs[h.pairPlace(k.Keys, i)], k.PressToPress(i))
			}
		}
	}
	h.hold, h.pressToPress = newMedians(holds), newMedians(pairs)
	return h
}

func newMedians(times map[uint32][]int64) medians {
	h := medians{byPlace: make(map[uint32]float64, len(times))}
	var all []int64
	for place, own := range times {
		h.byPlace[place], all = median(own), append(all, own...)
	}
	if len(all) > 0 {
		h.overall = median(all)
	}
	return h
}

// imitate retimes keystrokes that were typed with these timings toward those of the subject.
func (h *timings) imitate(subject *timings, effort string, typed datasets.Keystrokes) datasets.Keystrokes {
	retimed := typed
	retimed.Press, retimed.Release = make([]int64, typed.Len()), make([]int64, typed.Len())
	for i := range typed.Len() {
		retimed.Release[i] = retimed.Press[i] + h.hold.imitate(subject.hold, effort, h.holdPlace(typed.Keys, i), typed.Hold(i))
		if i+1 < typed.Len() {
			retimed.Press[i+1] = retimed.Press[i] + h.pressToPress.imitate(subject.pressToPress, effort, h.pairPlace(typed.Keys, i), typed.PressToPress(i))
		}
	}
	return retimed
}

func (h medians) imitate(subject medians, effort string, place uint32, typed int64) int64 {
	time, shifted := float64(typed), false
	if effort == High {
		if target, known := subject.byPlace[place]; known {
			var own float64
			if own, shifted = h.byPlace[place]; shifted {
				time += target - own
			}
		}
	}
	if !shifted && h.overall > 0 {
		time *= subject.overall / h.overall
	}
	return max(shortestImitated, int64(time+0.5)) // rounds as math.Round does, in far less time
}
