package events

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Many loggers write no final line end, so a last cell is refused only for what no whole one shows.

// lostDigits is true of a time that is a small part of one that it should follow. 0 and -1 stand for no time.
func lostDigits(time, earlier int64) bool { return 0 < time && time < earlier/2 }

func isStartOf(whole, cell string) bool {
	return len(cell) < len(whole) && strings.HasPrefix(whole, cell)
}

func (r *fileReader) refuseCutRelease(s stroke) {
	if r.rows.MayBeCut(r.of[releaseRole]) && lostDigits(s.release, s.press) {
		r.rows.FailCutShort("a release long before its press")
	}
}

// refuseCutTime leaves alone a recording whose rows are in another order than that of time.
func (r *fileReader) refuseCutTime(e event, rec *recording) {
	if r.rows.MayBeCut(r.start.column) && lostDigits(e.press, rec.last) && rec.jumpLine == r.rows.Line() &&
		slices.IsSortedFunc(rec.events, byTime) && !r.unitOnTrial {
		r.rows.FailCutShort("a time long before the one above")
	}
}

// refuseCutKey looks at an up event before its key is read. One character is a key by itself.
func (r *fileReader) refuseCutKey() {
	if !r.rows.MayBeCut(r.keys.column) || r.keys.known[string(r.rows.Raw(r.keys.column))] != nil {
		return
	}
	cell := string(r.rows.Cell(r.keys.column))
	for spelling := range r.keys.known {
		if utf8.RuneCountInString(cell) != 1 && isStartOf(strings.TrimSpace(spelling), cell) {
			r.rows.FailCutShort("only the start of a key's name")
		}
	}
}

// refuseCutDirection looks at an event that is neither down nor up.
func (r *fileReader) refuseCutDirection() {
	if !r.rows.MayBeCut(r.directions.column) {
		return
	}
	for word, meaning := range r.directions.known {
		if meaning != neither && isStartOf(word, string(r.rows.Cell(r.directions.column))) {
			r.rows.FailCutShort("only the start of the word for down or up")
		}
	}
}

// refuseCutLabel keeps the start of a label from making a new subject, session or sample.
func (r *fileReader) refuseCutLabel(column int, above, label string) {
	if column != len(r.header)-1 || r.finalLabels[label] {
		return
	}
	if r.finalLabels[label] = true; r.rows.Unterminated() && isStartOf(above, label) {
		r.rows.FailCutShort("only the start of the label above")
	}
}
