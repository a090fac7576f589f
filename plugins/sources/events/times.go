package events

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/sdk"
)

// errNoUnit is replaced by an error that helps to choose one.
var errNoUnit = errors.New("the times have no unit")

// clock reads one column of times.
type clock struct {
	column  int
	unit    table.Unit
	hasUnit bool
	// layout is that of the last date and time read.
	layout string
	dates  []string
}

func newClock(header table.Header, column int, f Format) (clock, error) {
	unit := f.Unit
	if unit == "" && column >= 0 {
		_, unit = splitUnit(header[column])
	}
	c := clock{column: column, dates: dateLayouts}
	switch f.Dates {
	case "dmy":
		c.dates = slices.Concat([]string{"2/1/2006 ", "2/1/06 ", "2-1-2006 "}, dateLayouts)
	case "mdy":
		c.dates = slices.Concat([]string{"1/2/2006 ", "1/2/06 ", "1-2-2006 "}, dateLayouts)
	}
	if c.unit, c.hasUnit = table.UnitNamed(unit); !c.hasUnit && unit != "" {
		return c, params.Unknown("unit", unit, table.UnitNames)
	}
	return c, nil
}

// read returns microseconds. A bad cell fails the reader, as table.Reader.Time does.
func (c *clock) read(rows *table.Reader) (int64, error) {
	if cell := rows.Cell(c.column); len(cell) > len("1/2/06 3:04:05") && bytes.IndexByte(cell, ':') > 0 {
		return c.readDate(rows, string(cell)), nil
	}
	if c.hasUnit {
		return rows.Time(c.column, c.unit), nil
	}
	if rows.Time(c.column, table.Nanoseconds); rows.Err() != nil {
		return 0, rows.Err()
	}
	return 0, errNoUnit
}

// Fractions of a second need no place in a layout. 01/02/2024 is left out, as it is either of two days.
var (
	dateLayouts = []string{"2006-01-02T", "2006-1-2 ", "2006/1/2 ", "2.1.2006 ", "2-Jan-2006 ", "2 Jan 2006 ", "Jan 2, 2006 "}
	timeLayouts = []string{"15:04:05", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04:05 Z07:00", "15:04:05 Z0700", "15:04:05 UTC", "3:04:05 PM"}
)

func (c *clock) readDate(rows *table.Reader, text string) int64 {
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

// explainNoUnit reads the start of the file under each unit, and shows the median hold that each gives.
func (r *fileReader) explainNoUnit(line int) error {
	var medians strings.Builder
	var firstErr error
	for _, unit := range table.UnitNames {
		var sample holdSample
		trial := fileReader{format: r.format, file: r.file, named: r.named, out: &sample, unitOnTrial: true}
		trial.format.Unit = unit
		if err := trial.read(); len(sample.holds) == 0 {
			firstErr = err
			continue
		}
		slices.Sort(sample.holds)
		median := float64(sample.holds[len(sample.holds)/2]) / 1000
		fmt.Fprintf(&medians, "\n  unit=%-2s  gives a median hold of %s ms", unit, strconv.FormatFloat(median, 'f', -1, 64))
	}
	if medians.Len() == 0 && firstErr != nil {
		return firstErr
	}
	return fmt.Errorf("%s:%d: %w. People hold a key for about 100 ms; add the right one, as in --source events,unit=ms%s",
		r.file.Path, line, errNoUnit, medians.String())
}

// holdSample is an output that keeps the first holds, and then stops the reading.
type holdSample struct {
	sdk.Output
	holds []int64
}

func (s *holdSample) Write(r sdk.Recording) error {
	for _, k := range r.Keystrokes {
		s.holds = append(s.holds, k.Release-k.Press)
	}
	if len(s.holds) > 10_000 {
		return errNoUnit
	}
	return nil
}

func (*holdSample) Note(string, int) {}
func (*holdSample) Drop(string, int) {}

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
