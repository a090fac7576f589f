package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

// KeepSubjects drops all that was added but the subjects whom a file lists, so that Build gives
// what it would on data with no others. The file is a table with a column of subjects, or holds ids alone.
func (b *Builder) KeepSubjects(path string) error {
	// Spellings that Build will merge or refuse share a number.
	numbers, byKey, ids := map[string]int{}, map[string]int{}, []string{}
	b.eachPiece(func(r *Recording) {
		key := r.Subject
		if b.Labels.IDs != "different" {
			key = FoldID(key)
		}
		if _, seen := byKey[key]; !seen {
			byKey[key], ids = len(ids), append(ids, r.Subject)
		}
		numbers[r.Subject] = byKey[key]
	})
	list := subjectList{NewSubjectIndex(ids), map[int]bool{}}
	if err := list.read(path); err != nil {
		return err
	}
	for i, batch := range b.pieces {
		b.pieces[i] = slices.DeleteFunc(batch, func(r Recording) bool { return !list.listed[numbers[r.Subject]] })
	}
	b.pieces = slices.DeleteFunc(b.pieces, func(batch []Recording) bool { return len(batch) == 0 })
	if others := len(ids) - len(list.listed); others > 0 {
		b.Notes = append(b.Notes, Note{What: unlisted, Count: others, Dropped: true})
	}
	return nil
}

const unlisted = "subjects that --subjects does not list"

// Warns reports whether the note is of something that was left out unasked.
func (n Note) Warns() bool { return n.Dropped && n.What != unlisted }

type subjectList struct {
	index  *SubjectIndex
	listed map[int]bool
}

func (l subjectList) knows(id string) bool {
	_, known := l.index.Find(id)
	return known
}

// column is that of the subjects in a header, or -1.
func (l subjectList) column(header table.Header) int {
	names := SubjectColumns()
	if strings.Join(header[1:], "") == "" {
		for _, name := range SubjectColumns() {
			names = append(names, name+"s")
		}
	}
	if i := header.Index(names...); i >= 0 && !l.knows(header[i]) {
		return i
	}
	return -1
}

// open returns the column of the subjects, or -1 if every cell is one.
func (l subjectList) open(path string) (*table.Reader, int, error) {
	var above []table.Header
	rows, err := table.Open(path, table.Layout{Ragged: true, Missing: func(row table.Header) []string {
		// Ids above a header would be lost as its title.
		if i := l.column(row); i >= 0 && !isComment(row[0]) && !slices.ContainsFunc(above, func(h table.Header) bool { return i < len(h) && l.knows(h[i]) }) {
			return nil
		}
		above = append(above, row)
		return []string{"a column of subjects"}
	}})
	if err == nil {
		return rows, l.column(rows.Header()), nil
	} else if _, headerless := errors.AsType[*table.NoHeaderError](err); !headerless {
		return nil, 0, err
	}
	rows, err = table.Open(path, table.Layout{Ragged: true, Headerless: true, Titled: true, Missing: func(row table.Header) []string {
		if isComment(row[0]) && !l.knows(row[0]) {
			return []string{"a subject"}
		}
		return nil
	}})
	return rows, -1, err
}

func isComment(firstCell string) bool { return strings.HasPrefix(firstCell, "# ") || firstCell == "#" }

func (l subjectList) read(path string) error {
	rows, column, err := l.open(path)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		for _, id := range l.ids(rows, column) {
			if subject, known := l.index.Find(id); known {
				l.listed[subject] = true
			} else if !table.IsSummary(id) {
				return rows.Errorf("%w", l.unknown(id, column < 0))
			}
		}
	}
	if rows.Err() == nil && len(l.listed) == 0 {
		return fmt.Errorf("%s lists no subject", path)
	}
	return rows.Err()
}

// ids are those in one row.
func (l subjectList) ids(rows *table.Reader, column int) []string {
	cells := make([]string, rows.Width())
	for i := range cells {
		cells[i] = rows.Label(i, "")
	}
	switch whole := strings.Join(cells, string(rows.Separator())); {
	case l.knows(whole): // an id with a space in it
		return []string{whole}
	case isComment(cells[0]):
		return nil
	case column >= 0:
		return []string{rows.Label(column, "")}
	}
	return slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
}

func (l subjectList) unknown(id string, headerless bool) error {
	if id == "" {
		return errors.New("the row names no subject")
	}
	if headerless {
		return fmt.Errorf(`%w (a file with more than ids needs a header with the column "subject")`, l.index.Unknown(id))
	}
	return l.index.Unknown(id)
}
