package scorefile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/scorecards"
)

// nameScores is the remedy for every list whose layout is in doubt.
const nameScores = "give each trial a row, under a header that names one column score"

// list is a file with one kind of trial.
type list struct {
	*survey
	scores []float64
	marks  []scorecards.Mark
}

// ReadPair reads a file of genuine trials and one of impostor trials, as PyEER has them. They name no subjects.
func ReadPair(genuinePath, impostorPath string) (*Trials, error) {
	var impostor *list
	done := make(chan error)
	go func() {
		var err error
		impostor, err = rereadable(impostorPath, func(path string) (*list, error) { return readList(path, genuineWord) })
		done <- err
	}()
	genuine, err := rereadable(genuinePath, func(path string) (*list, error) { return readList(path, impostorWord) })
	if err := errors.Join(err, <-done); err != nil {
		return nil, err
	}
	genuine.path, impostor.path = genuinePath, impostorPath
	if err := dropZeroHeaders(genuine, impostor); err != nil {
		return nil, err
	}
	switch {
	case len(genuine.scores)+len(impostor.scores) == 0:
		return nil, fmt.Errorf("%s and %s hold no scores", genuinePath, impostorPath)
	case impostor.header.Index(scoreNames...) < 0 && mayBeHistogram(impostor.scores, genuine.scores):
		return nil, impostor.errorf("these look like a histogram's counts, a line for each score: %s", nameScores)
	}
	t := anonymous(genuine.scores, impostor.scores)
	t.Marks = slices.Concat(genuine.marks, impostor.marks)
	for _, note := range genuine.notes {
		t.Notes = append(t.Notes, "in the genuine file, "+note)
	}
	for _, note := range impostor.notes {
		t.Notes = append(t.Notes, "in the impostor file, "+note)
	}
	return t, nil
}

// dropZeroHeaders judges a 0 alone on the first line, which is how pandas heads a series without a name.
func dropZeroHeaders(lists ...*list) error {
	startsWithZero := func(l *list) bool { return l.numbered && !l.skipFirst }
	both := startsWithZero(lists[0]) && startsWithZero(lists[1])
	for _, l := range lists {
		switch {
		case both && l.likeHeader:
			l.scores = l.scores[1:]
			l.notef("the 0 on line %d is taken for a header, as pandas writes one", l.firstLine)
		case both || startsWithZero(l) && l.likeHeader && l.rows > 10:
			return l.errorf("this 0 may be a score, or a header as pandas writes one: put the word score above it, or in its place")
		}
	}
	return nil
}

// mayBeHistogram knows PyEER's other layout, where line i of the impostor file counts the trials with the score i.
// Counts are whole, as are the genuine scores, and unlike scores each is near the one before.
func mayBeHistogram(counts, genuine []float64) bool {
	notCount := func(x float64) bool { return x < 0 || x != math.Trunc(x) }
	if len(counts) < 8 || len(genuine) == 0 || slices.ContainsFunc(counts, notCount) || slices.ContainsFunc(genuine, notCount) {
		return false
	}
	highest := slices.Max(genuine)
	descending := func(a, b float64) int { return int(b - a) }
	if slices.IsSorted(counts) || slices.IsSortedFunc(counts, descending) && (slices.Max(counts) <= highest || slices.Min(counts) > slices.Min(genuine)) {
		return false
	}
	oneLineAScore := float64(len(counts)) <= 4*(highest+1) || len(counts) == len(genuine)
	return oneLineAScore && stat.Correlation(counts[1:], counts[:len(counts)-1], nil) > 0.6
}

// readList refuses a file that labels its trials as the other kind.
func readList(path string, other label) (*list, error) {
	s, err := surveyFile(path)
	if errors.Is(err, table.ErrEmpty) {
		return &list{survey: &survey{}}, nil
	} else if err != nil {
		return nil, err
	} else if s.rows == 0 {
		return &list{survey: s}, nil
	}
	if wrong := s.where(func(c *column) bool {
		return c.worded() && c.labels[other]+c.labels[attackWord] > 0 && (c.bothKinds() || len(s.columns) < 3)
	}); len(wrong) > 0 {
		return nil, s.errorf("%s labels trials as another kind: give a file with labels alone, without --genuine and --impostor", wrong[0])
	}
	scores, err := s.listedScores()
	if err != nil {
		return nil, err
	}
	rows, err := s.open()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var read chunks[float64]
	marks := markReader{column: s.marks}
	for rows.Next() {
		if rows.Width() > 1 && isSummary(string(rows.Cell(0))) {
			return nil, rows.Errorf("this row is a total or another figure, not a trial: delete it")
		} else if s.ragged {
			scores[0].number = rows.Width() - 1
		}
		for _, score := range scores {
			read.add(rows.score(score.number))
		}
		if marks.read(rows.Reader); read.length > MaxTrials {
			return nil, tooManyTrials(rows.Reader)
		}
	}
	l := &list{s, slices.Concat(read.parts...), marks.marks}
	if rows.Err() == nil && s.header == nil && startsWithCount(l.scores) {
		return nil, s.errorf("this may be a score, or the number of scores that follow: put the word score above it, or in its place")
	}
	return l, rows.Err()
}

// isSummary also knows the figures that a script prints beside its scores.
func isSummary(name string) bool {
	return table.IsSummary(name) || len(name) <= len("threshold:") && slices.ContainsFunc([]string{"std", "eer", "auc", "threshold"}, func(word string) bool {
		return strings.EqualFold(strings.TrimSuffix(name, ":"), word)
	})
}

func startsWithCount(scores []float64) bool {
	return len(scores) > 10 && scores[0] == float64(len(scores)-1) && !slices.ContainsFunc(scores[1:], func(x float64) bool { return x == math.Trunc(x) && x > 1 })
}

// listedScores finds the column of scores in a list, or the columns if it is one row of them.
func (s *survey) listedScores() ([]*column, error) {
	if s.decimalCommas && s.header == nil && !s.skipFirst {
		return nil, s.errorf("the commas may mark decimals or separate fields: use decimal points, or %s", nameScores)
	}
	// Names with spaces in them make rows of any width, which end in the score.
	if s.ragged = s.header == nil && s.narrowest > 1 && s.narrowest < s.width && !s.numberBeforeLast; s.ragged {
		return []*column{{}}, nil
	} else if err := s.checkWidths(); err != nil {
		return nil, err
	}
	score, err := s.namedScore()
	if err != nil {
		return nil, err
	}
	numeric, fractional := s.where((*column).numeric), s.where((*column).fractional)
	if score == nil && s.rows == 1 && s.header == nil && len(fractional) > 1 && len(numeric) == len(s.columns) {
		s.notef("the one row is read as %d scores", len(numeric))
		return numeric, nil
	} else if score == nil {
		if score, err = s.unnamedScore(numeric, fractional); err != nil {
			return nil, err
		}
	}
	mixed := s.where(func(c *column) bool {
		return c != score && c.bothKinds() && (c.named(labelNames...) || c.name == "" && s.rows > 2 && (len(numeric) <= 2 || c.number > score.number))
	})
	if len(mixed) > 0 {
		return nil, s.errorf("%s looks like labels of both kinds: give such a file alone, without --genuine and --impostor, or %s", mixed[0], nameScores)
	}
	return []*column{score}, s.checkName(score)
}

func (s *survey) unnamedScore(numeric, fractional []*column) (*column, error) {
	if len(s.columns) == 1 && s.narrowest > 1 && s.columns[0].evenlySpaced() && !s.columns[0].fractional() {
		return nil, s.errorf("%s only numbers the rows, and the column of scores is empty", s.columns[0])
	} else if len(s.columns) == 1 {
		return s.columns[0], nil
	} else if len(numeric) == 0 {
		return nil, s.errorf("no column holds scores")
	}
	score := numeric[len(numeric)-1]
	onlyNumbers := len(numeric) == len(s.columns)
	switch {
	case len(fractional) > 1:
		return nil, s.errorf("%s and %s could each be the scores: %s", fractional[0], fractional[1], nameScores)
	case len(fractional) == 1 && fractional[0] != score:
		// Only one label for all may follow the scores.
		if !score.labelled() || score.first != score.latest || score.labels[noLabel] > 0 || numeric[len(numeric)-2] != fractional[0] {
			return nil, s.errorf("%s looks like the scores, and %s like counts, labels or ids: %s", fractional[0], score, nameScores)
		}
		score = fractional[0]
	case len(fractional) == 1:
		if onlyNumbers && len(numeric) == 2 && score.evenlySpaced() && !numeric[0].evenlySpaced() && !numeric[0].labelled() {
			return nil, s.errorf("%s looks like a histogram's bins: %s", score, nameScores)
		}
	case score != s.columns[len(s.columns)-1]:
		return nil, s.errorf("the last column does not hold scores: %s", nameScores)
	case len(numeric) == 2 && numeric[0].labelled() && !numeric[0].bothKinds() && !score.labelled():
	case len(numeric) > 1 && (score.labelled() || onlyNumbers && (len(numeric) != 3 || s.rows == 1 || numeric[0].evenlySpaced())):
		return nil, s.errorf("%s may hold scores, counts or labels: %s", score, nameScores)
	}
	if score != s.columns[len(s.columns)-1] {
		s.notef("%s is read as the score", score)
	}
	return score, nil
}
