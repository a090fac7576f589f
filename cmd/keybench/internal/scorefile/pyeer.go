package scorefile

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/keybench/keybench/datasets/table"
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
