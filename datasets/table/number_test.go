package table_test

import (
	"math/big"
	"os"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/keybench/keybench/datasets/table"
	_ "github.com/keybench/keybench/internal/testseed"
)

var decimals = rapid.StringMatching(`[-+]?([0-9]{1,20}(\.[0-9]{0,12})?|\.[0-9]{1,20})([eE][-+]?[0-9]{1,2})?`)

func TestParseTimeIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := decimals.Draw(t, "text")
		unit, _ := table.UnitNamed(rapid.SampledFrom(table.UnitNames).Draw(t, "unit"))
		exact, _ := new(big.Rat).SetString(text)
		scale, _ := new(big.Rat).SetString("1e" + strconv.Itoa(int(unit)))
		want, err := strconv.ParseInt(exact.Mul(exact, scale).FloatString(0), 10, 64) // FloatString rounds half away from zero
		got, ok := table.ParseTime([]byte(text), unit)
		if fits := err == nil && max(want, -want) < 1e18; ok && got != want || !ok && fits {
			t.Fatalf("got %d, %v; want %d", got, ok, want)
		}
	})
}

func TestParseTimeRefusesWhatIsNoNumber(t *testing.T) {
	for _, text := range []string{"", "-", ".", "1.2.3", "1e", "e5", "--1", "NaN", "0x10", "1 2", "1e30", "1e99999"} {
		if got, ok := table.ParseTime([]byte(text), table.Milliseconds); ok {
			t.Errorf("%q gives %d", text, got)
		}
	}
}

func TestFloatAgreesWithStrconv(t *testing.T) {
	path := write(t, "a.csv", "")
	rapid.Check(t, func(t *rapid.T) {
		text := decimals.Draw(t, "text")
		must(0, os.WriteFile(path, []byte("name,value\nx,"+text), 0o600))
		r := must(table.Open(path, layout))
		defer r.Close()
		if want := must(strconv.ParseFloat(text, 64)); !r.Next() || r.Float(1) != want {
			t.Fatalf("got %v, want %v", r.Float(1), want)
		}
	})
}
