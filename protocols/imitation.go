package protocols

import (
	"math"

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
	known, at := map[int32]*timings{}, newPlaces(attempts)
	timingsOf := func(subject int32) *timings {
		if known[subject] == nil {
			known[subject] = newTimings(attempts, at, e.Template(subject).Attempts)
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

// places numbers what a time belongs to: its position in fixed text, and otherwise its key or key pair.
// The numbers are small, so that every subject's medians fit in a slice.
type places struct {
	fixedText bool
	pairs     map[uint32]int
}

func newPlaces(attempts *datasets.Attempts) *places {
	return &places{attempts.Text == datasets.Fixed, map[uint32]int{}}
}

func (p *places) hold(keys []uint16, i int) int {
	if p.fixedText {
		return i
	}
	return int(keys[i])
}

func (p *places) pair(keys []uint16, i int) int {
	if p.fixedText {
		return i
	}
	pair := uint32(keys[i])<<16 | uint32(keys[i+1])
	place, known := p.pairs[pair]
	if !known {
		place = len(p.pairs)
		p.pairs[pair] = place
	}
	return place
}

// medians are those of one kind of time in an enrollment, overall and by place. A place without any has NaN.
type medians struct {
	overall float64
	byPlace []float64
}

// timings are what can be copied from an enrollment.
type timings struct {
	hold, pressToPress medians
	places             *places
}

// newTimings measures an enrollment. Timings that are to meet must share their places.
func newTimings(attempts *datasets.Attempts, at *places, enrollment []int32) *timings {
	holds, pairs := map[int][]int64{}, map[int][]int64{}
	for _, attempt := range enrollment {
		k := attempts.Keystrokes(attempt)
		for i := range k.Len() {
			place := at.hold(k.Keys, i)
			holds[place] = append(holds[place], k.Hold(i))
			if i+1 < k.Len() {
				place = at.pair(k.Keys, i)
				pairs[place] = append(pairs[place], k.PressToPress(i))
			}
		}
	}
	return &timings{newMedians(holds), newMedians(pairs), at}
}

func newMedians(times map[int][]int64) (h medians) {
	var all []int64
	for place, own := range times {
		for len(h.byPlace) <= place {
			h.byPlace = append(h.byPlace, math.NaN())
		}
		h.byPlace[place], all = median(own), append(all, own...)
	}
	if len(all) > 0 {
		h.overall = median(all)
	}
	return h
}

// nowhere is the place of every time at an effort that copies only the overall speed.
const nowhere = math.MaxInt

// imitate retimes keystrokes that were typed with these timings toward those of the subject.
func (h *timings) imitate(subject *timings, effort string, typed datasets.Keystrokes) datasets.Keystrokes {
	retimed, n, byPlace := typed, typed.Len(), effort == High
	times := make([]int64, 2*n)
	retimed.Press, retimed.Release = times[:n:n], times[n:]
	hold, pair := nowhere, nowhere
	for i := range n {
		if byPlace {
			hold = h.places.hold(typed.Keys, i)
		}
		retimed.Release[i] = retimed.Press[i] + h.hold.imitate(&subject.hold, hold, typed.Hold(i))
		if i+1 == n {
			break
		} else if byPlace {
			pair = h.places.pair(typed.Keys, i)
		}
		retimed.Press[i+1] = retimed.Press[i] + h.pressToPress.imitate(&subject.pressToPress, pair, typed.PressToPress(i))
	}
	return retimed
}

func (h *medians) imitate(subject *medians, place int, typed int64) int64 {
	time, shift := float64(typed), math.NaN()
	if place < min(len(h.byPlace), len(subject.byPlace)) {
		shift = subject.byPlace[place] - h.byPlace[place]
	}
	if !math.IsNaN(shift) {
		time += shift
	} else if h.overall > 0 {
		time *= subject.overall / h.overall
	}
	return max(shortestImitated, int64(time+0.5)) // rounds as math.Round does, in far less time
}
