package scorefile

import (
	"slices"
)

// nameColumns is the remedy for every file whose layout is in doubt.
const nameColumns = "add a header that names the columns label and score, or " + claimedColumn + ", " + typistColumn + " and score"

// readPlain reads a file that has labels, or else is bob's text.
func readPlain(path string) (*Trials, error) {
	s, err := surveyFile(path)
	if err != nil {
		return nil, err
	} else if err := s.checkWidths(); err != nil {
		return nil, err
	} else if len(s.columns) == 0 {
		return nil, s.errorf("there are no trials under the header")
	}
	labels, err := s.labelColumn()
	if err != nil {
		return nil, err
	} else if labels == nil {
		return s.readBobText()
	}
	score, err := s.scoreBeside(labels)
	if err != nil {
		return nil, err
	}
	if !labels.named("label") || !score.named(scoreColumn) {
		s.notef("%s is read as the label, and %s as the score", labels, score)
	}
	return s.readLabelled(labels, score)
}

// labelColumn returns nil if no column holds labels.
func (s *survey) labelColumn() (*column, error) {
	first, last := s.columns[0], s.columns[len(s.columns)-1]
	for _, fits := range []func(*column) bool{
		func(c *column) bool { return c.named(truthNames...) && c.bothKinds() },
		func(c *column) bool { return c.named("label") && c.labelled() },
		func(c *column) bool { return c.named(labelNames...) && c.labelled() },
		func(c *column) bool { return c.worded() && c.bothKinds() },
		// Under any other name, ones and zeros could be decisions or folds.
		func(c *column) bool {
			return s.header == nil && c.bothKinds() && (c == first || c == last || c.numbers == 0 || !s.fitsBobText())
		},
		func(c *column) bool { return c.named(labelNames...) && c.flags()+c.words() > 0 }, // for its error
		func(c *column) bool { return c.worded() && !s.fitsBobText() },
	} {
		found := s.where(func(c *column) bool { return fits(c) && !c.named(decisionNames...) })
		if len(found) == 0 {
			continue
		} else if found[0].name == "" && found[0].numbers > 0 && s.fitsBobText() {
			return s.labelsOrIDs(found)
		} else if len(found) > 1 {
			return nil, s.errorf("%s and %s could each be the labels: %s", found[0], found[1], nameColumns)
		}
		return found[0], nil
	}
	return nil, nil
}

func (s *survey) fitsBobText() bool {
	return s.header == nil && (len(s.columns) == 4 || len(s.columns) == 5) && s.columns[len(s.columns)-1].numeric() && slices.Max(s.sameIDs[:]) > 0
}

// labelsOrIDs judges columns of ones and zeros in a file that could also be bob's text. There, the
// first would name two subjects and the last would be scores.
func (s *survey) labelsOrIDs(found []*column) (*column, error) {
	n := len(s.columns)
	first, typist, probe, last := s.columns[0], s.columns[n-3], s.columns[n-2], s.columns[n-1]
	bothHaveGenuine := s.sameIDs[flagSet] > 0 && s.sameIDs[flagClear]+s.sameIDs[flagMinus] > 0
	switch {
	case found[len(found)-1] == last && probe.fractional():
		return last, nil
	case found[len(found)-1] == last && (!probe.numeric() || s.lastDisagrees && !first.numeric()) && (!first.labelled() || typist.labelled()):
		s.notef("every score is 1, 0 or -1: if those are labels, the file has no scores")
		return nil, nil
	case found[len(found)-1] == last:
		return nil, s.errorf("%s may hold labels or scores: %s", last, nameColumns)
	case bothHaveGenuine && typist.labelled():
		return nil, nil
	case bothHaveGenuine || typist.labelled():
		return nil, s.errorf("%s may hold labels or the ids of two subjects: %s", first, nameColumns)
	}
	return first, nil
}

// scoreBeside finds the scores in a file with labels.
func (s *survey) scoreBeside(labels *column) (*column, error) {
	if named, err := s.namedScore(); named != nil || err != nil {
		return named, err
	}
	numeric := s.where(func(c *column) bool { return c != labels && c.numeric() })
	fractional := s.where(func(c *column) bool { return c != labels && c.fractional() })
	if len(numeric) == 0 {
		return nil, s.errorf("%s holds labels, but no column holds scores", labels)
	}
	score := numeric[len(numeric)-1]
	switch {
	case len(fractional) > 1:
		return nil, s.errorf("%s and %s could each be the scores: %s", fractional[0], fractional[1], nameColumns)
	case len(fractional) == 1 && fractional[0] != score && s.header == nil:
		return nil, s.errorf("%s may hold ids, or counts as in a histogram: give each trial a row, and %s", score, nameColumns)
	case len(fractional) == 1:
		score = fractional[0]
	case s.header != nil && len(numeric) > 1, len(numeric) == 2, len(numeric) == 1 && len(s.columns) == 3 && s.header == nil && score.decimals == 0:
		// Whole numbers may as well be the ids in a list of trials that were never scored.
		return nil, s.errorf("%s may hold scores, ids or counts: %s", score, nameColumns)
	}
	return score, s.checkName(score)
}

func (s *survey) readLabelled(labels, score *column) (*Trials, error) {
	rows, err := s.open()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var genuine, impostor, attacks chunks[float64]
	lists := [labelCount]*chunks[float64]{
		flagSet: &genuine, flagClear: &impostor, flagMinus: &impostor, genuineWord: &genuine, impostorWord: &impostor, attackWord: &attacks,
	}
	if labels.named(impostorNames...) {
		lists[flagSet], lists[flagClear], lists[flagMinus] = &impostor, &genuine, &genuine
	}
	marks, attackType := markReader{column: s.marks}, s.header.Index(attackNames...)
	var seen [labelCount]bool
	for rows.Next() {
		kind := rows.label(labels.number)
		list := lists[kind]
		if seen[kind] = true; inAttackRow(rows.Reader, attackType) {
			list = &attacks
		}
		if list == nil {
			return nil, rows.Errorf("%s is not a label, such as 1 and 0, true and false, genuine and impostor, or target and nontarget", labels)
		} else if genuine.length+impostor.length+attacks.length == MaxTrials {
			return nil, tooManyTrials(rows.Reader)
		}
		list.add(rows.score(score.number))
		marks.read(rows.Reader)
	}
	switch {
	case rows.Err() != nil:
		return nil, rows.Err()
	case seen[flagClear] && seen[flagMinus]:
		return nil, s.errorf("%s has both 0 and -1: mark genuine trials with 1, and impostors with one of those", labels)
	case genuine.length == 0:
		return nil, s.errorf("%s marks no trial as genuine", labels)
	case impostor.length == 0 && attacks.length > 0:
		return nil, s.errorf("%s marks no impostor trial, only attacks, which are not scored", labels)
	}
	t := anonymous(slices.Concat(genuine.parts...), slices.Concat(impostor.parts...))
	t.Marks, t.Notes = marks.marks, s.notes
	t.noteAttacks(attacks.length)
	return t, nil
}

func (s *survey) readBobText() (*Trials, error) {
	n := len(s.columns)
	first, last := s.columns[0], s.columns[n-1]
	switch {
	case s.header != nil || n != 4 && n != 5 || !last.numeric():
		return nil, s.errorf("no column tells genuine trials from impostors: %s; give lists of bare scores with --genuine and --impostor", nameColumns)
	case s.columns[n-2].fractional() && !last.fractional():
		return nil, s.errorf("%s looks like the scores, but %s does not hold both kinds of label: %s", s.columns[n-2], last, nameColumns)
	case s.columns[n-2].bothKinds() && s.probeDisagrees && first.numeric() && s.rows > 20:
		return nil, s.errorf("%s may hold labels or the numbers of two probes: %s", s.columns[n-2], nameColumns)
	}
	rows, err := s.open()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	at := columns{
		claimed: first.number, typist: s.columns[n-3].number, key: s.columns[n-2].number, score: last.number, text: true,
		enrolled: -1, threshold: -1, claimedNumber: -1, typistNumber: -1, attack: -1, models: -1, marks: -1,
	}
	t, err := readBob(s.path, rows, at)
	if err != nil {
		return nil, err
	}
	t.Notes = slices.Concat(s.notes, t.Notes)
	return t, nil
}
