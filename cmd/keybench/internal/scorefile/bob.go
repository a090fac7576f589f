package scorefile

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/keybench/keybench/datasets/table"
)

// The columns of bob's CSV.
const (
	claimedColumn  = "bio_ref_subject_id"
	typistColumn   = "probe_subject_id"
	keyColumn      = "probe_key"
	templateColumn = "probe_template_id"
	scoreColumn    = "score"
)

// The columns in which an export keeps what bob's have no place for.
const (
	enrolledColumn      = "keybench_enrolled"
	thresholdColumn     = "keybench_threshold"
	modelsColumn        = "keybench_models"
	claimedNumberColumn = "keybench_ref_number"
	typistNumberColumn  = "keybench_probe_number"
)

// These bytes are in no UTF-8 text. A subject is spelled "id[ numberMark number]", and a probe "subject keyMark key".
const (
	numberMark = 0xfe
	keyMark    = 0xff
)

// columns are -1 where the file has no such column.
type columns struct {
	claimed, typist, key, score                      int
	enrolled, threshold, claimedNumber, typistNumber int
	models, marks                                    int
}

// Read reads bob's CSV, or its text of four or five columns.
func Read(path string) (*Trials, error) {
	rows, at, err := openBob(path)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	file := &bobFile{rows: rows, at: at, marks: markReader{column: at.marks}, unenrolled: map[string]bool{}, thresholds: map[string]float64{}}
	if err := file.read(); err != nil {
		return nil, err
	}
	t, err := file.arrange()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func openBob(path string) (*table.Reader, columns, error) {
	required := []string{claimedColumn, typistColumn, scoreColumn}
	rows, err := table.Open(path, table.Layout{Missing: table.Require(required...)})
	if err == nil {
		at, err := findColumns(rows)
		if err != nil {
			rows.Close()
		}
		return rows, at, err
	}
	noHeader, ok := errors.AsType[*table.NoHeaderError](err)
	if !ok {
		return nil, columns{}, err
	} else if !canTryAnotherLayout(path, err) {
		return nil, columns{}, fmt.Errorf("%w; only bob's CSV can be read from a pipe", err)
	}
	rows, textErr := table.Open(path, table.Layout{Headerless: true, Missing: func(row table.Header) []string {
		if (len(row) == 4 || len(row) == 5) && endsInScore(row) {
			return nil
		}
		return []string{`the fields "claimed real probe score" or "claimed model real probe score"`}
	}})
	if textErr == nil {
		last := rows.Width() - 1
		return rows, columns{0, last - 2, last - 1, last, -1, -1, -1, -1, -1, -1}, nil
	} else if len(noHeader.Missing) < len(required) {
		return nil, columns{}, err
	}
	return nil, columns{}, fmt.Errorf("%w, and is no header with %s, %s and %s; give lists of bare scores with --genuine and --impostor",
		textErr, claimedColumn, typistColumn, scoreColumn)
}

func findColumns(rows *table.Reader) (at columns, err error) {
	header := rows.Header()
	find := func(names ...string) int {
		i := header.Index(names...)
		if i >= 0 && header[i+1:].Index(header[i]) >= 0 {
			err = rows.Errorf("there are two columns named %q", header[i])
		}
		return i
	}
	at = columns{
		find(claimedColumn), find(typistColumn), find(keyColumn, templateColumn), find(scoreColumn),
		find(enrolledColumn), find(thresholdColumn), find(claimedNumberColumn), find(typistNumberColumn),
		find(modelsColumn), find(marksColumn),
	}
	if (at.claimedNumber < 0) != (at.typistNumber < 0) {
		err = rows.Errorf("the columns %s and %s only come together", claimedNumberColumn, typistNumberColumn)
	} else if at.models >= 0 && at.claimedNumber < 0 {
		err = rows.Errorf("the column %s needs %s and %s, which tell the models apart", modelsColumn, claimedNumberColumn, typistNumberColumn)
	}
	return at, err
}

// trial has the numbers that its subject and probe got as they first appeared.
type trial struct {
	claimed, probe int32
	score          float64
}

// bobFile is the rows in the file's order.
type bobFile struct {
	rows *table.Reader
	at   columns

	subjects, probes names
	// typists has the subject of each probe.
	typists chunks[int32]
	trials  chunks[trial]
	// unenrolled and thresholds go by the claimed subject's spelling.
	unenrolled map[string]bool
	thresholds map[string]float64
	marks      markReader
	// filled says that some row has anything in the score's cell.
	filled bool
}

// batch is rows on their way from the core that parses to the one that numbers the names.
type batch struct {
	text []byte
	rows []batchRow
}

type batchRow struct {
	claimedEnd, typistEnd, keyEnd int32
	score                         float64
}

func (f *bobFile) read() error {
	const inFlight, batchBytes = 8, 128 << 10
	full, empty, numbered := make(chan *batch, inFlight), make(chan *batch, inFlight), make(chan struct{})
	for range inFlight {
		empty <- &batch{}
	}
	go func() {
		defer close(numbered)
		for b := range full {
			f.number(b)
			b.text, b.rows = b.text[:0], b.rows[:0]
			empty <- b
		}
	}()
	b, count := <-empty, 0
	for ; count <= MaxTrials && f.rows.Next(); count++ {
		if f.parse(b); len(b.text) > batchBytes {
			full <- b
			b = <-empty
		}
	}
	full <- b
	close(full)
	<-numbered
	if count > MaxTrials {
		return tooManyTrials(f.rows)
	} else if count == 0 {
		return f.rows.Errorf("there are no trials under the header")
	} else if !f.filled {
		return f.rows.Errorf("the column of scores is empty down to here")
	}
	return f.rows.Err()
}

func (f *bobFile) parse(b *batch) {
	start, row := len(b.text), batchRow{score: readScore(f.rows, f.at.score)}
	f.filled = f.filled || len(f.rows.Cell(f.at.score)) > 0
	b.text = f.appendSubject(b.text, f.at.claimed, f.at.claimedNumber)
	row.claimedEnd = int32(len(b.text))
	f.parseClaim(b.text[start:], row.score)
	b.text = f.appendSubject(b.text, f.at.typist, f.at.typistNumber)
	row.typistEnd = int32(len(b.text))
	b.text = append(append(b.text, keyMark), f.rows.Cell(f.at.key)...)
	row.keyEnd = int32(len(b.text))
	b.rows = append(b.rows, row)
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
	f.marks.read(f.rows)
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
		threshold := readScore(f.rows, f.at.threshold)
		if before, known := f.thresholds[string(claimed)]; math.IsNaN(threshold) || known && before != threshold {
			f.rows.Fail(f.at.threshold, "must be one number for each claimed subject")
		} else if !known {
			f.thresholds[string(claimed)] = threshold
		}
	}
}

func (f *bobFile) number(b *batch) {
	f.probes.preload(len(b.rows), func(i int) []byte { return b.text[b.rows[i].claimedEnd:b.rows[i].keyEnd] })
	start := int32(0)
	for _, row := range b.rows {
		probe := f.probes.number(b.text[row.claimedEnd:row.keyEnd])
		if int(probe) == f.typists.length {
			f.typists.add(f.subjects.number(b.text[row.claimedEnd:row.typistEnd]))
		}
		f.trials.add(trial{f.subjects.number(b.text[start:row.claimedEnd]), probe, row.score})
		start = row.keyEnd
	}
}
