package events

import (
	"fmt"
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/sdk"
)

// How many rows wait in memory. Events wait longer, because they are sorted before they are paired.
const (
	waitingKeystrokes = 1 << 14
	waitingEvents     = 1 << 20
)

type labels [labelCount]string

// recording is what has been read of one recording and not yet written.
type recording struct {
	span
	strokes []stroke
	events  []event
	pairer
	// pairedUntil is the time of the last event that was paired.
	pairedUntil int64
	// line is the first, and jumpLine where the times first went back by over a second, or 0.
	line, jumpLine int
	waiting        bool
}

// recordingOf returns the recording with these labels, and notes that it has a row at this time.
func (r *fileReader) recordingOf(l labels, at int64) *recording {
	rec := r.current
	if rec == nil || rec.labels != l {
		if rec = r.recordings[l]; rec == nil {
			rec = &recording{span: span{labels: l, first: at, last: at}, pairedUntil: math.MinInt64, line: r.rows.Line()}
			r.recordings[l] = rec
			r.checkBlanks(l)
		}
		r.current = rec
	}
	if !rec.waiting {
		rec.waiting, r.waiting = true, append(r.waiting, rec)
	}
	if at < rec.last-1_000_000 && rec.jumpLine == 0 {
		rec.jumpLine = r.rows.Line()
	}
	rec.first, rec.last = min(rec.first, at), max(rec.last, at)
	return rec
}

// checkBlanks refuses a session that only some of a subject's rows have, or another label that only some of a session's have, as
// where a sheet gives it once for the rows below. The others would make one recording. An export may have such labels from another source.
func (r *fileReader) checkBlanks(l labels) {
	for role, label := range l {
		among := blankScope{role, l[subjectRole], l[sessionRole]}
		if role == subjectRole || len(r.labels[role]) == 0 {
			continue
		} else if role == sessionRole {
			among.session = ""
		}
		if blank, seen := r.blank[among]; !seen {
			r.blank[among] = label == ""
		} else if blank != (label == "") && !r.isExport() {
			r.rows.Fail(r.labels[role][0], "is empty in some of this subject's rows and not in others: fill it in, or delete those rows")
		}
	}
}

// blankScope is a label in the rows that must all have it, or none.
type blankScope struct {
	role             int
	subject, session string
}

func (r *fileReader) spans() (spans []span) {
	for _, rec := range r.recordings {
		spans = append(spans, rec.span)
	}
	return spans
}

// flush writes the waiting rows. At the end of the file, keys that are still held are given up.
func (r *fileReader) flush(final bool) error {
	var unfinished []*recording
	for _, rec := range r.waiting {
		ready, err := r.finish(rec, final)
		if err != nil {
			return err
		}
		if err := r.write(rec.labels, rec.strokes[:ready]); err != nil {
			return err
		}
		rec.strokes, rec.events = slices.Clone(rec.strokes[ready:]), nil
		if rec.waiting = len(rec.held) > 0; rec.waiting {
			unfinished = append(unfinished, rec)
		} else if len(rec.strokes) == 0 {
			rec.strokes = nil
		}
	}
	if r.waiting, r.waitingRows = unfinished, 0; !r.keepSpans && r.of[eventRole] < 0 {
		clear(r.recordings)
		r.current = nil
	}
	return nil
}

// finish pairs a recording's events, and returns how many of its strokes can be written.
func (r *fileReader) finish(rec *recording, final bool) (ready int, _ error) {
	if r.of[eventRole] < 0 {
		if rec.jumpLine > 0 {
			return len(rec.strokes), r.checkOneClock(rec, pressedWhileHeld(rec.strokes))
		}
		return len(rec.strokes), nil
	}
	if !slices.IsSortedFunc(rec.events, byTime) {
		slices.SortStableFunc(rec.events, byTime)
	}
	orphansBefore := r.count.orphanUps
	rec.strokes = slices.Grow(rec.strokes, len(rec.events)/2)
	for i, e := range rec.events {
		if isLoggedTwice(e, rec.events[:i]) {
			r.count.loggedTwice++
			continue
		}
		rec.strokes, rec.pairedUntil = rec.add(e, rec.strokes, &r.count), e.press
	}
	if rec.isSwapped() && !r.tryingUnit {
		return 0, fmt.Errorf("%s:%d: in the recording that starts here, the keys come up before they go down: are the two events swapped?", r.file.Path, rec.line)
	}
	if final {
		r.count.lostUps += len(rec.held)
		rec.held = nil
	}
	return rec.ready(rec.strokes), r.checkOneClock(rec, r.count.orphanUps-orphansBefore)
}

// isLoggedTwice looks for e among the events before it, which are in time order.
func isLoggedTwice(e event, before []event) bool {
	for i := len(before) - 1; i >= max(0, len(before)-2*maxHeld) && before[i].press == e.press; i-- {
		if before[i].key == e.key && before[i].physical == e.physical && before[i].direction == e.direction {
			return true
		}
	}
	return false
}

// checkOneClock refuses a recording whose times go back and which, once sorted, no one could have
// typed. That is several recordings under the same labels; rows that are only shuffled pass.
func (r *fileReader) checkOneClock(rec *recording, clashes int) error {
	if rec.jumpLine == 0 || clashes < 2 || clashes*100 < len(rec.strokes) || r.tryingUnit {
		return nil
	}
	return fmt.Errorf("%s:%d: the time goes back here, over other typing with the same subject, session and sample. "+
		"If a column tells the recordings apart, add session=COLUMN or sample=COLUMN",
		r.file.Path, rec.jumpLine)
}

func pressedWhileHeld(strokes []stroke) (clashes int) {
	before := map[*key]stroke{}
	for _, s := range slices.SortedStableFunc(slices.Values(strokes), byPress) {
		last, seen := before[s.key]
		if repeat := s.press == last.press && s.release == last.release; seen && s.press < last.release && !repeat {
			clashes++
		}
		before[s.key] = s
	}
	return clashes
}

func (r *fileReader) write(l labels, strokes []stroke) error {
	out := &r.piece
	out.Subject, out.Keyboard, out.Session, out.Sample = l[subjectRole], l[keyboardRole], l[sessionRole], l[sampleRole]
	out.Keystrokes = out.Keystrokes[:0]
	for _, s := range strokes {
		if s.key.name == "" {
			r.unnamed++
		}
		out.Keystrokes = append(out.Keystrokes, sdk.Keystroke{Key: s.key.name, Press: s.press, Release: s.release})
	}
	for i, role := range r.channels {
		values := out.Channels[roles[role].name][:0]
		for _, s := range strokes {
			values = append(values, s.channels[i])
		}
		out.Channels[roles[role].name] = values
	}
	r.written += len(strokes)
	return r.out.Write(*out)
}
