package table

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Unit is a unit of time, as a power of ten of microseconds.
type Unit int

// The units of time.
const (
	Seconds      Unit = 6
	Milliseconds Unit = 3
	Microseconds Unit = 0
	Nanoseconds  Unit = -3
)

// UnitNames are the short names of the units, from the longest unit down.
var UnitNames = []string{"s", "ms", "us", "ns"}

// UnitNamed returns the unit that one of UnitNames stands for.
func UnitNamed(name string) (Unit, bool) {
	for i, known := range UnitNames {
		if name == known {
			return Seconds - Unit(3*i), true
		}
	}
	return 0, false
}

// maxDigits is how many digits a time may have in microseconds, so that sums of a few cannot overflow.
const maxDigits = 18

// ParseTime turns a decimal number of some unit into microseconds, exactly, rounding half away from zero.
func ParseTime(cell []byte, unit Unit) (int64, bool) {
	digits, decimals, negative, ok := plainDecimal(cell)
	if shift := int(unit) - decimals; ok && shift >= 0 && digits < powersOfTen[maxDigits-shift] {
		return signed(int64(digits*powersOfTen[shift]), negative), true
	}
	return parseAnyTime(cell, unit)
}

func signed[T int64 | float64](x T, negative bool) T {
	if negative {
		return -x
	}
	return x
}

// parseAnyTime also takes a plus sign, an exponent and any number of digits.
func parseAnyTime(cell []byte, unit Unit) (int64, bool) {
	negative := len(cell) > 0 && cell[0] == '-'
	if negative || len(cell) > 0 && cell[0] == '+' {
		cell = cell[1:]
	}
	shift := int(unit)
	if e := bytes.IndexAny(cell, "eE"); e >= 0 {
		exponent, err := strconv.ParseInt(string(cell[e+1:]), 10, 10)
		if err != nil {
			return 0, false
		}
		cell, shift = cell[:e], shift+int(exponent)
	}
	whole, fraction, _ := bytes.Cut(cell, []byte{'.'})
	var space [32]byte
	digits := append(append(space[:0], whole...), fraction...)
	if len(digits) == 0 || len(bytes.TrimLeft(digits, "0123456789")) > 0 {
		return 0, false
	}
	var micros int64
	kept := len(whole) + shift
	for i := range max(kept, 0) {
		if micros >= int64(powersOfTen[maxDigits-1]) {
			return 0, false
		}
		if micros *= 10; i < len(digits) {
			micros += int64(digits[i] - '0')
		}
	}
	if kept >= 0 && kept < len(digits) && digits[kept] >= '5' {
		micros++
	}
	return signed(micros, negative), true
}

// Time returns cell i, a number of some unit, in microseconds.
func (r *Reader) Time(i int, unit Unit) int64 {
	digits, decimals, negative, ok := plainDecimal(r.Raw(i))
	if shift := int(unit) - decimals; ok && shift >= 0 && digits < powersOfTen[maxDigits-shift] && r.admitsPoint(decimals) {
		return signed(int64(digits*powersOfTen[shift]), negative)
	}
	// No one groups the digits of whole seconds, and where semicolons part cells, points may group them.
	mayGroup := ","
	if unit == Seconds {
		mayGroup = ""
	} else if r.Separator() == ';' {
		mayGroup = ",."
	}
	cell := r.withPoint(i, mayGroup)
	micros, ok := ParseTime(cell, unit)
	if !ok {
		problem := "is not a number"
		if x, err := strconv.ParseFloat(string(cell), 64); len(cell) == 0 {
			problem = "is empty"
		} else if err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			problem = "is too large for a time: check its unit"
		}
		r.Fail(i, problem)
	}
	return micros
}

// Float returns cell i as a number. An empty cell, NA, N/A, null and None are NaN.
func (r *Reader) Float(i int) float64 {
	raw := r.Raw(i)
	if digits, decimals, negative, ok := plainDecimal(raw); ok && r.admitsPoint(decimals) {
		return signed(quotient(digits, powersOfTen[decimals]), negative)
	}
	if r.admitsPoint(1) {
		if x, err := strconv.ParseFloat(string(raw), 64); err == nil {
			return x
		}
	}
	mayGroup := ","
	if r.Separator() == ';' {
		mayGroup = ""
	}
	cell := r.withPoint(i, mayGroup)
	if len(cell) == 0 {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(string(cell), 64)
	if err == nil {
		return x
	}
	if !IsMissing(string(cell)) {
		r.Fail(i, "is not a number")
	}
	return math.NaN()
}

// IsMissing reports whether a cell is one of the words that Float takes for no number.
func IsMissing(cell string) bool {
	word := Fold(cell)
	return word == "na" || word == "null" || word == "none"
}

// admitsPoint reports whether a number with this many decimals needs no look at its mark.
func (r *Reader) admitsPoint(decimals int) bool {
	return decimals == 0 || r.decimalMark == '.' && r.markInDoubt == nil
}

var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3})+(\.\d+)?|(\.\d{3})+(,\d+)?)$`)
})

// withPoint returns cell i with a decimal point and no grouping of digits. A file must keep to one
// decimal mark, since otherwise 1,234 could be either of two numbers. If the mark is one of mayGroup,
// the file must also have a number that shows it to be decimal.
func (r *Reader) withPoint(i int, mayGroup string) []byte {
	cell := r.Cell(i)
	commas, points := bytes.Count(cell, []byte{','}), bytes.Count(cell, []byte{'.'})
	var mark byte
	switch {
	case commas+points == 0:
		return cell
	case commas+points == 1:
		mark = ".,"[commas]
		if settled := r.decimalMark != 0 && r.markInDoubt == nil; settled || strings.IndexByte(mayGroup, mark) < 0 || !grouped().Match(cell) {
			r.markInDoubt = nil
		} else if r.decimalMark == 0 {
			r.markInDoubt = r.cellError(i, "has a mark that may stand before decimals or thousands: save the numbers with a decimal point and no grouping")
		}
	case !grouped().Match(cell):
		return cell
	default:
		mark = '.' + ',' - cell[bytes.IndexAny(cell, ".,")]
	}
	if r.decimalMark == 0 {
		r.decimalMark = mark
	}
	if mark != r.decimalMark {
		r.Fail(i, "has another decimal mark than the numbers before it: save them all with one mark and no grouping")
	}
	if commas == 0 && mark == '.' {
		return cell
	}
	r.number = r.number[:0]
	for _, c := range cell {
		if c == mark {
			r.number = append(r.number, '.')
		} else if c != '.' && c != ',' {
			r.number = append(r.number, c)
		}
	}
	return r.number
}
