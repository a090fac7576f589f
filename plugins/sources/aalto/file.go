package aalto

import (
	"strconv"
	"sync"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

// longestHold, a day in microseconds, is far under what an id in the place of a time gives.
const longestHold = 24 * 3600 * 1e6

type counts struct{ kept, dropped, realigned int }

type columns struct{ subject, section, press, release, code, width int }

var pieces = sync.Pool{New: func() any { return new([1024]sdk.Keystroke) }}

func readFile(file table.File, out sdk.Output) (count counts, _ error) {
	rows, err := file.Open(layout())
	if err != nil {
		return count, err
	}
	defer rows.Close()
	h := rows.Header()
	c := columns{h.Index("PARTICIPANT_ID"), h.Index("TEST_SECTION_ID"), h.Index("PRESS_TIME"), h.Index("RELEASE_TIME"), h.Index("KEYCODE"), len(h)}
	buffer := pieces.Get().(*[1024]sdk.Keystroke)
	defer pieces.Put(buffer)
	piece := sdk.Recording{Keystrokes: buffer[:0]}
	for rows.Next() {
		k, ok := c.keystroke(rows, &count)
		if !ok {
			if rows.Unterminated() && isID(rows.Cell(0)) && len(rows.Cell(c.width-1)) == 0 {
				return count, rows.Errorf("the file is cut short: its last row is not whole")
			}
			count.dropped++
			continue
		}
		subject, sample := rows.Label(c.subject, piece.Subject), rows.Label(c.section, piece.Sample)
		if subject != piece.Subject || sample != piece.Sample || len(piece.Keystrokes) == len(buffer) {
			if err := write(piece, out); err != nil {
				return count, err
			}
			piece = sdk.Recording{Subject: subject, Sample: sample, Keystrokes: buffer[:0]}
		}
		piece.Keystrokes = append(piece.Keystrokes, k)
		count.kept++
	}
	if err := rows.Err(); err != nil {
		return count, err
	}
	if count.kept == 0 {
		out.Note("files with no keystrokes", 1)
	}
	out.Drop("rows with shifted or missing columns", count.dropped)
	out.Note("rows with shifted columns that could be read", count.realigned)
	return count, write(piece, out)
}

func write(piece sdk.Recording, out sdk.Output) error {
	if piece.Subject == "" {
		return nil
	}
	return out.Write(piece)
}

// keystroke reads a row. The files have no quoting, so a typed tab adds a cell, in the text before
// the times or in the letter after them; the ids stay first and the key code last.
func (c columns) keystroke(rows *table.Reader, count *counts) (sdk.Keystroke, bool) {
	if !isID(rows.Cell(c.subject)) || !isID(rows.Cell(c.section)) {
		return sdk.Keystroke{}, false
	}
	extra := rows.Width() - c.width
	if k, ok := c.shifted(rows, 0, 0); ok && extra == 0 || extra < 0 {
		return k, ok
	}
	for shift := extra; shift >= 0 && extra > 0; shift-- {
		if k, ok := c.shifted(rows, shift, extra); ok {
			count.realigned++
			return k, true
		}
	}
	return sdk.Keystroke{}, false
}

func (c columns) shifted(rows *table.Reader, timeShift, codeShift int) (sdk.Keystroke, bool) {
	press, pressOK := table.ParseTime(rows.Cell(c.press+timeShift), table.Milliseconds)
	release, releaseOK := table.ParseTime(rows.Cell(c.release+timeShift), table.Milliseconds)
	code, err := strconv.Atoi(string(rows.Cell(c.code + codeShift)))
	if !pressOK || !releaseOK || err != nil || max(release-press, press-release) > longestHold {
		return sdk.Keystroke{}, false
	}
	return sdk.Keystroke{Key: keys.FromCode(code), Press: press, Release: release}, true
}

func isID(cell []byte) bool {
	for _, c := range cell {
		if c < '0' || c > '9' {
			return false
		}
	}
	return len(cell) > 0
}
