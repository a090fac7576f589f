package table

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// plainDigits is the most that always fit 64 bits.
const plainDigits = 19

var powersOfTen = [plainDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// plainDecimal reads the usual number, -12.345, as a whole number and how many of its digits are decimals.
// "data inspect" of ten times the CMU data takes 18 % less CPU time with it than with strconv.ParseFloat,
// and "score" on scores with every digit 15 % less.
func plainDecimal(cell []byte) (digits uint64, decimals int, negative, ok bool) {
	if negative = len(cell) > 0 && cell[0] == '-'; negative {
		cell = cell[1:]
	}
	whole := 0
	for ; whole < len(cell) && cell[whole]-'0' <= 9; whole++ {
		digits = 10*digits + uint64(cell[whole]-'0')
	}
	if whole == len(cell) {
		return digits, 0, negative, 0 < whole && whole <= plainDigits
	} else if cell[whole] != '.' || len(cell) == 1 || len(cell) > plainDigits+1 {
		return 0, 0, false, false
	}
	cell = cell[whole+1:]
	if n := len(cell); n >= 8 {
		// Always three words, since a loop over the varying number of a score's decimals would be mispredicted.
		middle := min(n, 16)
		first, bad1 := lastDigits(cell, 8)
		second, bad2 := lastDigits(cell[middle-8:], middle-8)
		third, bad3 := lastDigits(cell[n-8:], n-middle)
		return ((1e8*digits+first)*powersOfTen[middle-8]+second)*powersOfTen[n-middle] + third, n, negative, bad1|bad2|bad3 == 0
	}
	for _, c := range cell {
		if c-'0' > 9 {
			return 0, 0, false, false
		}
		digits = 10*digits + uint64(c-'0')
	}
	return digits, len(cell), negative, true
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
