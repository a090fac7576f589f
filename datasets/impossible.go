package datasets

import "slices"

// In microseconds.
const (
	// clockSlack is how far a time may go back, as it does where a logger takes a press late.
	clockSlack = 1_000_000
	// longestHold is a day.
	longestHold = 24 * 3600 * 1_000_000
	// longPause is more than lies between the keys of one entry.
	longPause = 10_000_000
)

// isImpossible knows a release that was never logged, and a press that lost its date. Times are as they were read.
func (k *Keystrokes) isImpossible(i int) bool {
	hold := k.Hold(i)
	return hold < -clockSlack || hold > longestHold || k.Release[i] <= 0 && k.Press[i] > 0 ||
		k.Press[i] < earliestCalendarTime/2 && k.Press[k.Len()/2] >= earliestCalendarTime
}

// dropImpossible drops the keystrokes with impossible times, and the recordings that hold no others.
func (d *Dataset) dropImpossible() {
	dropped := 0
	for i := range d.Recordings {
		r := &d.Recordings[i]
		var impossible []int
		for j := range r.Keys {
			if r.isImpossible(j) {
				impossible = append(impossible, j)
			}
		}
		dropped += r.remove(impossible)
	}
	d.Recordings = slices.DeleteFunc(d.Recordings, func(r Recording) bool { return r.Len() == 0 })
	d.AddNote("keystrokes with an impossible time", dropped, true)
}

// afterClockJumps returns the keystrokes, still in the order of their rows, that were logged after the clock
// was set back and before it caught up. Rows may come in any order, so it finds none unless the rest
// are in the order of time.
func (k *Keystrokes) afterClockJumps() (indexes []int) {
	var stepsBack []int
	for i := 1; i < k.Len(); i++ {
		if k.Press[i] < k.Press[i-1] && k.Release[i] < k.Release[i-1] {
			stepsBack = append(stepsBack, i)
		}
	}
	const tooShort, mostJumps = 3, 100
	if k.Len() <= tooShort || len(stepsBack) > min(1+k.Len()/100, mostJumps) {
		return nil
	}
	to := 0
	for _, from := range stepsBack {
		if from < to || k.Release[from] >= k.Press[from-1]-clockSlack {
			continue
		}
		for to = from; to < k.Len() && k.Press[to] < k.Press[from-1]; {
			to++
		}
		if k.isClockJump(from, to) {
			indexes = append(indexes, indexesTo(to)[from:]...)
		}
	}
	return indexes
}

// isClockJump tells a clock that was set back from rows that were moved, which fill a gap in the typing
// or are a block of their own, and from rows that were logged again.
func (k *Keystrokes) isClockJump(from, to int) bool {
	const fewRows, oneEntry, enoughToJudge = 3, 100, 30
	first, last, count := k.Press[from], k.Press[to-1], to-from
	if last < k.Press[0]-longPause {
		return count <= fewRows || k.Len() <= oneEntry
	}
	overlapped := 0
	for i, press := range k.Press[:from] {
		if press == first && k.Keys[i] == k.Keys[from] {
			return false
		}
		if first < press && press < last {
			overlapped++
		}
	}
	return k.Len() >= enoughToJudge && count > fewRows && count <= 2*overlapped && overlapped <= 2*count
}
