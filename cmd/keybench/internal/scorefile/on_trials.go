package scorefile

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"sort"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/protocols/trials"
)

// The columns of a list of trials. An export of a run's scores has the other names.
var (
	attemptNames   = []string{"attempt", "number", keyColumn, templateColumn, "probe"}
	onTrialColumns = [][]string{append([]string{"claimed"}, claimedNames...), attemptNames, {scoreColumn}}
)

// WriteTrials lists those that need a score, with an empty column for it.
func WriteTrials(w io.Writer, split *harness.Split) error {
	// A failed write comes again with Flush.
	out := bufio.NewWriterSize(w, 256<<10)
	_, _ = out.WriteString("claimed,keyboard,number,score\n")
	all := split.Attempts
	for _, scored := range split.Trials {
		for stream, scores := range scored.All() {
			keyboard := all.Recordings[all.List[stream.Probe].Recording].Keyboard
			start := slices.Concat(csvCell(table.Escape(all.Subjects[stream.Claimed])), []byte{','}, csvCell(table.Escape(keyboard)))
			for i, score := range scores {
				if !math.IsNaN(score) {
					_, _ = out.Write(append(appendField(append(out.AvailableBuffer(), start...), int64(stream.Probe)+int64(i)), ",\n"...))
				}
			}
		}
	}
	return out.Flush()
}

// wanted is one stream of trials, and which of them the file has had.
type wanted struct {
	trials.Stream
	scores []float64
	seen   []bool
}

// wantedTrials has each claimed subject's streams, by attempt.
type wantedTrials [][]wanted

func newWantedTrials(split *harness.Split) wantedTrials {
	w := make(wantedTrials, len(split.Attempts.Subjects))
	for _, scored := range split.Trials {
		seen := make([]bool, len(scored.Scores))
		for stream, scores := range scored.All() {
			w[stream.Claimed], seen = append(w[stream.Claimed], wanted{stream, scores, seen[:len(scores)]}), seen[len(scores):]
		}
	}
	for _, streams := range w {
		slices.SortFunc(streams, func(a, b wanted) int { return int(a.Probe - b.Probe) })
	}
	return w
}

// find returns nil if the attempt is not tried against the subject.
func (w wantedTrials) find(claimed int, attempt float64) (*wanted, int) {
	streams := w[claimed]
	i := sort.Search(len(streams), func(i int) bool { return float64(streams[i].Probe+streams[i].Count) > attempt })
	if i == len(streams) || float64(streams[i].Probe) > attempt || attempt != math.Floor(attempt) {
		return nil, 0
	}
	return &streams[i], int(attempt) - int(streams[i].Probe)
}

// missing refuses a file that lacks trials. They cannot just count as failed, since a failed impostor trial lowers the EER.
func (w wantedTrials) missing(subjects []string) error {
	count, first := 0, ""
	for claimed, streams := range w {
		for _, s := range streams {
			for i, seen := range s.seen {
				if seen || math.IsNaN(s.scores[i]) {
					continue
				} else if count++; count == 1 {
					first = fmt.Sprintf("attempt %d against subject %q", int(s.Probe)+i, subjects[claimed])
				}
			}
		}
	}
	if count > 0 {
		return fmt.Errorf("it lacks %d of the trials, such as %s: give each a row, with NA where there is no score", count, first)
	}
	return nil
}

const listAdvice = "keybench data export --trials lists the trials"

// ReadOnTrials fills in the scores of a file that has a row for each of the split's trials, and for no other.
func ReadOnTrials(path string, split *harness.Split) error {
	rows, err := table.Open(path, table.Layout{Missing: requireOneOfEach(onTrialColumns...)})
	if err != nil {
		return fmt.Errorf("%w (%s)", err, listAdvice)
	}
	defer rows.Close()
	at, err := findColumns(rows)
	if err != nil {
		return err
	}
	at.key = rows.Header().Index(attemptNames...)
	want, marks := newWantedTrials(split), markReader{column: at.marks}
	if err := want.read(bobRows(rows), at, split, &marks); err != nil {
		return err
	}
	if err := want.missing(split.Attempts.Subjects); err != nil {
		return fmt.Errorf("%s: %w (%s)", path, err, listAdvice)
	}
	split.Marks = marks.marks
	return nil
}

func (w wantedTrials) read(rows *plainRows, at columns, split *harness.Split, marks *markReader) error {
	subjects, claimed, typist, filled := datasets.NewSubjectIndex(split.Attempts.Subjects), "", "", false
	for rows.Next() {
		claimed = rows.Label(at.claimed, claimed)
		subject, known := subjects.Find(claimed)
		if !known {
			return rows.Errorf("%w", subjects.Unknown(claimed))
		}
		stream, i := w.find(subject, rows.Float(at.key))
		switch {
		case stream == nil:
			return rows.Errorf("attempt %q is not tried against subject %q (%s)", rows.Cell(at.key), claimed, listAdvice)
		case stream.seen[i]:
			return rows.Errorf("attempt %s against subject %q has a row already", rows.Cell(at.key), claimed)
		case at.typist >= 0:
			typist = rows.Label(at.typist, typist)
			if number, known := subjects.Find(typist); !known || number != int(stream.Typist) {
				return rows.Errorf("attempt %s is not by subject %q: the file is of other data, or of another cut", rows.Cell(at.key), typist)
			}
		}
		score := rows.score(at.score)
		if stream.seen[i], filled = true, filled || !math.IsNaN(score); !math.IsNaN(stream.scores[i]) {
			stream.scores[i] = score
		}
		marks.read(rows.Reader)
		split.TwoModels = split.TwoModels || string(rows.Cell(at.models)) == "2"
	}
	if rows.Err() == nil && !filled {
		return rows.Errorf("there is no score down to here")
	}
	return rows.Err()
}
