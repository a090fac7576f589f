package scorefile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

// survey is what a first pass through a file shows of its layout.
type survey struct {
	path string
	// columns leaves out an index, the marks and empty columns. width counts up to the last that is not empty.
	columns []*column
	width   int
	// narrowest is the fewest cells in a row of text, and firstWidth those in the first. ragged lets rows differ in width.
	narrowest, firstWidth int
	ragged                bool
	rows, firstLine       int
	// header is nil if no row names the columns.
	header table.Header
	marks  int
	// numbered says that the first row is 0, 1, 2..., as pandas names columns. It is in no column's sums.
	// likeHeader says that the rows below are written in another way, and skipFirst that it is taken for a header.
	numbered, likeHeader, skipFirst bool
	// numberBeforeLast says that some row has a number other than its last cell.
	numberBeforeLast bool
	// decimalCommas says that every row was split at a comma that could also be a decimal mark.
	decimalCommas bool
	// sameIDs counts the rows that bob's text would make genuine, by the label that their first cell would be.
	sameIDs [labelCount]int
	// These say that the last column, and the one before it, are not 1 in just those rows.
	lastDisagrees, probeDisagrees bool
	notes                         []string
}

// surveyRows is how far a survey takes every row. While a column may be labels, which are often sorted,
// it goes on to the end for the rows of a new kind.
const surveyRows = 10_000

func surveyFile(path string) (*survey, error) {
	rows, err := openPlain(path)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	s := &survey{path: path, marks: -1, decimalCommas: rows.Separator() == ','}
	rows.header = rows.findHeader()
	var labelled []*column
	seen := map[uint64]bool{}
	for first := true; (s.rows < surveyRows || len(labelled) > 0) && rows.Next(); first = false {
		if s.rows >= surveyRows {
			kind, ok := rows.kindOfRow(labelled)
			if ok && seen[kind] {
				continue
			}
			seen[kind] = ok
		}
		row := rows.cells()
		if first {
			s.firstLine = rows.Line()
			if s.numbered = (rows.header == nil || row[0] == "") && isNumbered(row); s.numbered {
				s.header, rows.header = row, nil
				continue
			}
		}
		if s.rows == 0 {
			s.firstWidth = len(row)
		}
		s.decimalCommas = s.decimalCommas && mayHaveDecimalComma(rows.Reader)
		if rows.Separator() != 0 && (s.narrowest == 0 || len(row) < s.narrowest) {
			s.narrowest = len(row)
		}
		if s.add(row); s.rows >= surveyRows {
			labelled = s.unsettledLabels()
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return s, s.finish(rows)
}

// unsettledLabels returns the columns that may be labels, or none if one alone has both kinds and cannot be ids.
func (s *survey) unsettledLabels() []*column {
	found := s.where((*column).labelled)
	if len(found) == 1 && found[0].bothKinds() && (found[0].worded() || s.width < 4) {
		return nil
	}
	return found
}

// kindOfRow sums up the row's labels, and whether bob's text would make it genuine. It is not ok if one is no label.
func (p *plainRows) kindOfRow(labelled []*column) (kind uint64, ok bool) {
	if sameIDs(p.Width(), func(a, b int) bool { return bytes.Equal(p.Cell(a), p.Cell(b)) }) {
		kind = 1
	}
	for _, c := range labelled {
		label := p.label(c.number)
		if label == noLabel {
			return 0, false
		}
		kind = kind*uint64(labelCount) + uint64(label)
	}
	return kind, true
}

// sameIDs reports whether bob's text would make a row genuine. The claimed id is in the first column or, after an index, in the second.
func sameIDs(width int, equal func(a, b int) bool) bool {
	return width >= 4 && (equal(0, width-3) || width > 4 && equal(1, width-3))
}

func (s *survey) add(row []string) {
	s.rows++
	for i, cell := range row {
		if i == len(s.columns) {
			s.columns = append(s.columns, &column{number: i})
		}
		numbers := s.columns[i].numbers
		if s.columns[i].add(cell); cell != "" {
			s.width = max(s.width, i+1)
		}
		s.numberBeforeLast = s.numberBeforeLast || i < len(row)-1 && s.columns[i].numbers > numbers
	}
	if last := len(row) - 1; last >= 3 {
		same := sameIDs(len(row), func(a, b int) bool { return row[a] == row[b] })
		if same {
			s.sameIDs[parseLabel(row[0])]++
		}
		s.lastDisagrees = s.lastDisagrees || same != (parseLabel(row[last]) == flagSet)
		s.probeDisagrees = s.probeDisagrees || same != (parseLabel(row[last-1]) == flagSet)
	}
}

// findHeader returns the nearest row above the data that is as wide as it. A comment must name the score to count.
func (p *plainRows) findHeader() table.Header {
	for _, row := range slices.Backward(p.above) {
		if isComment(row) {
			if row = slices.Clone(row); row[0] == "#" {
				row = row[1:]
			}
			if row.Index(scoreNames...) < 0 || row.Index(slices.Concat(labelNames, countNames)...) < 0 {
				continue
			}
		}
		isTitle := len(row) > 2 && strings.Join(row[1:], "") == ""
		splitElsewhere := len(row) > 1 && p.Separator() > ' ' && strings.IndexByte(strings.Join(row, ""), p.Separator()) >= 0
		if len(row) == len(p.Header()) && !isTitle && !splitElsewhere {
			return row
		}
	}
	return nil
}

func isNumbered(row []string) bool {
	indexed := isIndexName(row[0])
	for len(row) > 1 && isIndexName(row[0]) {
		row = row[1:]
	}
	for len(row) > 1 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	for i, cell := range row {
		// A spreadsheet may have respelled the numbers.
		if x, ok := parseNumber(cell); cell != strconv.Itoa(i) && (!indexed || !ok || x != float64(i)) {
			return false
		}
	}
	return true
}

func isIndexName(name string) bool {
	name = table.Fold(name)
	return name == "" || name == "index" || strings.HasPrefix(name, "unnamed")
}

// finish names the columns, and puts aside those that hold neither ids, labels nor scores.
func (s *survey) finish(rows *plainRows) error {
	if s.numbered {
		s.likeHeader = slices.ContainsFunc(s.columns, func(c *column) bool { return 10*(c.decimals+c.texts+c.failed) > 9*s.rows })
		if s.skipFirst = s.header[0] != "0" || s.width > 1 && s.likeHeader; s.skipFirst {
			s.notef("line %d is taken for a header, as pandas writes one", s.firstLine)
		} else if s.width > 1 && rows.Separator() != ' ' {
			return s.errorf("this row may be a trial, or a header as pandas writes one: put the columns' names above it, or in its place")
		} else {
			s.add(s.header)
		}
	} else if s.header = rows.header; s.header.Index(scoreNames...) < 0 && slices.ContainsFunc(rows.above, func(row table.Header) bool { return !isComment(row) }) {
		s.notef("what stands above line %d is taken for a header", s.firstLine)
	}
	for i, c := range s.columns {
		if i < len(s.header) {
			c.index = isIndexName(s.header[i]) && i < s.width-1 && !c.fractional() && (i == 0 || s.columns[i-1].index)
			if !s.numbered {
				c.name = s.header[i]
			}
		} else if i == 0 && s.width > 2 {
			c.index = c.evenlySpaced() && c.numbers >= 10 && c.step == 1 && (c.first == 0 || c.first == 1)
		}
		if c.named(marksColumn) {
			s.marks = i
		} else if c.named(countNames...) {
			return s.errorf("%s holds counts, as in a histogram: give each trial a row of its own", c)
		}
	}
	if s.numbered {
		s.header = nil
	}
	s.columns = slices.DeleteFunc(s.columns, func(c *column) bool { return c.index || c.number == s.marks || c.numbers+c.failed+c.texts == 0 })
	return nil
}

// mayHaveDecimalComma reports whether a row that was split at commas could also end in a number such as 0,5.
func mayHaveDecimalComma(rows *table.Reader) bool {
	if rows.Width() != 2 {
		return rows.Width() == 1 && !bytes.Contains(rows.Raw(0), []byte{'.'})
	}
	whole, fraction := rows.Raw(0), rows.Raw(1)
	return len(whole) > 0 && whole[len(whole)-1]-'0' <= 9 && len(fraction) > 0 && fraction[0]-'0' <= 9 && !bytes.Contains(fraction, []byte{'.'}) && !bytes.Contains(whole, []byte{'.'})
}

func (s *survey) where(matches func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return !matches(c) })
}

// namedScore returns the column that the header calls the score, or nil.
func (s *survey) namedScore() (*column, error) {
	named := s.where(func(c *column) bool { return c.named(scoreColumn) })
	if len(named) == 0 && s.header.Index(scoreColumn) >= 0 {
		return nil, s.errorf("the column of scores is empty")
	} else if len(named) == 0 {
		named = s.where(func(c *column) bool { return c.named(scoreNames...) })
	}
	switch len(named) {
	case 0:
		return nil, nil
	case 1:
		return named[0], nil
	}
	return nil, s.errorf("%s and %s are both named as scores: keep one", named[0], named[1])
}

// checkName keeps a first trial whose score is empty or mistyped from being lost as a header.
func (s *survey) checkName(score *column) error {
	if s.header != nil && (score.name == "" || strings.Trim(score.name[:1], "0123456789+-.") == "") {
		return s.errorf("the row above this one is neither a header nor a trial with a number in %s", score)
	}
	return nil
}

// checkWidths names the first row that is not as wide as the first, if the survey met one.
func (s *survey) checkWidths() error {
	if s.narrowest == 0 || s.narrowest >= s.width {
		return nil
	}
	rows, err := s.open()
	if err != nil {
		return err
	}
	defer rows.Close()
	rows.width = min(s.firstWidth, s.width)
	for more := true; more; {
		more = rows.Next()
	}
	return rows.Err()
}

// open returns the rows of trials. They must all be as wide as the survey found them, unless they were ragged there.
func (s *survey) open() (*plainRows, error) {
	rows, err := openPlain(s.path)
	if err != nil {
		return nil, err
	}
	if rows.header = s.header; s.skipFirst && rows.Next() && string(rows.Cell(0)) != "0" {
		rows.header = rows.cells()
	}
	rows.watchMethod(s.header)
	if !s.ragged {
		rows.width = s.width
	}
	return rows, nil
}

func (s *survey) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.path, max(1, s.firstLine), fmt.Sprintf(format, args...))
}

func (s *survey) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}
