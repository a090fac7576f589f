package table

import "sync"

// aheadFrom is the line from which text is unpacked and split on another core. Shorter files gain nothing by it.
const aheadFrom = 1 << 15

// splitRows is rows on their way from the core that splits them to the one that reads their cells.
type splitRows struct {
	text   []byte
	starts []int32
	ends   []rowEnd
	// err follows the rows, on errLine. unterminated is of the last row.
	err          error
	errLine      int
	unterminated bool
}

type rowEnd struct {
	text, starts int32
	line         int
}

// nextDelimited reads rows in place, until the file proves long.
func (r *Reader) nextDelimited(into *row) error {
	if r.delimited.lines < aheadFrom {
		return r.delimited.next(into)
	}
	r.advance = r.splitAhead()
	return r.advance(into)
}

// splitAhead hands the rest of the text to a goroutine, and returns what loads the rows that it makes.
func (r *Reader) splitAhead() func(*row) error {
	const inFlight = 8
	full, empty := make(chan splitRows, inFlight), make(chan splitRows, inFlight)
	for range inFlight - 1 {
		empty <- splitRows{}
	}
	var splitting sync.WaitGroup
	splitting.Go(func() {
		var own splitRows
		for spare := range empty {
			own.fill(r.delimited)
			// One copy of it all is quicker than many small writes to memory that the other core has read.
			rows := own
			rows.text, rows.starts, rows.ends = append(spare.text[:0], own.text...), append(spare.starts[:0], own.starts...), append(spare.ends[:0], own.ends...)
			if full <- rows; rows.err != nil {
				return
			}
		}
	})
	r.closers = append(r.closers, func() {
		close(empty)
		splitting.Wait()
	})
	rows, given, from := splitRows{}, 0, rowEnd{}
	return func(into *row) error {
		for given == len(rows.ends) {
			if rows.err != nil {
				into.line = rows.errLine
				return rows.err
			}
			empty <- rows
			rows, given, from = <-full, 0, rowEnd{}
		}
		to := rows.ends[given]
		into.text, into.starts, into.line = rows.text[from.text:to.text], rows.starts[from.starts:to.starts], to.line
		given, from = given+1, to
		into.unterminated = rows.unterminated && given == len(rows.ends)
		return nil
	}
}

func (s *splitRows) fill(d *delimited) {
	s.text, s.starts, s.ends = s.text[:0], s.starts[:0], s.ends[:0]
	var next row
	for len(s.text)+len(s.starts) < bufferSize {
		if s.err = d.next(&next); s.err != nil {
			s.errLine = next.line
			return
		}
		s.text, s.starts = append(s.text, next.text...), append(s.starts, next.starts...)
		s.ends, s.unterminated = append(s.ends, rowEnd{int32(len(s.text)), int32(len(s.starts)), next.line}), next.unterminated
	}
}
