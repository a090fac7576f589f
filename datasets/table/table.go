// Package table reads rows from delimited text, workbooks and JSON as people really save them:
// with any usual separator, a byte-order mark, a title above the header, blank rows, decimal
// commas, or packed with gzip or zip. Its errors name the file, line and cause, and never quote a cell.
package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The limits on input.
const (
	// MaxLine is the most bytes in one row of text.
	MaxLine = 1 << 20
	// MaxColumns is the most cells in one row.
	MaxColumns = 4096
	// MaxTitleRows is the most rows, blank ones aside, that may stand above the header.
	MaxTitleRows = 50
	// MaxLabel is the most bytes in a label.
	MaxLabel = 256
)

// Layout says how to know the table in a file.
type Layout struct {
	// Missing lists what keeps a row from being the header. The first row and separator that lack
	// nothing are taken; if there are none, the error lists what the nearest row lacks.
	Missing func(Header) []string
	// Headerless makes the row that Missing accepts the first row of data. No title may precede it.
	Headerless bool
	// Titled lets titles and comments precede a Headerless table all the same.
	Titled bool
	// Ragged passes rows of any width to the caller, who must look at Width.
	Ragged bool
	// BareTabs says that a tab-separated file has no quoting, unless its header does.
	BareTabs bool
	// QuotedEmpty takes the place of a line that is only "", which is how a CSV of one column writes an empty cell.
	QuotedEmpty string
	// PrivateHeader keeps column names out of errors, since they spell what was typed.
	PrivateHeader bool
	// JSON admits JSON and JSON Lines, where each innermost object is a row.
	JSON bool
	// Sheet names the sheet of a workbook. By default it is the only one that has the header.
	Sheet string
}

// row holds cells end to end, with one byte after each but the last.
type row struct {
	text []byte
	// starts has one more element than there are cells.
	starts []int32
	line   int
	// unterminated says that the text ends in this row, with no line end.
	unterminated bool
}

func (r *row) width() int        { return len(r.starts) - 1 }
func (r *row) cell(i int) []byte { return r.text[r.starts[i] : r.starts[i+1]-1] }

// build makes the row from separate cells, in memory that the row must own.
func (r *row) build(cells []string) {
	r.text, r.starts = r.text[:0], append(r.starts[:0], 0)
	for _, cell := range cells {
		r.text = append(append(r.text, cell...), 0)
		r.starts = append(r.starts, int32(len(r.text)))
	}
}

// blankFrom takes #DIV/0! as blank, since a spreadsheet shows it for the average of a blank row, unless it is the only cell.
func (r *row) blankFrom(first int) bool {
	for i := first; i < r.width(); i++ {
		if cell := trim(r.cell(i)); len(cell) > 0 && (r.width() == 1 || string(cell) != "#DIV/0!" && string(cell) != noValue) {
			return false
		}
	}
	return true
}

func (r *row) names() Header {
	names := make(Header, r.width())
	for i := range names {
		names[i] = string(trim(r.cell(i)))
	}
	return names
}

// Reader gives one row at a time, and allocates nothing for a row of text. A cell that cannot be
// read as asked gives a zero value and ends the reading: Next returns false and Err says why.
type Reader struct {
	row
	name   string
	layout Layout
	header Header
	// advance loads the next row, or returns io.EOF.
	advance func(*row) error
	// delimited is nil for a workbook and for JSON.
	delimited *delimited
	closers   []func()
	// replay says that the loaded row has yet to be given out.
	replay      bool
	decimalMark byte
	// markInDoubt is the error for the end of the file, while every mark may be one of thousands.
	markInDoubt error
	// number is room to respell one.
	number []byte
	err    error
}

// Open reads the table in a file, or in the only data file of a folder or zip archive.
func Open(path string, layout Layout) (*Reader, error) {
	listing, err := List(path, layout)
	if err != nil {
		return nil, err
	}
	if len(listing.Files) > 1 {
		listing.Close()
		return nil, fmt.Errorf("%s holds %d data files: name one", path, len(listing.Files))
	}
	r, err := listing.Files[0].Open(layout)
	if err != nil {
		listing.Close()
		return nil, err
	}
	r.closers = slices.Insert(r.closers, 0, listing.Close)
	return r, nil
}

// Close releases the file. No cell may be used after it.
func (r *Reader) Close() {
	for _, release := range slices.Backward(r.closers) {
		release()
	}
	r.closers = nil
}

// Header returns the column names; for a headerless table, the cells of its first row.
func (r *Reader) Header() Header { return r.header }

// Next moves to the next row that is neither blank nor the header again.
func (r *Reader) Next() bool {
	if r.replay {
		r.replay = false
		return r.err == nil
	}
	for r.err == nil {
		if err := r.advance(&r.row); err != nil {
			r.stop(err)
			return false
		}
		if r.blankFrom(0) || r.repeatsHeader() {
			continue
		}
		return r.width() == len(r.header) || r.layout.Ragged || r.fitWidth()
	}
	return false
}

func (r *Reader) stop(err error) {
	if errors.Is(err, io.EOF) {
		r.err = cmp.Or(r.markInDoubt, io.EOF)
		return
	}
	r.err = r.Errorf("%w", err)
}

// repeatsHeader is true where files were joined end to end.
func (r *Reader) repeatsHeader() bool {
	if r.layout.Headerless || r.width() < len(r.header) {
		return false
	}
	for i, name := range slices.Backward(r.header) {
		// The first name may follow its file's byte-order mark, which hides a quote.
		if cell := trim(r.cell(i)); string(cell) != name && (i > 0 || string(bytes.Trim(cell, "\ufeff\"")) != name) {
			return false
		}
	}
	return true
}

// fitWidth accepts a row that differs from the header only by empty cells at the end.
func (r *Reader) fitWidth() bool {
	switch {
	case r.width() > len(r.header) && r.blankFrom(len(r.header)):
	case r.width() < len(r.header) && (r.delimited == nil || strings.Join(r.header[r.width():], "") == ""):
	case r.width() < len(r.header) && r.Unterminated():
		r.err = r.Errorf("the file is cut short: its last row has %d cells of %d", r.width(), len(r.header))
	default:
		r.err = r.Errorf("the row has %d cells, but the table has %d columns", r.width(), len(r.header))
	}
	return r.err == nil
}

// Err returns what ended the reading, or nil at the end of the file.
func (r *Reader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// Errorf returns an error at the current line, or the earlier error that may have caused it.
func (r *Reader) Errorf(format string, args ...any) error {
	if err := r.Err(); err != nil {
		return err
	}
	return fmt.Errorf("%s:%d: %w", r.name, r.line, fmt.Errorf(format, args...))
}

// Fail ends the reading with what is wrong with cell i, such as "is empty".
func (r *Reader) Fail(i int, problem string) { r.err = r.cellError(i, problem) }

func (r *Reader) cellError(i int, problem string) error {
	if string(r.Raw(i)) == noValue {
		problem = "is a formula with no stored value: open the workbook in a spreadsheet program and save it"
	}
	if r.layout.Headerless || r.layout.PrivateHeader || i >= len(r.header) {
		return r.Errorf("column %d %s", i+1, problem)
	}
	return r.Errorf("column %q %s", r.header[i], problem)
}

// Line is where the row starts, from 1.
func (r *Reader) Line() int { return r.line }

// Unterminated reports that the file ends in this row with no line end, as a truncated file does.
// So do many whole ones.
func (r *Reader) Unterminated() bool { return r.unterminated }

// Width is the number of cells in the row.
func (r *Reader) Width() int { return r.width() }

// Separator is what the cells were split at, or 0 for a workbook and for JSON.
func (r *Reader) Separator() byte {
	if r.delimited == nil {
		return 0
	}
	return r.delimited.separator
}

// Verbatim says that column i may hold a separator or a quote that its writer did not escape, as a
// column of typed characters often does. Call it before Next.
func (r *Reader) Verbatim(i int) {
	if r.delimited != nil {
		r.delimited.verbatim, r.delimited.columns = i, len(r.header)
	}
}

// Raw returns cell i with its spaces, valid until Next. A column that is absent, such as -1, is empty.
func (r *Reader) Raw(i int) []byte {
	if uint(i) >= uint(r.width()) {
		return nil
	}
	return r.cell(i)
}

// Cell is Raw without the spaces around it.
func (r *Reader) Cell(i int) []byte { return trim(r.Raw(i)) }

// Label returns cell i as text, with its accents composed. If that equals previous, it returns previous and allocates nothing.
func (r *Reader) Label(i int, previous string) string {
	cell := r.Cell(i)
	switch {
	case string(cell) == previous:
		return previous
	case len(cell) > MaxLabel:
		r.Fail(i, fmt.Sprintf("is longer than the limit of %d bytes", MaxLabel))
	case !utf8.Valid(cell):
		r.Fail(i, "is not UTF-8: save the file as UTF-8")
	case len(cell) > 0 && cell[0] == '#' && slices.Contains(spreadsheetErrors, string(cell)):
		r.Fail(i, "is a spreadsheet's error, not a label")
	default:
		return norm.NFC.String(string(bytes.TrimPrefix(cell, []byte("\ufeff")))) // where files were joined
	}
	return ""
}

func trim(cell []byte) []byte {
	if n := len(cell); n == 0 || cell[0]-'!' < 0x5f && cell[n-1]-'!' < 0x5f {
		return cell
	}
	return bytes.TrimSpace(cell)
}
