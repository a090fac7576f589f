package scorefile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Export is the trials behind one result, ready to be written.
type Export struct {
	scored   *trials.Scored
	subjects []string
	// thresholds are nil unless they cannot be chosen again on these trials.
	thresholds trials.Thresholds
	marks      []scorecards.Mark
	twoModels  bool
}

// NewExport loads the trials behind a result of the folder's scorecard.
func NewExport(folder *runfolder.Folder, card *scorecards.Scorecard, result *scorecards.Result) (*Export, error) {
	outline := folder.Outline()
	method, i := outline.MethodNumber(result.Method), outline.ResultNumber(result.Case)
	errMisfit := errors.New("the scorecard does not fit the stored scores: check the run with keybench verify")
	if method < 0 || i < 0 {
		return nil, errMisfit
	}
	planned := outline.Results[i]
	e := &Export{subjects: outline.Subjects, thresholds: planned.Threshold, twoModels: outline.Entrants[method].Models(planned) > 1}
	// Scores from a file are self-reported whatever the file says.
	e.marks = slices.DeleteFunc(card.Marks(result.Method), func(m scorecards.Mark) bool { return m.Name == "self-reported" })
	if planned.Thresholds != "" && (planned.Thresholds != planned.Set || protocols.Named(planned.Protocol).SelectsTrials()) {
		thresholds, err := scorecards.ThresholdsOf(folder, method, planned, metrics.Curve.Threshold)
		if err != nil {
			return nil, err
		} else if !slices.ContainsFunc(thresholds, math.IsNaN) {
			e.thresholds = thresholds
		}
	}
	var err error
	e.scored, err = scorecards.TrialsOf(folder, method, planned)
	return e, err
}

// needsNumbers reports whether the ids alone would put a subject in another place or fold, as when
// someone who never used this keyboard has no row.
func (e *Export) needsNumbers() bool {
	if e.scored.Anonymous || e.twoModels {
		return e.twoModels
	}
	present := make([]bool, len(e.subjects))
	for _, stream := range e.scored.Streams {
		present[stream.Claimed], present[stream.Typist] = true, true
	}
	place, previous := int32(0), subject{number: -2}
	for number, name := range e.subjects {
		if !present[number] {
			continue
		}
		read := parseSubject(strings.TrimSpace(table.Escape(name)))
		if name == "" || read.name != name || strings.Contains(name, "\r") || compareSubjects(previous, read) >= 0 || trials.Fold(place) != trials.Fold(int32(number)) {
			return true
		}
		place, previous = place+1, read
	}
	return false
}

// Write gives bob's CSV, from which Read gets the same figures.
func (e *Export) Write(w io.Writer) error {
	header := []string{claimedColumn, typistColumn, keyColumn, templateColumn, scoreColumn}
	withEnrolled, withNumbers := len(e.scored.Claimed) > 0, e.needsNumbers()
	if withEnrolled {
		header = append(header, enrolledColumn)
	}
	if e.thresholds != nil {
		header = append(header, thresholdColumn)
	}
	if withNumbers {
		header = append(header, claimedNumberColumn, typistNumberColumn)
	}
	var everyRow []byte
	if e.twoModels {
		header, everyRow = append(header, modelsColumn), append(everyRow, ",2"...)
	}
	if len(e.marks) > 0 {
		header, everyRow = append(header, marksColumn), append(append(everyRow, ','), csvCell(table.Escape(spellMarks(e.marks)))...)
	}
	ids, enrolled := make([][]byte, len(e.subjects)), bytes.Repeat([]byte{'1'}, len(e.subjects))
	for i, name := range e.subjects {
		ids[i] = csvCell(table.Escape(name))
	}
	for _, subject := range e.scored.Unenrolled {
		enrolled[subject] = '0'
	}
	// A failed write comes again with every later one, and with Flush.
	out := bufio.NewWriterSize(w, 256<<10)
	_, _ = out.WriteString(strings.Join(header, ",") + "\n")
	var tail []byte
	for stream, scores := range e.scored.All() {
		if tail = tail[:0]; withEnrolled {
			tail = append(tail, ',', enrolled[stream.Claimed])
		}
		if e.thresholds != nil {
			tail = appendScore(append(tail, ','), e.thresholds.Of(stream.Claimed))
		}
		if withNumbers {
			tail = appendField(appendField(tail, int64(stream.Claimed)), int64(stream.Typist))
		}
		tail = append(tail, everyRow...)
		for i, score := range scores {
			probe := int64(stream.Probe) + int64(i)
			row := append(append(append(out.AvailableBuffer(), ids[stream.Claimed]...), ','), ids[stream.Typist]...)
			row = appendScore(append(appendField(appendField(row, probe), probe), ','), score)
			if _, err := out.Write(append(append(row, tail...), '\n')); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

func appendField(row []byte, number int64) []byte {
	return strconv.AppendInt(append(row, ','), number, 10)
}

func appendScore(row []byte, score float64) []byte {
	if math.IsNaN(score) {
		return append(row, "nan"...)
	}
	return strconv.AppendFloat(row, score, 'g', -1, 64)
}

func csvCell(text string) []byte {
	var cell bytes.Buffer
	_ = csv.NewWriter(&cell).WriteAll([][]string{{text}}) // a buffer takes everything
	return bytes.Clone(bytes.TrimSuffix(cell.Bytes(), []byte{'\n'}))
}
