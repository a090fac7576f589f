package scorefile

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// score is readScore with a shortcut for the usual cell. The first such cell goes the long way,
// which holds the rest of the file to decimal points.
func (p *plainRows) score(column int) float64 {
	x, ok := parseDecimal(p.Raw(column))
	if ok && p.hasPoints {
		return x
	}
	p.hasPoints = p.hasPoints || ok
	return readScore(p.Reader, column)
}

// maxDigits is the most that always fit 64 bits.
const maxDigits = 19

var powersOfTen = func() (powers [maxDigits + 1]uint64) {
	powers[0] = 1
	for i := range maxDigits {
		powers[i+1] = 10 * powers[i]
	}
	return powers
}()

// parseDecimal gives what strconv.ParseFloat does for a number such as -1.25, with up to maxDigits digits.
// On scores with every digit, it takes 15 % off the CPU time of the whole command.
func parseDecimal(cell []byte) (x float64, ok bool) {
	if len(cell) == 0 {
		return 0, false
	}
	var sign, digits uint64
	if cell[0] == '-' {
		sign = 1
	}
	if cell = cell[sign:]; len(cell) > maxDigits+1 {
		return 0, false
	}
	for ; len(cell) > 0 && cell[0]-'0' <= 9; cell = cell[1:] {
		digits = 10*digits + uint64(cell[0]-'0')
	}
	if len(cell) < 2 || cell[0] != '.' {
		return 0, false
	}
	cell = cell[1:]
	divisor := powersOfTen[len(cell)]
	if n := len(cell); n >= 8 {
		// Always three words, since a loop over the varying number of decimals would be mispredicted.
		middle := min(n, 16)
		first, bad1 := lastDigits(cell, 8)
		second, bad2 := lastDigits(cell[middle-8:], middle-8)
		third, bad3 := lastDigits(cell[n-8:], n-middle)
		if bad1|bad2|bad3 != 0 {
			return 0, false
		}
		digits, cell = ((1e8*digits+first)*powersOfTen[middle-8]+second)*powersOfTen[n-middle]+third, nil
	}
	for _, c := range cell {
		if c-'0' > 9 {
			return 0, false
		}
		digits = 10*digits + uint64(c-'0')
	}
	return math.Float64frombits(math.Float64bits(quotient(digits, divisor)) | sign<<63), true
}

// lastDigits reads the last count of eight bytes as a number. bad is 0 if those are all digits.
func lastDigits(text []byte, count int) (number, bad uint64) {
	const each = 0x0101010101010101
	word := (binary.LittleEndian.Uint64(text) ^ '0'*each) & (math.MaxUint64 << uint(64-8*count))
	bad = (word | (word + 6*each)) & (0xf0 * each)
	// Neighbors join: eight digits to four pairs, to two fours, to one number.
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10_000 + word>>32) & 0xffffffff, bad
}

// quotient is the float nearest to a / b. It divides to 62 bits or more, and sets the last if anything remains,
// so that the conversion rounds as the exact value would.
func quotient(a, b uint64) float64 {
	aShift, bShift := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	a, b = a<<aShift, b<<bShift
	whole, rest := bits.Div64(a>>2, a<<62, b)
	return float64(int64(whole|min(rest, 1))) * math.Float64frombits(uint64(1023-62+bShift-aShift)<<52)
}
