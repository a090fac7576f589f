package datasets

import (
	"errors"
	"fmt"
	"slices"
)

// People's median hold, and their usual time from press to press, lie between these microseconds.
// Both are checked, since the holds may have a column and unit of their own.
const (
	shortestMedianHold, longestMedianHold = 10_000, 1_000_000
	shortestGap, longestGap               = 2_000, 30_000_000
)

// oddTimes counts the times in some recordings that people seldom type.
type oddTimes struct {
	holds, gaps int
	// Each keystroke is in at most one of these. Tiny and huge are off by a whole unit; a hold of 0 is short.
	impossible, negative, tiny, short, long, huge int
	// reversed are those of the negative holds that would be usual with the other sign. A logger's jitter makes smaller ones.
	reversed int
	// shortGaps and longGaps are implausible; quickGaps and slowGaps include them, and are so only with odd holds.
	shortGaps, longGaps, quickGaps, slowGaps int
}

func (o *oddTimes) count(r *Recording) {
	o.holds, o.gaps = o.holds+r.Len(), o.gaps+r.Len()-1
	for i := range r.Keys {
		switch hold := r.Hold(i); {
		case shortestMedianHold <= hold && hold <= longestMedianHold:
		case r.isImpossible(i):
			o.impossible++
		case hold <= -shortestMedianHold:
			o.negative, o.reversed = o.negative+1, o.reversed+1
		case hold < 0:
			o.negative++
		case 0 < hold && hold < shortestMedianHold/10:
			o.tiny++
		case hold < shortestMedianHold:
			o.short++
		case hold > 10*longestMedianHold:
			o.huge++
		default:
			o.long++
		}
	}
	for i := range r.Len() - 1 {
		switch gap := r.PressToPress(i); {
		case gap < shortestGap:
			o.shortGaps, o.quickGaps = o.shortGaps+1, o.quickGaps+1
		case gap < 15*shortestGap:
			o.quickGaps++
		case gap > longestGap:
			o.longGaps, o.slowGaps = o.longGaps+1, o.slowGaps+1
		case gap > longestMedianHold:
			o.slowGaps++
		}
	}
}

func (o *oddTimes) add(p oddTimes) {
	*o = oddTimes{
		o.holds + p.holds, o.gaps + p.gaps,
		o.impossible + p.impossible, o.negative + p.negative, o.tiny + p.tiny, o.short + p.short, o.long + p.long, o.huge + p.huge,
		o.reversed + p.reversed, o.shortGaps + p.shortGaps, o.longGaps + p.longGaps, o.quickGaps + p.quickGaps, o.slowGaps + p.slowGaps,
	}
}

// sessionFault says what is wrong with most of a session's times, or returns "". Short holds alone are
// no fault: some keyboards report a release at once.
func (o *oddTimes) sessionFault() string {
	const enoughKeystrokes = 8
	most := func(count int) bool { return 2*count > o.holds }
	switch {
	case o.holds < enoughKeystrokes:
		return ""
	case most(o.negative + o.impossible):
		return "most releases come before their presses, or are missing: are the two columns swapped, or in different units?"
	case most(o.tiny), most(o.tiny+o.short) && 2*o.quickGaps > o.gaps, o.gaps >= enoughKeystrokes && 4*o.shortGaps > 3*o.gaps:
		return "the times are far shorter than people type: they are probably in a larger unit than the rest, or were rounded"
	case most(o.huge), most(o.huge+o.long) && 2*o.slowGaps > o.gaps, o.gaps >= enoughKeystrokes && 4*o.longGaps > 3*o.gaps:
		return "the times are far longer than people type: they are probably in a smaller unit than the rest"
	}
	return ""
}

// recordingFault is for part of a session, where one odd time says less: every hold must be off.
func (o *oddTimes) recordingFault() string {
	const enoughKeystrokes = 4
	switch {
	case o.holds < enoughKeystrokes:
		return ""
	case o.negative > 0 && o.negative+o.impossible == o.holds: // a swap can make the first release 0
		return "every release of a recording comes before its press: are the two columns swapped there?"
	case o.tiny == o.holds, o.huge == o.holds:
		return "a recording's times are about a thousand times off what people type: they are probably in another unit than the rest"
	}
	return ""
}

// checkTimes refuses data whose times would give wrong figures: the whole, a session or a recording.
func (d *Dataset) checkTimes() error {
	var whole oddTimes
	var firstFault error
	var faulty [][]Recording
	sessions := 0
	runs(d.Recordings, sameSession, func(session []Recording) {
		var odd oddTimes
		fault := ""
		for i := range session {
			var own oddTimes
			if own.count(&session[i]); fault == "" {
				fault = own.recordingFault()
			}
			odd.add(own)
		}
		if ofSession := odd.sessionFault(); ofSession != "" {
			fault = ofSession
		}
		if sessions++; fault != "" {
			if faulty = append(faulty, session); firstFault == nil {
				firstFault = fmt.Errorf("%s: %s", session[0].where(), fault)
			}
		}
		whole.add(odd)
	})
	if err := d.checkWhole(whole); err != nil {
		return err
	}
	// Among thousands of people's own computers some clocks are broken, and no one can mend their logs.
	const manySessions = 5000
	if len(faulty) > 0 && (sessions < manySessions || 100*len(faulty) > sessions) {
		return fmt.Errorf("%w (%d of %d sessions have such times)", firstFault, len(faulty), sessions)
	}
	if whole.reversed >= 10 && 50*whole.reversed > whole.holds {
		return fmt.Errorf("%d of %d releases come before their presses: are the two swapped in some rows, or does a point mark thousands, as in 1.068?", whole.reversed, whole.holds)
	}
	for _, session := range faulty {
		clear(session)
	}
	d.Recordings = slices.DeleteFunc(d.Recordings, func(r Recording) bool { return r.Len() == 0 })
	d.AddNote("sessions with times that no one could type", len(faulty), true)
	return nil
}

func (d *Dataset) checkWhole(o oddTimes) error {
	if 2*(o.impossible+o.negative+o.tiny+o.short+o.long+o.huge) >= o.holds {
		switch median := d.timings(holds).median() / 1000; {
		case median < 0:
			return fmt.Errorf("the median hold is %g ms: press and release are probably swapped, or in different units. "+
				"Name them as in --source events,press=COLUMN,release=COLUMN", median)
		case median == 0:
			return errors.New("the median hold is 0 ms: the times were rounded, as a spreadsheet does when it saves 1.7E+12, " +
				"or are read from the wrong column or in too small a unit. Name those as in --source events,time=COLUMN,unit=s")
		case median < shortestMedianHold/1000 || median > longestMedianHold/1000:
			return fmt.Errorf("the median hold is %g ms, and people's is between 10 and 1,000 ms: the times are probably in another unit than they were read in. "+
				"Give the source the right one, as in --source cmu,unit=ms or --source events,unit=s, or convert them in a source of your own", median)
		}
	}
	const enoughGaps = 100
	if o.gaps >= enoughGaps && 4*(o.shortGaps+o.longGaps) > 3*o.gaps {
		return errors.New("most presses are under 2 ms or over 30 s apart: their times are probably in another unit than they were read in. " +
			"Name the source with the right one, as in --source events,unit=s")
	}
	if o.gaps >= enoughGaps && 2*o.quickGaps > o.gaps {
		return errors.New("most presses are under 30 ms apart: if the times count from one key to the next and not on a clock, " +
			`the layout needs a source of its own, which "keybench new source python DIR" starts`)
	}
	d.AddNote("negative holds", o.negative, false)
	return nil
}
