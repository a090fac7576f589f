package scorefile

import (
	"bytes"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/keybench/keybench/datasets/table"
)

// trial has the numbers that its subject and probe got as they first appeared.
type trial struct {
	claimed, probe int32
	score          float64
}

// bobFile is the rows in the file's order.
type bobFile struct {
	rows    *plainRows
	at      columns
	attacks int

	claimed, typist latestSubject
	*numbered
	// unenrolled and thresholds go by the claimed subject's spelling.
	unenrolled map[string]bool
	thresholds map[string]float64
	marks      markReader
	// filled says that some row has anything in the score's cell.
	filled bool
}

// numbered is filled on another core. It is allocated apart, since two cores that write side by side wait for each other.
type numbered struct {
	subjects, probes names
	// typists has the subject of each probe.
	typists chunks[int32]
	trials  chunks[trial]
}

// batch is rows on their way from the core that parses to the one that numbers the names.
type batch struct {
	text []byte
	rows []batchRow
}

// batchRow has no text for a claimed subject who is that of the row before.
type batchRow struct {
	claimedEnd, typistEnd, keyEnd int32
	score                         float64
}

func (f *bobFile) read() error {
	const inFlight, batchBytes = 8, 128 << 10
	full, empty, done := make(chan batch, inFlight), make(chan batch, inFlight), make(chan struct{})
	for range inFlight {
		empty <- batch{}
	}
	go func() {
		defer close(done)
		for b := range full {
			f.number(b)
			empty <- batch{b.text[:0], b.rows[:0]}
		}
	}()
	b, count := <-empty, 0
	for ; count <= MaxTrials && f.rows.Next(); count++ {
		if f.isAttack() {
			f.attacks++
		} else if f.parse(&b); len(b.text) > batchBytes {
			full <- b
			b = <-empty
		}
	}
	full <- b
	close(full)
	<-done
	switch {
	case f.rows.Err() != nil:
		return f.rows.Err()
	case count > MaxTrials:
		return tooManyTrials(f.rows.Reader)
	case count == 0:
		return f.rows.Errorf("there are no trials under the header")
	case count == f.attacks:
		return f.rows.Errorf("every row is an attack, and those are not scored: add the ordinary trials")
	case !f.filled:
		return f.rows.Errorf("the column of scores is empty down to here")
	}
	return nil
}

func (f *bobFile) isAttack() bool {
	typist := f.rows.Cell(f.at.typist)
	return f.at.enrolled < 0 && isAttackID(typist) && !bytes.Equal(typist, f.rows.Cell(f.at.claimed)) || inAttackRow(f.rows.Reader, f.at.attack)
}

func (f *bobFile) parse(b *batch) {
	row := batchRow{score: f.rows.score(f.at.score)}
	f.filled = f.filled || len(f.rows.Cell(f.at.score)) > 0
	if f.spell(&f.claimed, f.at.claimed, f.at.claimedNumber) || len(b.rows) == 0 {
		b.text = append(b.text, f.claimed.spelling...)
	}
	row.claimedEnd = int32(len(b.text))
	f.parseClaim(f.claimed.spelling, row.score)
	f.spell(&f.typist, f.at.typist, f.at.typistNumber)
	b.text = append(b.text, f.typist.spelling...)
	row.typistEnd = int32(len(b.text))
	b.text = append(append(b.text, keyMark), f.rows.Cell(f.at.key)...)
	row.keyEnd = int32(len(b.text))
	b.rows = append(b.rows, row)
}

// latestSubject is the cells that named a subject in the row before, and the spelling that they gave.
type latestSubject struct{ id, number, spelling []byte }

func (f *bobFile) spell(latest *latestSubject, column, numberColumn int) (changed bool) {
	id, number := f.rows.Raw(column), f.rows.Raw(numberColumn)
	if changed = len(id) == 0 || !bytes.Equal(id, latest.id) || numberColumn >= 0 && !bytes.Equal(number, latest.number); changed {
		latest.id, latest.number = append(latest.id[:0], id...), append(latest.number[:0], number...)
		latest.spelling = f.appendSubject(latest.spelling[:0], column, numberColumn)
	}
	return changed
}

func (f *bobFile) appendSubject(text []byte, column, numberColumn int) []byte {
	id := f.rows.Cell(column)
	if len(id) == 0 && numberColumn < 0 {
		f.rows.Fail(column, "is empty")
	} else if len(id) > table.MaxLabel || !utf8.Valid(id) {
		f.rows.Label(column, "") // for its error
	}
	if text = append(text, id...); numberColumn < 0 {
		return text
	}
	if number := f.rows.Float(numberColumn); number != math.Trunc(number) || number < 0 || number > MaxTrials {
		f.rows.Fail(numberColumn, "is not a subject's number")
	} else {
		text = fmt.Appendf(append(text, numberMark), "%d", int(number))
	}
	return text
}

// parseClaim reads what an export says of the claimed subject.
func (f *bobFile) parseClaim(claimed []byte, score float64) {
	f.marks.read(f.rows.Reader)
	if f.at.models >= 0 && f.rows.Float(f.at.models) != 2 {
		f.rows.Fail(f.at.models, "must be 2 in every row, or be removed")
	}
	if f.at.enrolled >= 0 {
		switch enrolled := f.rows.Float(f.at.enrolled); {
		case enrolled == 0 && math.IsNaN(score):
			f.unenrolled[string(claimed)] = true
		case enrolled != 1:
			f.rows.Fail(f.at.enrolled, "must be 1, or 0 for a trial without a score")
		}
	}
	if f.at.threshold >= 0 {
		threshold := f.rows.score(f.at.threshold)
		if before, known := f.thresholds[string(claimed)]; math.IsNaN(threshold) || known && before != threshold {
			f.rows.Fail(f.at.threshold, "must be one number for each claimed subject")
		} else if !known {
			f.thresholds[string(claimed)] = threshold
		}
	}
}

func (f *numbered) number(b batch) {
	var start, claimed int32
	for _, row := range b.rows {
		probe := f.probes.number(b.text[row.claimedEnd:row.keyEnd])
		if int(probe) == f.typists.length {
			f.typists.add(f.subjects.number(b.text[row.claimedEnd:row.typistEnd]))
		}
		if row.claimedEnd > start {
			claimed = f.subjects.number(b.text[start:row.claimedEnd])
		}
		f.trials.add(trial{claimed, probe, row.score})
		start = row.keyEnd
	}
}
