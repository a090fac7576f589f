// Package scorefile exchanges scores with other tools: it reads their files into a
// run folder, and writes a run's scores as bob's CSV.
package scorefile

import (
	"errors"
	"fmt"
	"math"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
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
	Thresholds trials.Thresholds
	// Repeats counts the trials whose probe has met the same claimed subject before.
	Repeats int
	// Marks are those that an export brought along, and TwoModels says that each of its folds had a model of its own.
	Marks     []scorecards.Mark
	TwoModels bool
	// Notes say what was left out, and what was read from the look of the file.
	Notes []string
}

// The ids under which trials without subjects are stored and exported.
const (
	anonymousSubject  = "(anonymous)"
	anonymousImpostor = "(anonymous impostor)"
)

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

// Read reads a file with both kinds of trial: bob's CSV or text, or labels and scores.
func Read(path string) (*Trials, error) { return rereadable(path, readFile) }

func readFile(path string) (*Trials, error) {
	rows, err := table.Open(path, table.Layout{Missing: requireOneOfEach(claimedNames, typistNames, []string{scoreColumn})})
	if err == nil {
		defer rows.Close()
		at, err := findColumns(rows)
		if err != nil {
			return nil, err
		}
		return readBob(path, bobRows(rows), at)
	}
	noHeader, ok := errors.AsType[*table.NoHeaderError](err)
	if !ok {
		return nil, err
	}
	t, plainErr := readPlain(path)
	if nearlyBob := len(noHeader.Missing) == 1; nearlyBob && plainErr != nil {
		return nil, fmt.Errorf("%w; without it: %w", err, plainErr)
	}
	return t, plainErr
}

func (t *Trials) noteAttacks(count int) {
	if count > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("rows of presentation attacks are left out of every figure: %d", count))
	}
}

func tooManyTrials(rows *table.Reader) error {
	return rows.Errorf("there are more than the limit of %d trials", MaxTrials)
}

// score gives NaN for a failed trial.
func (p *plainRows) score(column int) float64 {
	if cell := p.Cell(column); string(cell) == "-" || string(cell) == "-nan" {
		return math.NaN()
	}
	if score := p.Float(column); !math.IsInf(score, 0) {
		return score
	}
	return math.NaN()
}

// isMissing knows the ways to write that there is no value.
func isMissing(cell string) bool {
	return cell == "" || cell == "-" || table.Fold(cell) == "nan" || table.IsMissing(cell)
}
