package scorefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/scorecards"
)

// Every row of an export has its marks, as in "unranked: failed the audit / not confined", so that
// they outlast sorting, filtering and other programs.
const (
	marksColumn    = "keybench_marks"
	markSeparator  = " / "
	unrankedPrefix = "unranked: "
	maxMarks       = 32
)

func spellMarks(marks []scorecards.Mark) string {
	names := scorecards.MarkNames(marks)
	for i, mark := range marks {
		if mark.Unranked {
			names[i] = unrankedPrefix + mark.Name
		}
	}
	return strings.Join(names, markSeparator)
}

// markReader gathers the marks of all rows.
type markReader struct {
	column   int
	previous string
	marks    []scorecards.Mark
}

func (m *markReader) read(rows *table.Reader) {
	if m.column < 0 || string(rows.Cell(m.column)) == m.previous {
		return
	}
	m.previous = rows.Label(m.column, m.previous)
	for spelled := range strings.SplitSeq(table.Unescape(m.previous), markSeparator) {
		name, unranked := strings.CutPrefix(strings.TrimSpace(spelled), unrankedPrefix)
		if i := slices.IndexFunc(m.marks, func(mark scorecards.Mark) bool { return mark.Name == name }); i >= 0 {
			m.marks[i].Unranked = m.marks[i].Unranked || unranked
		} else if !isMissing(name) {
			m.marks = append(m.marks, scorecards.Mark{Name: name, Unranked: unranked})
		}
	}
	if len(m.marks) > maxMarks {
		rows.Fail(m.column, fmt.Sprintf("holds more than the limit of %d marks", maxMarks))
	}
}
