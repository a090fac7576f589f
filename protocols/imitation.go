package protocols

import (
	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
)

// Effort is how much of the subject's typing an impostor copies.
type Effort string

// Medium copies the subject's overall speed, and High the timing of each key and key pair.
const (
	Medium Effort = "medium"
	High   Effort = "high"
)

// shortestImitated is the least hold or press-to-press time after retiming, in microseconds.
const shortestImitated = 1000

func planImitation(p *planner, values params.Values) error {
	for _, k := range p.keyboards {
		result := p.sameKeyboard(k, values)
		result.Variant = "low"
		p.add(result)
		for _, effort := range []Effort{Medium, High} {
			result.Variant, result.Set = string(effort), p.probeSet(p.wholeEnrollment(k), k, values, effort).Name
			p.add(result)
		}
	}
	return nil
}

// habit is the medians of one kind of time in an enrollment, overall and by key, key pair or position.
type habit struct {
	overall float64
	byPlace map[uint32]float64
}

// Habits are what can be copied from an enrollment.
type Habits struct {
	hold, pressToPress habit
	fixedText          bool
}

func (h *Habits) holdPlace(keys []uint16, i int) uint32 {
	if h.fixedText {
		return uint32(i)
	}
	return uint32(keys[i])
}

func (h *Habits) pairPlace(keys []uint16, i int) uint32 {
	if h.fixedText {
		return uint32(i)
	}
	return uint32(keys[i])<<16 | uint32(keys[i+1])
}

// NewHabits measures an enrollment.
func NewHabits(attempts *datasets.Attempts, enrollment []int32) *Habits {
	h := &Habits{fixedText: attempts.Text == datasets.Fixed}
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
	h.hold, h.pressToPress = newHabit(holds), newHabit(pairs)
	return h
}

func newHabit(times map[uint32][]int64) habit {
	h := habit{byPlace: make(map[uint32]float64, len(times))}
	var all []int64
	for place, own := range times {
		h.byPlace[place], all = median(own), append(all, own...)
	}
	if len(all) > 0 {
		h.overall = median(all)
	}
	return h
}

// Imitate retimes keystrokes that were typed with these habits toward those of the subject.
func (h *Habits) Imitate(subject *Habits, effort Effort, typed datasets.Keystrokes) datasets.Keystrokes {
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

func (h habit) imitate(subject habit, effort Effort, place uint32, typed int64) int64 {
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
