package document

import (
	"regexp"
	"slices"
	"strings"
)

// layout fits text and tables into a width. Its lengths are in the unit that width measures in.
type layout struct {
	width     func(string) int
	room, gap int
	// narrowest is as far as a column of names is narrowed. Four such columns must fit the room.
	narrowest int
	// stackSD allows an SD to go under its mean.
	stackSD bool
}

// part is some of a table's columns, with the width of each.
type part struct{ columns, widths []int }

var (
	// A sign stays with its number or name.
	words     = regexp.MustCompile(`(± )?\S+( †\S*| \(!\)\S*)?`)
	fragments = regexp.MustCompile(`[^-_,=/]*[-_,=/]+|.+`)
	letters   = regexp.MustCompile(`.`)
)

// wrap breaks at spaces; within a word that is too long after punctuation; and failing that anywhere.
func (l layout) wrap(text string, width int) []string {
	lines := []string{""}
	var place func(text, space string, units ...*regexp.Regexp)
	place = func(text, space string, units ...*regexp.Regexp) {
		last := &lines[len(lines)-1]
		switch joined := strings.TrimPrefix(*last+space+text, " "); {
		case l.width(joined) <= width || *last == "" && len(units) == 0:
			*last = joined
		case l.width(text) <= width || len(units) == 0:
			lines = append(lines, text)
		default:
			for _, piece := range units[0].FindAllString(text, -1) {
				place(piece, space, units[1:]...)
				space = ""
			}
		}
	}
	for _, word := range words.FindAllString(OneLine(text), -1) {
		place(word, " ", fragments, letters)
	}
	return lines
}

func (l layout) widest(texts []string) (width int) {
	for _, text := range texts {
		width = max(width, l.width(text))
	}
	return width
}

// The widths that a column can have: with nothing wrapped, with its header wrapped between words, and the least.
const (
	natural = iota
	wrappedHeader
	least
)

func (l layout) measure(t *Table) [][3]int {
	widths := make([][3]int, len(t.Header))
	for column, header := range escapeAll(t.Header, OneLine) {
		var cells, unbroken int
		for _, row := range t.Rows {
			cell := OneLine(row[column])
			if cells = max(cells, l.width(cell)); l.stackSD && strings.Contains(cell, plusMinus) {
				unbroken = max(unbroken, l.widest(words.FindAllString(cell, -1)))
			} else {
				unbroken = max(unbroken, l.width(cell))
			}
		}
		headerWords := words.FindAllString(header, -1)
		for _, word := range headerWords {
			unbroken = max(unbroken, l.widest(fragments.FindAllString(word, -1)))
		}
		widths[column] = [3]int{min(l.room, max(cells, l.width(header))), min(l.room, max(cells, l.widest(headerWords))), min(l.narrowest, unbroken)}
	}
	return widths
}

func (l layout) spare(p part) int {
	spare := l.room + l.gap
	for _, width := range p.widths {
		spare -= width + l.gap
	}
	return spare
}

// fit narrows some columns no more than it must, and at most to a level. It reports whether they then fit.
func (l layout) fit(measured [][3]int, columns []int, level int) (part, bool) {
	p := part{columns: columns}
	for _, column := range columns {
		p.widths = append(p.widths, measured[column][natural])
	}
	for step := wrappedHeader; step <= level; step++ {
		slack := make([]int, len(columns))
		for i, column := range columns {
			slack[i] = p.widths[i] - measured[column][step]
		}
		for excess := -l.spare(p); excess > 0 && slices.Max(slack) > 0; excess-- {
			i := slices.Index(slack, slices.Max(slack))
			slack[i], p.widths[i] = slack[i]-1, p.widths[i]-1
		}
	}
	return p, l.spare(p) >= 0
}

func allColumns(t *Table) []int {
	columns := make([]int, len(t.Header))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// parts shares the columns evenly among as few tables as will fit, each with the key columns.
func (l layout) parts(t *Table) []part {
	measured, columns, keys := l.measure(t), allColumns(t), t.keyColumns()
	for count := 1; ; count++ {
		var parts []part
		others, allFit := columns[keys:], true
		for left := count; left > 0; left-- {
			size := (len(others) + left - 1) / left
			p, fits := l.fit(measured, slices.Concat(columns[:keys], others[:size]), least)
			parts, others, allFit = append(parts, p), others[size:], allFit && fits
		}
		if allFit || count >= len(columns)-keys {
			return parts
		}
	}
}

// cells has the lines of each of a row's cells in a part.
func (l layout) cells(row []string, p part) [][]string {
	cells := make([][]string, len(p.columns))
	for i, column := range p.columns {
		cells[i] = l.wrap(row[column], p.widths[i])
	}
	return cells
}
