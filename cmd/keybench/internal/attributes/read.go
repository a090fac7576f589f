// Package attributes groups a run's subjects by a column of a table.
package attributes

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/datasets/table"
)

// cell is a subject's value, and where it stands.
type cell struct {
	text  string
	sheet string
	line  int
}

// reading is one pass over the table.
type reading struct {
	Request
	subjects *datasets.SubjectIndex
	// numbers says that every value must be one. They are then spelled as Go does.
	numbers bool
	// column is as the table spells it.
	column string
	cells  []cell
	// strangers are the table's ids that the run lacks, by the subject from whose they differ in leading zeros.
	strangers map[int]string
}

func read(request Request, subjects []string, numbers bool) (*reading, error) {
	r := &reading{Request: request, subjects: datasets.NewSubjectIndex(subjects), numbers: numbers, cells: make([]cell, len(subjects)), strangers: map[int]string{}}
	err := r.readSheet("")
	several, ok := errors.AsType[*table.SheetsError](err)
	if !ok {
		return r, err
	}
	for _, sheet := range several.Sheets {
		if err := r.readSheet(sheet); err != nil {
			return nil, fmt.Errorf("sheet %q of %w", sheet, err)
		}
	}
	return r, nil
}

// named prefers the exact spelling, since "a-b" and "ab" may both be columns.
func named(header table.Header, name string) int {
	if i := slices.Index(header, name); i >= 0 || table.Fold(name) == "" {
		return i
	}
	return header.Index(name)
}

func (r *reading) subjectColumn(header table.Header) int {
	if r.SubjectColumn != "" {
		return named(header, r.SubjectColumn)
	}
	return header.Index(datasets.SubjectColumns()...)
}

func (r *reading) missing(header table.Header) (missing []string) {
	// A wide table of timings has a column for each key, whose names spell what was typed.
	const mostListed = 20
	subject := r.subjectColumn(header)
	if subject < 0 && r.SubjectColumn != "" {
		missing = append(missing, fmt.Sprintf("the column %q", r.SubjectColumn))
	} else if subject < 0 {
		missing = append(missing, "a column subject, user, participant or id (name another with --subject-column)")
	}
	if named(header, r.By.Column) >= 0 {
		return missing
	}
	lacks := fmt.Sprintf("the column %q", r.By.Column)
	if subject >= 0 && len(header) <= mostListed && !slices.ContainsFunc(header, func(name string) bool { return strings.Contains(name, ".") }) {
		lacks += fmt.Sprintf(" (it has %q)", []string(header))
	}
	return append(missing, lacks)
}

func (r *reading) readSheet(sheet string) error {
	rows, err := table.Open(r.Path, table.Layout{Missing: r.missing, BareTabs: true, Sheet: sheet})
	if err != nil {
		return err
	}
	defer rows.Close()
	header := rows.Header()
	subjectAt, valueAt := r.subjectColumn(header), named(header, r.By.Column)
	r.column = header[valueAt]
	if slices.Contains(header[valueAt+1:], r.column) {
		return rows.Errorf("two columns are named %q", r.column)
	}
	for id := ""; rows.Next(); {
		id = rows.Label(subjectAt, id)
		subject, known := r.subjects.Find(id)
		if !known {
			if subject, found := r.subjects.Padded(id); found {
				r.strangers[subject] = id
			}
			continue
		}
		here, earlier := cell{r.value(rows, valueAt), sheet, rows.Line()}, &r.cells[subject]
		switch {
		case earlier.text == "" || isBlank(earlier.text) && here.text != "":
			*earlier = here
		case !isBlank(here.text) && category(here.text) != category(earlier.text):
			where := fmt.Sprint("line ", earlier.line)
			if earlier.sheet != sheet {
				where += fmt.Sprintf(" of sheet %q", earlier.sheet)
			}
			return rows.Errorf("subject %q has another %q than on %s, and can be in only one group", id, r.column, where)
		}
	}
	return rows.Err()
}

// value is empty where the table has none.
func (r *reading) value(rows *table.Reader, i int) string {
	if string(rows.Cell(i)) == "#N/A" { // a lookup that found nothing
		return ""
	}
	if !r.numbers {
		text := table.TrimZeroDecimals(table.Unescape(rows.Label(i, "")))
		if isBlank(text) && text != ambiguousBlank {
			return ""
		}
		return strings.Join(strings.Fields(text), " ")
	}
	if isBlank(string(rows.Cell(i))) {
		return ""
	}
	number := rows.Float(i)
	if math.IsNaN(number) {
		return ""
	} else if math.IsInf(number, 0) {
		rows.Fail(i, "is not a finite number")
	}
	return spell(number)
}

// category is equal for spellings that differ in letter case, width or a final period.
func category(value string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(value)), ".")
}

// ambiguousBlank is R's missing value, and also Namibia and North America.
const ambiguousBlank = "NA"

// isBlank does not know "none", which is an answer.
func isBlank(text string) bool {
	return slices.Contains([]string{"", "na", "n/a", "nan", "null", "-", ".", "?"}, strings.ToLower(text))
}

func spell(number float64) string { return strconv.FormatFloat(number+0, 'f', -1, 64) }
