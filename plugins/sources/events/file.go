package events

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/internal/names"
)

// fileReader reads one file.
type fileReader struct {
	format Format
	file   table.File
	// named holds the labels that the file's path gives.
	named map[string]string
	out   sdk.Output
	// keepSpans says that there are other files to compare this one with.
	keepSpans bool
	// tryingUnit says that the unit may be wrong, so that no length of time can be judged.
	tryingUnit bool

	rows   *table.Reader
	header table.Header
	columns
	// start is the time of the press or event; end that of the release, or the hold.
	start, end  clock
	keys, codes keyColumn
	directions  directions
	// channels are the roles of those that the file has, and channelBuffer is room for their values.
	channels      []int
	channelBuffer []float64

	// cells are the label columns as last read, and rowLabels what they make.
	cells     [labelCount][]string
	rowLabels labels
	// blank says whether a label was empty in the first row of its scope.
	blank map[blankScope]bool

	recordings  map[labels]*recording
	current     *recording
	waiting     []*recording
	waitingRows int
	piece       sdk.Recording

	count                                   tally
	written, unnamed, filtered, otherEvents int
}

func (r *fileReader) read() (err error) {
	if r.rows, err = r.file.Open(r.format.layout(r.named)); err != nil {
		return r.explainNoHeader(err)
	}
	defer r.rows.Close()
	if err := r.prepare(); err != nil {
		return err
	}
	if err := r.readRows(); errors.Is(err, errNoUnit) && !r.tryingUnit {
		return r.explainNoUnit(r.rows.Line())
	} else if err != nil {
		return err
	}
	return r.report()
}

func (r *fileReader) prepare() error {
	if r.header = r.format.Header; len(r.header) == 0 {
		r.header = r.rows.Header()
	}
	if r.columns = r.format.findColumns(r.header, r.named); r.ambiguous != "" {
		return r.rows.Errorf("%s", r.ambiguous)
	}
	if err := r.openClocks(); err != nil {
		return err
	}
	r.openKeys()
	r.rows.Verbatim(r.of[keyRole])
	r.directions = newDirections(r.header, r.of[eventRole], r.format)
	r.recordings, r.blank, r.piece.Channels = map[labels]*recording{}, map[blankScope]bool{}, map[string][]float64{}
	for role := range r.rowLabels {
		r.rowLabels[role], r.cells[role] = r.named[roles[role].name], make([]string, len(r.labels[role]))
	}
	for role := firstChannelRole; role < len(roles); role++ {
		if r.of[role] >= 0 {
			r.channels = append(r.channels, role)
		}
	}
	return nil
}

// isExport knows the header that datasets.Export writes.
func (r *fileReader) isExport() bool {
	return strings.HasPrefix(strings.Join(r.header, ","), strings.Join(datasets.ExportColumns, ","))
}

func (r *fileReader) readRows() error {
	readRow, limit := r.readKeystroke, waitingKeystrokes
	if r.of[eventRole] >= 0 {
		readRow, limit = r.readEvent, waitingEvents
	}
	for first := true; r.rows.Next(); first = false {
		if first {
			if r.isExport() && bytes.EqualFold(r.rows.Cell(r.header.Index(datasets.SyntheticColumn)), []byte("true")) {
				r.out.MarkSynthetic()
			}
			if err := r.detectCodes(); err != nil {
				return err
			}
		}
		if r.only >= 0 && string(r.rows.Cell(r.only)) != r.format.OnlyValue && table.TrimZeroDecimals(string(r.rows.Cell(r.only))) != r.format.OnlyValue {
			r.filtered++
			continue
		}
		if r.isSummary() {
			r.out.Drop(table.SummaryRows, 1)
			continue
		}
		if err := readRow(); err != nil {
			return err
		}
		if r.waitingRows++; r.waitingRows >= limit && r.rows.Err() == nil {
			if err := r.flush(false); err != nil {
				return err
			}
		}
	}
	if err := r.rows.Err(); err != nil {
		return err
	}
	return r.flush(true)
}

// isSummary tells a row of totals from the typing of someone called Sum, who has a key.
func (r *fileReader) isSummary() bool {
	column := r.keys.column
	if column < 0 {
		column = r.codes.column
	}
	return (column == 0 || len(r.rows.Raw(column)) == 0) && table.IsSummary(string(r.rows.Cell(0)))
}

func (r *fileReader) readKeystroke() (err error) {
	var s stroke
	if s.press, err = r.start.read(r.rows); err != nil {
		return err
	}
	if cell := r.rows.Cell(r.end.column); len(cell) == 0 || cell[0] > '9' && (bytes.EqualFold(cell, []byte("nan")) || table.IsMissing(string(cell))) {
		r.count.unreleased++
		return nil
	}
	if s.release, err = r.end.read(r.rows); err != nil {
		return err
	}
	if r.of[holdRole] >= 0 {
		s.release += s.press
	}
	s.key, _ = r.readKey()
	s.channels = r.readChannels()
	rec := r.recordingOf(r.readLabels(), s.press)
	rec.strokes = append(rec.strokes, s)
	return nil
}

func (r *fileReader) readEvent() (err error) {
	e := event{direction: r.directions.read(r.rows)}
	if e.direction == neither {
		r.otherEvents++
		return nil
	}
	if e.press, err = r.start.read(r.rows); err != nil {
		return err
	}
	if e.key, e.physical = r.readKey(); e.direction == down {
		e.repeat = bytes.EqualFold(r.rows.Cell(r.repeat), []byte("true"))
		e.channels = r.readChannels()
	}
	rec := r.recordingOf(r.readLabels(), e.press)
	if e.press < rec.pairedUntil {
		return r.rows.Errorf("this event is over %d rows from its place in time: sort the rows by time", waitingEvents)
	}
	rec.events = append(rec.events, e)
	return nil
}

func (r *fileReader) readLabels() labels {
	for role, columns := range r.labels {
		changed := false
		for i, column := range columns {
			changed = changed || string(r.rows.Cell(column)) != r.cells[role][i]
		}
		if changed {
			r.rowLabels[role] = r.joinLabel(columns, r.cells[role])
		}
	}
	if r.rowLabels[subjectRole] == "" {
		r.rows.Fail(r.labels[subjectRole][0], "is empty")
	}
	return r.rowLabels
}

func (r *fileReader) joinLabel(columns []int, cells []string) string {
	parts := make([]string, 0, 2)
	for i, column := range columns {
		label := r.rows.Label(column, cells[i])
		cells[i], parts = label, append(parts, table.Unescape(label))
	}
	return strings.Join(parts, names.Separator)
}

func (r *fileReader) readChannels() []float64 {
	n := len(r.channels)
	if len(r.channelBuffer) < n {
		r.channelBuffer = make([]float64, 1024*n)
	}
	values := r.channelBuffer[:n:n]
	r.channelBuffer = r.channelBuffer[n:]
	for i, role := range r.channels {
		values[i] = r.rows.Float(r.of[role])
	}
	return values
}

// report counts what was not read as it stood, and refuses a file that gave little else.
func (r *fileReader) report() error {
	unpaired := r.count.orphanUps + r.count.lostUps
	switch {
	case r.written == 0 && r.otherEvents > 0:
		return fmt.Errorf("%s: no down and up events were found: add down=VALUE and up=VALUE, or event=COLUMN", r.file.Path)
	case r.count.unreleased > r.written && !r.tryingUnit:
		return fmt.Errorf("%s: most rows have nothing in the column %q", r.file.Path, r.header[r.end.column])
	case unpaired > max(r.written, 10) && !r.tryingUnit:
		return fmt.Errorf("%s: %d events have no partner, against %d whole keystrokes: check the unit, the columns, and which event is the press", r.file.Path, unpaired, r.written)
	case r.written+r.filtered+unpaired+r.count.repeats == 0 && !r.keepSpans:
		return fmt.Errorf("%s: there are no rows below the header", r.file.Path)
	case r.written == 0 && r.filtered > 0 && !r.keepSpans:
		return fmt.Errorf("%s: no keystroke has that value in the column %q", r.file.Path, r.format.OnlyColumn)
	case r.written == 0:
		r.out.Note("files with no keystrokes", 1)
	}
	r.out.Drop("auto-repeat events", r.count.repeats)
	r.out.Drop("repeated events", r.count.loggedTwice)
	r.out.Drop("up events with no down", r.count.orphanUps)
	r.out.Drop("down events with no up", r.count.lostUps)
	r.out.Drop("keystrokes with no release", r.count.unreleased)
	r.out.Drop("events that are neither down nor up", r.otherEvents)
	r.out.Note("rows with another "+r.format.OnlyColumn, r.filtered)
	r.out.Note("keys released under another name, as after Shift", r.count.renamed)
	r.out.Note("keystrokes with no key name", r.unnamed)
	return nil
}
