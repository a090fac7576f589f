package datasets

import (
	"errors"
	"fmt"
)

// A median hold outside these microseconds means that the times were read in the wrong unit.
const (
	shortestMedianHold = 10_000
	longestMedianHold  = 1_000_000
)

// The holds may have a column and unit of their own, so the microseconds from press to press are checked too.
const (
	shortestGap = 2_000
	longestGap  = 30_000_000
	enoughGaps  = 100
)

// check refuses data that would give wrong figures, and counts what is odd but harmless.
func (d *Dataset) check() error {
	var total, negative, implausible, oddGaps int
	for i := range d.Recordings {
		r := &d.Recordings[i]
		total += r.Len()
		for j := range r.Keys {
			hold := r.Hold(j)
			if hold < 0 {
				negative++
			}
			if hold < shortestMedianHold || hold > longestMedianHold {
				implausible++
			}
			if j > 0 && (r.Press[j]-r.Press[j-1] < shortestGap || r.Press[j]-r.Press[j-1] > longestGap) {
				oddGaps++
			}
		}
	}
	if 2*implausible >= total {
		median := d.timings(holds).median() / 1000
		if median == 0 {
			return errors.New("the median hold is 0 ms: the times were rounded, as a spreadsheet does when it saves 1.7E+12, " +
				"or are read from the wrong column or in too small a unit. Name those as in --source events,time=COLUMN,unit=s")
		}
		if median < shortestMedianHold/1000 || median > longestMedianHold/1000 {
			return fmt.Errorf("the median hold is %g ms, and people's is between 10 and 1,000 ms: the times are probably in another unit than they were read in. "+
				"Give the source the right one, as in --source cmu,unit=ms or --source events,unit=s, or convert them in a source of your own", median)
		}
	}
	if gaps := total - len(d.Recordings); gaps >= enoughGaps && 4*oddGaps > 3*gaps {
		return errors.New("most presses are under 2 ms or over 30 s apart: their times are probably in another unit than they were read in. " +
			"Name the source with the right one, as in --source events,unit=s")
	}
	d.note("negative holds", negative, false)
	return nil
}
