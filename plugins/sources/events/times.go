package events

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/sdk"
)

// errNoUnit is replaced by an error that helps to choose one.
var errNoUnit = errors.New("the times have no unit")

// days is the unit of a spreadsheet's date cells.
const days = "days"

// clock reads one column of times.
type clock struct {
	column          int
	unit            table.Unit
	hasUnit, inDays bool
	// layout is that of the last date and time read.
	layout string
	dates  []string
	// dateColumn completes a time of day, or is -1.
	dateColumn int
}

// openClocks lets the user's unit overrule the columns' names, unless just one of two names has a unit:
// then it is meant for the other, as with timestamp and hold_ms.
func (r *fileReader) openClocks() (err error) {
	start, end := max(r.of[pressRole], r.of[timeRole]), r.of[releaseRole]
	if r.of[holdRole] >= 0 {
		end = r.of[holdRole]
	}
	_, startUnit := splitUnit(r.header[start])
	endUnit := startUnit
	if end >= 0 {
		_, endUnit = splitUnit(r.header[end])
	}
	if r.format.Unit != "" && startUnit != "" && endUnit != "" {
		startUnit, endUnit = "", ""
	}
	if r.start, err = r.newClock(start, cmp.Or(startUnit, r.format.Unit)); err != nil {
		return err
	}
	r.end, err = r.newClock(end, cmp.Or(endUnit, r.format.Unit))
	return err
}

func (r *fileReader) newClock(column int, unit string) (clock, error) {
	c := clock{column: column, inDays: unit == days, dates: dateLayouts, dateColumn: r.header.Index("date")}
	switch r.format.Dates {
	case "dmy":
		c.dates = slices.Concat([]string{"2/1/2006 ", "2/1/06 ", "2-1-2006 "}, dateLayouts)
	case "mdy":
		c.dates = slices.Concat([]string{"1/2/2006 ", "1/2/06 ", "1-2-2006 "}, dateLayouts)
	}
	if c.unit, c.hasUnit = table.UnitNamed(unit); !c.hasUnit && !c.inDays && unit != "" {
		return c, suggest.Unknown("unit", unit, append([]string{days}, table.UnitNames...))
	}
	return c, nil
}

// read returns microseconds. A bad cell fails the reader, as table.Reader.Time does.
func (c *clock) read(rows *table.Reader) (int64, error) {
	if cell := rows.Cell(c.column); bytes.IndexByte(cell, ':') > 0 {
		return c.readDate(rows, string(cell)), nil
	}
	if c.hasUnit {
		return rows.Time(c.column, c.unit), nil
	}
	if c.inDays {
		return c.readDays(rows), nil
	}
	if rows.Time(c.column, table.Nanoseconds); rows.Err() != nil {
		return 0, rows.Err()
	}
	return 0, errNoUnit
}

// readDays rounds to the millisecond, which is all that a spreadsheet keeps.
func (c *clock) readDays(rows *table.Reader) int64 {
	const lastDay, dayInMilliseconds = 2_958_465, 86_400_000 // 9999-12-31
	day := rows.Float(c.column)
	if math.IsNaN(day) || math.Abs(day) > lastDay {
		rows.Fail(c.column, "is not a spreadsheet's date")
		return 0
	}
	return int64(math.Round(day*dayInMilliseconds)) * 1000
}

// Fractions of a second need no place in a layout. 01/02/2024 is left out, as it is either of two days.
var (
	dateLayouts = []string{"2006-01-02T", "2006-1-2 ", "2006/1/2 ", "2.1.2006 ", "2-Jan-2006 ", "2 Jan 2006 ", "Jan 2, 2006 "}
	timeLayouts = []string{"15:04:05", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04:05 Z07:00", "15:04:05 Z0700", "15:04:05 UTC", "3:04:05 PM"}
)

func (c *clock) readDate(rows *table.Reader, text string) int64 {
	if strings.IndexByte(text, ':') <= len("12") {
		date := rows.Cell(c.dateColumn)
		if len(date) == 0 {
			rows.Fail(c.column, "is a time with no date: add a column date, or write it as 2024-01-31 12:00:00.123 or as a number")
			return 0
		}
		text = string(date) + " " + text
	}
	moment, err := time.Parse(c.layout, text)
	for i := 0; err != nil && i < len(c.dates)*len(timeLayouts); i++ {
		c.layout = c.dates[i/len(timeLayouts)] + timeLayouts[i%len(timeLayouts)]
		moment, err = time.Parse(c.layout, text)
	}
	if err != nil {
		rows.Fail(c.column, "is not a date and time that can be read one way only: add dates=dmy or dates=mdy, or write it as 2024-01-31 12:00:00.123")
	}
	return moment.Round(time.Microsecond).UnixMicro()
}

// explainNoUnit reads the start of the file under each unit, and shows the medians that each gives.
func (r *fileReader) explainNoUnit(line int) error {
	var medians strings.Builder
	var firstErr error
	units := table.UnitNames
	if strings.HasPrefix(r.file.Extension(), ".xls") {
		units = append([]string{days}, units...)
	}
	for _, unit := range units {
		var sample timingSample
		trial := fileReader{format: r.format, file: r.file, named: r.named, out: &sample, tryingUnit: true}
		trial.format.Unit = unit
		if err := trial.read(); len(sample.holds) == 0 {
			firstErr = err
			continue
		}
		fmt.Fprintf(&medians, "\n  unit=%-2s  gives a median hold of %s ms", unit, medianMilliseconds(sample.holds))
		if len(sample.gaps) > 0 {
			fmt.Fprintf(&medians, ", and %s ms from press to press", medianMilliseconds(sample.gaps))
		}
	}
	if medians.Len() == 0 && firstErr != nil {
		return firstErr
	}
	return fmt.Errorf("%s:%d: %w. People hold a key for about 100 ms; add the right one, as in --source events,unit=ms%s",
		r.file.Path, line, errNoUnit, medians.String())
}

func medianMilliseconds(micros []int64) string {
	slices.Sort(micros)
	return strconv.FormatFloat(float64(micros[len(micros)/2])/1000, 'f', -1, 64)
}

// timingSample is an output that keeps the first holds and gaps between presses, and then stops the reading.
type timingSample struct {
	sdk.Output
	holds, gaps []int64
}

func (s *timingSample) Write(r sdk.Recording) error {
	slices.SortFunc(r.Keystrokes, func(a, b sdk.Keystroke) int { return cmp.Compare(a.Press, b.Press) })
	for i, k := range r.Keystrokes {
		if s.holds = append(s.holds, k.Release-k.Press); i > 0 {
			s.gaps = append(s.gaps, k.Press-r.Keystrokes[i-1].Press)
		}
	}
	if len(s.holds) > 10_000 {
		return errNoUnit
	}
	return nil
}

func (*timingSample) Note(string, int) {}
func (*timingSample) Drop(string, int) {}
func (*timingSample) MarkSynthetic()   {}

var unitSpellings = []struct{ unit, spellings string }{
	{"ms", "milliseconds millisecond millis msec ms"},
	{"us", "microseconds microsecond micros usec us µs μs"},
	{"ns", "nanoseconds nanosecond nanos nsec ns"},
	{"s", "seconds second secs sec s"},
}

// splitUnit parts a column name into its folded stem and the unit that it ends with, if any.
func splitUnit(name string) (stem, unit string) {
	folded := table.Fold(name)
	for _, u := range unitSpellings {
		for spelling := range strings.FieldsSeq(u.spellings) {
			stem, ok := strings.CutSuffix(folded, spelling)
			if ok && (standsApart(name, spelling) || len(spelling) > 2 || spelling == "ms") {
				return strings.TrimSuffix(stem, "in"), u.unit // "time in ms"
			}
		}
	}
	return folded, ""
}

func isNotLetter(c rune) bool { return !unicode.IsLetter(c) }

// standsApart tells the unit in "time_s" and "timeNs" from the plural in "times" and "durations".
func standsApart(name, word string) bool {
	letters := []rune(strings.TrimRightFunc(name, isNotLetter))
	at := len(letters) - len([]rune(word))
	return at > 0 && strings.EqualFold(string(letters[at:]), word) &&
		(isNotLetter(letters[at-1]) || unicode.IsLower(letters[at-1]) && unicode.IsUpper(letters[at]))
}
