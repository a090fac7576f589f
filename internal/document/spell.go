package document

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Undefined stands for a figure that has no value, and Failed for one that a plugin's failure cost.
const (
	Undefined = "n/a"
	Failed    = "failed"
)

const plusMinus = " ± "

// MeanAndSD joins two spelled figures, as in "4.10 ± 0.10%". An SD that is undefined or 0 is left out.
func MeanAndSD(mean, sd string) string {
	if sd == Undefined || strings.Trim(sd, "0.%") == "" {
		return mean
	}
	return strings.TrimSuffix(mean, "%") + plusMinus + sd
}

// Percent spells a fraction, such as 0.0867 as "8.67%". A rate that is not 0 never reads as 0.
func Percent(fraction float64) string {
	switch size := math.Abs(fraction); {
	case math.IsNaN(fraction):
		return Undefined
	case size > 0 && size < 0.0001:
		return strconv.FormatFloat(100*fraction, 'f', 1-int(math.Floor(math.Log10(100*size))), 64) + "%"
	}
	return fmt.Sprintf("%.2f%%", 100*fraction)
}

// Points is Percent without its sign, for a table whose heading has it.
func Points(fraction float64) string { return strings.TrimSuffix(Percent(fraction), "%") }

// Interval spells two fractions as in "7.10-10.52%".
func Interval(bounds *[2]float64) string {
	if bounds == nil {
		return Undefined
	}
	return Points(bounds[0]) + "-" + Percent(bounds[1])
}

// Number spells a value with so many decimals; -1 gives as many as it takes to read it back.
func Number(value float64, decimals int) string {
	if math.IsNaN(value) {
		return Undefined
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Count spells a whole number with commas between the thousands.
func Count(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// OneLine replaces line breaks and other control characters, which could drive a terminal or break a table or XML.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point) {
			return ' '
		}
		return r
	}, text)
}

// Slug keeps the ASCII letters and digits, which LaTeX and every system accept in a name.
func Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return fmt.Sprintf("%.150s", strings.Join(words, "-"))
}

// Capitalize makes the first letter a capital.
func Capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Command joins words so that a POSIX shell splits them again.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		special := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./,=:+@", r)
		}
		if quoted[i] = word; word == "" || strings.ContainsFunc(word, special) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
