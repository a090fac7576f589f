package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func mustParseAsStrconv(t *testing.T, cell string) bool {
	t.Helper()
	digits, decimals, negative, ok := plainDecimal([]byte(cell))
	if !ok {
		return false
	}
	got := signed(quotient(digits, powersOfTen[decimals]), negative)
	if want, err := strconv.ParseFloat(cell, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q is %v, want %v (%v)", cell, got, want, err)
	}
	return true
}

func TestDecimalsAreParsedExactly(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 0))
	for range 100_000 {
		digits := fmt.Sprintf("%019d", rng.Uint64N(1e19)>>rng.IntN(64))[rng.IntN(plainDigits):]
		point := rng.IntN(len(digits))
		// These lie halfway between two floats.
		tie := fmt.Sprintf("%d.5", 1<<52+rng.Uint64N(1<<52))
		for _, cell := range []string{"-"[:rng.IntN(2)] + digits[:point] + "." + digits[point:], tie, tie + "01"} {
			if !mustParseAsStrconv(t, cell) {
				t.Fatalf("%q is not read", cell)
			}
		}
	}
}

func FuzzPlainDecimal(f *testing.F) {
	for _, cell := range []string{"-0.0", ".5", "1.", "-", "0.1234567:", "0.123/4567", "1.2345678e-05", "9.999999999999999999", "18446744073709551615.1"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) { mustParseAsStrconv(t, cell) })
}
