package scorefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/protocols/trials"
)

// The columns of bob's CSV.
const (
	claimedColumn  = "bio_ref_subject_id"
	typistColumn   = "probe_subject_id"
	keyColumn      = "probe_key"
	templateColumn = "probe_template_id"
	scoreColumn    = "score"
	attackColumn   = "probe_attack_type"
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
	attack, models, marks                            int
	// text is bob's layout without a header.
	text bool
}

// The names of the two columns of ids: today's, those of older versions of bob, and those of its text's fields.
var (
	claimedNames = []string{claimedColumn, "bio_ref_reference_id", "claimed_id", "claimed"}
	typistNames  = []string{typistColumn, "probe_reference_id", "real_id", "real"}
)

// requireOneOfEach makes a table.Layout.Missing that asks for a column under any name of each list.
func requireOneOfEach(lists ...[]string) func(table.Header) []string {
	return func(row table.Header) (missing []string) {
		for _, names := range lists {
			if row.Index(names...) < 0 {
				missing = append(missing, names[0])
			}
		}
		return missing
	}
}

func readBob(path string, rows *plainRows, at columns) (*Trials, error) {
	file := &bobFile{rows: rows, at: at, numbered: &numbered{}, marks: markReader{column: at.marks}, unenrolled: map[string]bool{}, thresholds: map[string]float64{}}
	if err := file.read(); err != nil {
		return nil, err
	}
	t, err := file.arrange()
	if err == nil {
		err = cmp.Or(file.checkSpellings(t), file.checkKinds(t))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t.noteAttacks(file.attacks)
	return t, nil
}

// checkSpellings refuses two ids that are likely one person's, whose genuine trials would count as an impostor's.
func (f *bobFile) checkSpellings(t *Trials) error {
	if f.at.enrolled >= 0 { // an export, whose ids the run has judged
		return nil
	}
	spellings := map[string]string{}
	for _, id := range t.Subjects {
		folded := datasets.FoldID(id)
		if other, seen := spellings[folded]; seen && other != id {
			return fmt.Errorf("the ids %q and %q differ only in case, spacing or a final . or .0: spell them alike if they are one person's, or rename one", other, id)
		}
		spellings[folded] = id
	}
	return nil
}

// checkKinds refuses a file that lacks one kind of trial, where that may come of how it was read.
func (f *bobFile) checkKinds(t *Trials) error {
	switch {
	case f.at.enrolled >= 0 || t.Anonymous: // an export
		return nil
	case !slices.ContainsFunc(t.Streams, trials.Stream.Genuine):
		return errors.New("no trial is genuine, since no row has the same claimed and real id: spell the ids alike, or give the columns label and score")
	case slices.ContainsFunc(t.Streams, func(s trials.Stream) bool { return !s.Genuine() }):
		return nil
	case f.attacks > 0:
		return errors.New("there is no impostor trial, only attacks, which are not scored: add the ordinary trials")
	case f.at.text && len(t.Subjects) > 1:
		return errors.New("there is no impostor trial, since every row has the same claimed and real id: check the order of the fields, or give the columns label and score")
	}
	return nil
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
		claimed: find(claimedNames...), typist: find(typistNames...), key: find(keyColumn, templateColumn, "probe"), score: find(scoreColumn),
		attack: find(attackNames...), enrolled: find(enrolledColumn), threshold: find(thresholdColumn),
		claimedNumber: find(claimedNumberColumn), typistNumber: find(typistNumberColumn), models: find(modelsColumn), marks: find(marksColumn),
	}
	if (at.claimedNumber < 0) != (at.typistNumber < 0) {
		err = rows.Errorf("the columns %s and %s only come together", claimedNumberColumn, typistNumberColumn)
	} else if at.models >= 0 && at.claimedNumber < 0 {
		err = rows.Errorf("the column %s needs %s and %s, which tell the models apart", modelsColumn, claimedNumberColumn, typistNumberColumn)
	}
	return at, err
}
