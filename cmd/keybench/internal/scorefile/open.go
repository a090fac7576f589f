package scorefile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

// rereadable calls read with a path that can be opened again and again, as a pipe cannot.
func rereadable[T any](path string, read func(path string) (T, error)) (result T, err error) {
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || info.IsDir() {
		return read(path)
	}
	pipe, err := os.Open(path)
	if err != nil {
		return result, err
	}
	defer pipe.Close()
	copied, err := os.CreateTemp("", "keybench-scores")
	if err != nil {
		return result, err
	}
	defer os.Remove(copied.Name())
	_, err = io.Copy(copied, pipe)
	if err := errors.Join(err, copied.Close()); err != nil {
		return result, err
	}
	if result, err = read(copied.Name()); err != nil {
		err = errors.New(strings.ReplaceAll(err.Error(), copied.Name(), path))
	}
	return result, err
}

// plainRows is the rows of a file, without comments, titles and headers.
type plainRows struct {
	*table.Reader
	// above has every way to split the rows that precede the first with a number. The nearest come last.
	above []table.Header
	// header is skipped wherever it comes again, as in files that were joined.
	header table.Header
	// bobCSV has no comments, and rows that the table's reader checks by itself.
	bobCSV bool
	// width, if set, is that of every row.
	width  int
	labels []spelledLabel
	// method is nil without such a column.
	method *methodColumn
	err    error
}

func openPlain(path string) (*plainRows, error) {
	rows, err := table.Open(path, table.Layout{QuotedEmpty: "nan", Missing: func(row table.Header) []string {
		if !isComment(row) && row.Index(scoreNames...) >= 0 && !slices.ContainsFunc(row, isScore) && (len(row) == 1 || row.Index(labelNames...) >= 0) {
			return nil
		}
		return []string{scoreColumn}
	}})
	if err == nil {
		return &plainRows{Reader: rows, above: []table.Header{rows.Header()}}, nil
	} else if _, noHeader := errors.AsType[*table.NoHeaderError](err); !noHeader {
		return nil, err
	}
	p := &plainRows{}
	p.Reader, err = table.Open(path, table.Layout{Headerless: true, Titled: true, Ragged: true, QuotedEmpty: "nan", Missing: func(row table.Header) []string {
		if splitsDecimals(row) {
			return []string{"a score"}
		} else if isComment(row) || !slices.ContainsFunc(row, isScore) {
			p.above = append(p.above, row)
			return []string{"a score"}
		}
		return nil
	}})
	return p, err
}

// Next moves to the next row of data.
func (p *plainRows) Next() bool {
	for p.err == nil && p.Reader.Next() {
		if p.bobCSV {
			return p.method == nil || p.sameMethod()
		} else if first := p.Cell(0); bytes.HasPrefix(first, []byte{'#'}) || len(p.header) > 0 && string(first) == p.header[0] {
			if row := p.cells(); isComment(row) || slices.Equal(row, p.header) {
				continue
			}
		}
		if p.width > 0 && p.Width() != p.width && !p.fits() {
			p.err = p.Errorf("the row has %d cells, but the table has %d columns", p.Width(), p.width)
		}
		return p.err == nil && (p.method == nil || p.sameMethod())
	}
	return false
}

// bobRows are those under a header that the table's reader found.
func bobRows(rows *table.Reader) *plainRows {
	p := &plainRows{Reader: rows, bobCSV: true}
	p.watchMethod(rows.Header())
	return p
}

// methodColumn names whose scores a row has.
type methodColumn struct {
	number int
	first  string
}

func (p *plainRows) watchMethod(header table.Header) {
	if i := header.Index(methodNames...); i >= 0 {
		p.method = &methodColumn{number: i}
	}
}

// sameMethod refuses the scores of a second method, which would be pooled with the first's.
func (p *plainRows) sameMethod() bool {
	if cell := p.Cell(p.method.number); p.method.first == "" {
		p.method.first = string(cell)
	} else if len(cell) > 0 && string(cell) != p.method.first {
		p.Fail(p.method.number, "names a second method: give each method's scores a file of their own, or delete the column")
		return false
	}
	return true
}

// fits accepts empty cells at the end of a row, which a workbook does not store.
func (p *plainRows) fits() bool {
	if p.Width() < p.width {
		return p.Separator() == 0
	}
	return strings.Join(p.cells()[p.width:], "") == ""
}

// Err returns what ended the reading, or nil at the end of the file.
func (p *plainRows) Err() error { return cmp.Or(p.err, p.Reader.Err()) }

func (p *plainRows) cells() []string {
	row := make([]string, p.Width())
	for i := range row {
		row[i] = string(p.Cell(i))
	}
	return row
}

var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])$`)

// isComment takes neither #N/A nor a row of ids such as #1 and #2 for one.
func isComment(row []string) bool {
	hashed := func(cell string) bool { return strings.HasPrefix(cell, "#") }
	if !hashed(row[0]) || spreadsheetError.MatchString(row[0]) {
		return false
	}
	return strings.Trim(row[0], "#") == "" || strings.HasPrefix(row[0], "# ") || !slices.ContainsFunc(row[1:], hashed)
}

var decimalCommaBySpace = regexp.MustCompile(`( [-+]?\d+\x00\d+( |\x00|$))|((^|\x00)[-+]?\d+\x00\d+ )`)

// splitsDecimals reports whether a row such as "0,5 target" was split at its decimal comma.
func splitsDecimals(row []string) bool {
	hasPoint := func(cell string) bool { return strings.Contains(cell, ".") && isScore(cell) }
	return !slices.ContainsFunc(row, hasPoint) && decimalCommaBySpace.MatchString(strings.Join(row, "\x00"))
}

// parseNumber tells what a cell looks like. The scores themselves are read more strictly, by plainRows.score.
func parseNumber(cell string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return x, err == nil
}

// isScore is true for a number, and for the sign of a failed trial.
func isScore(cell string) bool {
	_, ok := parseNumber(cell)
	return ok || cell != "" && isMissing(cell)
}
