// Package scorefile exchanges scores with other tools: it reads the files of bob and PyEER into a
// run folder, and writes a run's scores as bob's CSV.
package scorefile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/protocols/trials"
)

// MaxTrials is the most trials in one file.
const MaxTrials = 500_000_000

// Trials is what a score file holds.
type Trials struct {
	// Scored has no claimed subjects unless the file says whose enrollment failed.
	trials.Scored
	// Subjects names the subject numbers. An empty name only keeps those after it in their folds.
	Subjects    []string
	Fingerprint string
	// Thresholds are those that an export brought along, or nil.
	Thresholds *[trials.Folds]float64
	// Repeats counts the trials whose probe has met the same claimed subject before.
	Repeats int
}

// The ids under which trials without subjects are stored and exported.
const (
	anonymousSubject  = "(anonymous)"
	anonymousImpostor = "(anonymous impostor)"
)

// ReadPair reads PyEER's two files, which name no subjects.
func ReadPair(genuinePath, impostorPath string) (*Trials, error) {
	var impostor []float64
	done := make(chan error)
	go func() {
		var err error
		impostor, err = readList(impostorPath)
		done <- err
	}()
	genuine, err := readList(genuinePath)
	if err := errors.Join(err, <-done); err != nil {
		return nil, err
	}
	if len(genuine)+len(impostor) == 0 {
		return nil, fmt.Errorf("%s and %s hold no scores", genuinePath, impostorPath)
	}
	return anonymous(genuine, impostor), nil
}

func anonymous(genuine, impostor []float64) *Trials {
	t := &Trials{Subjects: []string{anonymousSubject, anonymousImpostor}}
	t.Anonymous, t.Scores = true, append(genuine, impostor...)
	for typist, count := range []int{len(genuine), len(impostor)} {
		if count > 0 {
			t.Streams = append(t.Streams, trials.Stream{Typist: int32(typist), Probe: int32(typist * len(genuine)), Count: int32(count)})
		}
	}
	hash := newFingerprint("anonymous")
	hash.number(len(genuine))
	hash.number(len(impostor))
	t.Fingerprint = hash.sum()
	return t
}

func readList(path string) ([]float64, error) {
	bare := table.Layout{Headerless: true, Ragged: true, Missing: func(row table.Header) []string {
		if endsInScore(row) {
			return nil
		}
		return []string{"a score as its last field"}
	}}
	rows, err := table.Open(path, bare)
	column := -1
	if canTryAnotherLayout(path, err) {
		if headed, headedErr := table.Open(path, table.Layout{Missing: table.Require(scoreColumn)}); headedErr == nil {
			rows, column, err = headed, headed.Header().Index(scoreColumn), nil
		}
	}
	if errors.Is(err, table.ErrEmpty) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer rows.Close()
	var scores chunks[float64]
	firstLine, mayBeDecimals := rows.Line(), column < 0 && rows.Separator() == ','
	for rows.Next() {
		at := column
		if at < 0 {
			at = rows.Width() - 1
		}
		mayBeDecimals = mayBeDecimals && mayHaveDecimalComma(rows)
		if scores.add(readScore(rows, at)); scores.length > MaxTrials {
			return nil, tooManyTrials(rows)
		}
	}
	if mayBeDecimals && rows.Err() == nil {
		return nil, fmt.Errorf("%s:%d: the commas may mark decimals or separate fields: use decimal points, and spaces between fields", path, firstLine)
	}
	return scores.joined(), rows.Err()
}

// mayHaveDecimalComma reports whether a row that was split at commas could also end in a number such as 0,5.
func mayHaveDecimalComma(rows *table.Reader) bool {
	if rows.Width() != 2 {
		return rows.Width() == 1 && !bytes.Contains(rows.Raw(0), []byte{'.'})
	}
	whole, fraction := rows.Raw(0), rows.Raw(1)
	return len(whole) > 0 && whole[len(whole)-1]-'0' <= 9 && len(fraction) > 0 && fraction[0]-'0' <= 9 && !bytes.Contains(fraction, []byte{'.'})
}

// canTryAnotherLayout is false for a pipe, whose first rows are gone once they have been looked at.
func canTryAnotherLayout(path string, err error) bool {
	if _, noHeader := errors.AsType[*table.NoHeaderError](err); !noHeader {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && (info.Mode().IsRegular() || info.IsDir())
}

func tooManyTrials(rows *table.Reader) error {
	return rows.Errorf("there are more than the limit of %d trials", MaxTrials)
}

func endsInScore(row table.Header) bool {
	last := row[len(row)-1]
	_, err := strconv.ParseFloat(strings.Replace(last, ",", ".", 1), 64)
	return err == nil || last == "-" || last == "-nan" || table.IsMissing(last)
}

// readScore gives NaN for a failed trial.
func readScore(rows *table.Reader, column int) float64 {
	if cell := rows.Cell(column); string(cell) == "-" || string(cell) == "-nan" {
		return math.NaN()
	}
	if score := rows.Float(column); !math.IsInf(score, 0) {
		return score
	}
	return math.NaN()
}

// chunks is a list that grows without copying, which would double its memory.
type chunks[T any] struct {
	parts  [][]T
	length int
}

func (c *chunks[T]) add(value T) {
	const size = 1 << 15
	if c.length%size == 0 {
		c.parts = append(c.parts, make([]T, 0, size))
	}
	last := &c.parts[len(c.parts)-1]
	*last, c.length = append(*last, value), c.length+1
}

func (c *chunks[T]) joined() []T {
	all := make([]T, 0, c.length)
	for _, part := range c.parts {
		all = append(all, part...)
	}
	return all
}
