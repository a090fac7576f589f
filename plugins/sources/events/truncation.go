package events

import (
	"slices"
	"strings"
)

// A last row with no line end is usual enough, so it is refused only if its last cell looks cut as well.

// shortestHold is in microseconds. A shorter one has more likely lost digits.
const shortestHold = 10_000

func (r *fileReader) isLast(column int) bool { return column == r.rows.Width()-1 }

func (r *fileReader) refuseCutStroke(s stroke) {
	switch hold := s.release - s.press; {
	case hold < 0:
		r.rows.FailCutShort("a release before its press")
	case hold < shortestHold && r.isLast(r.end.column) && !r.unitOnTrial:
		r.rows.FailCutShort("a hold under 10 ms")
	}
}

func (r *fileReader) refuseCutEvent(e event, rec *recording) {
	if r.isLast(r.start.column) && rec.jumpLine == r.rows.Line() && e.press == rec.first && !r.unitOnTrial {
		r.rows.FailCutShort("a time before all the others")
	}
}

// refuseCutText runs before the row is read, while the labels and keys are those of the rows above.
func (r *fileReader) refuseCutText() {
	last := r.rows.Width() - 1
	cell := string(r.rows.Cell(last))
	isStartOf := func(whole string) bool { return len(cell) < len(whole) && strings.HasPrefix(whole, cell) }
	for role, columns := range r.labels {
		if i := slices.Index(columns, last); i >= 0 && isStartOf(r.cells[role][i]) && !r.hasLabel(role, cell) {
			r.rows.FailCutShort("only the start of the label above")
		}
	}
	// One character is a key by itself.
	if raw := string(r.rows.Raw(last)); last == r.keys.column && len(raw) != 1 && r.keys.known[raw] == nil {
		for spelling := range r.keys.known {
			if isStartOf(strings.TrimSpace(spelling)) {
				r.rows.FailCutShort("only the start of a key's name")
			}
		}
	}
}

func (r *fileReader) hasLabel(role int, label string) bool {
	for known := range r.recordings {
		if known[role] == label {
			return true
		}
	}
	return false
}
