package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// Header is a row of column names.
type Header []string

// Fold reduces a name to its lower-case letters and digits, so that "Press Time" is "press_time".
func Fold(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

// Index returns the column of the first of these names that is there, compared by Fold, or -1.
func (h Header) Index(names ...string) int {
	for _, name := range names {
		name = Fold(name)
		if i := slices.IndexFunc(h, func(column string) bool { return Fold(column) == name }); i >= 0 {
			return i
		}
	}
	return -1
}

// Require makes a Layout.Missing that asks for all these columns.
func Require(names ...string) func(Header) []string {
	return func(h Header) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return h.Index(name) >= 0 })
	}
}

// SummaryRows is what a source calls the rows that it drops for IsSummary.
const SummaryRows = "rows of totals or averages"

// IsSummary knows the label of the row that people add below a table of numbers.
func IsSummary(label string) bool {
	if label == "" || label[len(label)-1]-'0' <= 9 { // as most ids end
		return false
	}
	label = strings.ToLower(strings.TrimSuffix(label, ":"))
	return slices.Contains(summaryWords, label) || strings.HasSuffix(label, " total") || strings.HasSuffix(label, " average")
}

var summaryWords = strings.Fields("total totals subtotal sum average avg mean median stdev gesamt gesamtergebnis summe mittelwert moyenne promedio")

// NoHeaderError says that a file holds no table of the layout that was asked for.
type NoHeaderError struct {
	File string
	// Line is the row that came nearest, and Missing is what it lacks.
	Line    int
	Missing []string
	// JSON says that the file has named fields, and so needs no header.
	JSON       bool
	headerless bool
}

func (e *NoHeaderError) Error() string {
	if e.JSON {
		return fmt.Sprintf("%s: JSON is read as a row an object, and these objects lack %s", e.File, strings.Join(e.Missing, "; "))
	}
	what := "the header"
	if e.headerless {
		what = "the first row"
	}
	return fmt.Sprintf("%s:%d: %s lacks %s", e.File, e.Line, what, strings.Join(e.Missing, "; "))
}

// ErrEmpty is the cause of the error for a file with no rows at all.
var ErrEmpty = errors.New("the file is empty")

// findHeader reads up to the header. readings calls try with each way to split the next row into
// cells, until try returns true.
func (r *Reader) findHeader(readings func(try func() bool) error) error {
	var nearest *NoHeaderError
	var above []row
	for len(above) <= MaxTitleRows {
		var found bool
		var widest row
		err := readings(func() bool {
			if r.blankFrom(0) {
				widest = row{}
				return true
			}
			names := r.names()
			missing := r.layout.Missing(names)
			if found = len(missing) == 0; found {
				r.header = names
				return true
			}
			if nearest == nil || len(missing) < len(nearest.Missing) {
				nearest = &NoHeaderError{File: r.name, Line: r.line, Missing: missing, headerless: r.layout.Headerless}
			}
			if r.width() > widest.width() && (widest.starts == nil || r.delimited.separator != ' ') {
				widest.build(names)
				widest.line = r.line
			}
			return false
		})
		switch {
		case errors.Is(err, io.EOF) && nearest == nil:
			return fmt.Errorf("%s: %w", r.name, ErrEmpty)
		case errors.Is(err, io.EOF):
			return nearest
		case err != nil:
			return r.Errorf("%w", err)
		case found:
			if r.replay = r.layout.Headerless; r.replay {
				return nil
			}
			return r.refuseDataIn(above)
		case widest.starts == nil:
		case r.layout.Headerless && !r.layout.Titled:
			return nearest
		default:
			above = append(above, widest)
		}
	}
	return nearest
}

// refuseDataIn keeps rows from being lost as a title, as when a sort has moved the header down.
func (r *Reader) refuseDataIn(title []row) error {
	for _, above := range title {
		numbers := 0
		for i := range above.width() {
			if _, ok := ParseTime(above.cell(i), Microseconds); ok {
				numbers++
			}
		}
		if above.width() == len(r.header) && numbers >= 2 {
			return fmt.Errorf("%s:%d: this row looks like data, but the header is below it on line %d", r.name, above.line, r.line)
		}
	}
	return nil
}

// TrimZeroDecimals gives "7" for "7.0", which is how pandas saves a whole number in a column with a gap, and for "7,0".
func TrimZeroDecimals(label string) string {
	whole, decimals, hasPoint := strings.Cut(label, ".")
	if !hasPoint && !strings.HasSuffix(label, "000") { // which may be thousands
		whole, decimals, _ = strings.Cut(label, ",")
	}
	if whole != "" && decimals != "" && strings.Trim(decimals, "0") == "" && strings.Trim(whole, "-0123456789") == "" {
		return whole
	}
	return label
}
