package datasets

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// asciiKeys lets a byte stand for its key.
func asciiKeys() (names []string) {
	for c := range 128 {
		names = append(names, string(rune(c)))
	}
	names['\b'] = "backspace"
	return names
}

// typing presses a key every 200 ms for 80 ms. Its labels are subject/keyboard/session/sample.
func typing(labels, text string) Recording {
	parts := append(strings.Split(labels, "/"), "", "", "")
	r := Recording{Subject: parts[0], Keyboard: parts[1], Session: parts[2], Sample: parts[3]}
	for i, key := range []byte(text) {
		r.Keys, r.Press, r.Release = append(r.Keys, uint16(key)), append(r.Press, int64(i)*200_000), append(r.Release, int64(i)*200_000+80_000)
	}
	return r
}

func (r Recording) later(microseconds int64) Recording {
	for i := range r.Keys {
		r.Press[i], r.Release[i] = r.Press[i]+microseconds, r.Release[i]+microseconds
	}
	return r
}

func (r Recording) with(channel string, values ...float64) Recording {
	r.Channels = map[string][]float64{channel: values}
	return r
}

func tryBuild(b Builder, password int, pieces ...Recording) (*Dataset, error) {
	if err := b.Add(asciiKeys(), pieces); err != nil {
		return nil, err
	}
	return b.Build(password)
}

func build(t rapid.TB, pieces ...Recording) *Dataset {
	t.Helper()
	d, err := tryBuild(Builder{}, 0, pieces...)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

func wantEqual(t rapid.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func (d *Dataset) spelled() (texts []string) {
	for _, r := range d.Recordings {
		text := r.Session + "/" + r.Sample + ":"
		for _, key := range r.Keys {
			text += d.KeyNames[key]
		}
		texts = append(texts, text)
	}
	return texts
}

func TestNaturalOrder(t *testing.T) {
	ordered := []string{
		"", "0", "00", "2", "007", "7", "7a", "07b", "10", "99999999999999999999", "100000000000000000000",
		"-1", "S9", "s", "s02", "s2", "s2x9", "s2x10", "s10", "s-", "sa", "é",
	}
	for i, a := range ordered {
		for j, b := range ordered {
			if got := CompareNatural(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%q against %q: %d", a, b, got)
			}
		}
	}
}

func TestPiecesAndTheirOrderChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var wholes, pieces []Recording
		for _, labels := range rapid.SliceOfNDistinct(rapid.StringMatching(`(7|007|10)/[ab]/(2|10)/[12]`), 1, 12, rapid.ID).Draw(t, "labels") {
			text := rapid.StringMatching(`[a-e]{1,6}`).Draw(t, "text")
			pressures := rapid.SliceOfN(rapid.Float64Range(0, 1), len(text), len(text)).Draw(t, "pressures")
			wholes = append(wholes, typing(labels, text).with("pressure", pressures...))
			moved := typing(labels, text).with("pressure", pressures...).later(rapid.Int64Range(-1e15, 1e15).Draw(t, "clock"))
			for indexes := range slices.Chunk(rapid.Permutation(Span{0, int32(len(text)), noEnd}.Indexes(moved.Keystrokes)).Draw(t, "rows"), 3) {
				piece := moved
				piece.Keystrokes = moved.Pick(indexes)
				pieces = append(pieces, piece)
			}
		}
		wantEqual(t, build(t, rapid.Permutation(pieces).Draw(t, "order")...), build(t, wholes...))
	})
}

func TestTiedPressesKeepTheirOrder(t *testing.T) {
	d := build(t, typing("s", "c").later(5), typing("s", "b"), typing("s", "a"))
	wantEqual(t, d.spelled(), []string{"/:bac"})
}

func TestLabelsWithoutOrderAreNumberedByTime(t *testing.T) {
	d, err := tryBuild(Builder{SessionsByTime: true, SamplesByTime: true}, 0,
		typing("s//a/x", "d").later(40), typing("s//a/y", "c").later(30), typing("s//z/x", "a").later(10), typing("s//z/y", "b").later(20))
	wantEqual(t, err, nil)
	wantEqual(t, d.spelled(), []string{"1/1:a", "1/2:b", "2/1:c", "2/2:d"})
}

func TestFingerprintSeesAllContent(t *testing.T) {
	longer := typing("7/k/1/1", "ab")
	longer.Release[1]++
	seen := map[string]int{}
	for i, r := range []Recording{
		typing("7/k/1/1", "ab"), typing("007/k/1/1", "ab"), typing("7/l/1/1", "ab"), typing("7/k/2/1", "ab"), typing("7/k/1/2", "ab"),
		typing("7/k/11/", "ab"), typing("7/k/1/1", "ba"), typing("7/k/1/1", "ac"), longer,
		typing("7/k/1/1", "ab").with("size", 1, 2), typing("7/k/1/1", "ab").with("size", 1, 3), typing("7/k/1/1", "ab").with("x", 1, 2),
	} {
		fingerprint := build(t, r).Fingerprint
		if other, twice := seen[fingerprint]; twice {
			t.Errorf("recordings %d and %d have one fingerprint", other, i)
		}
		seen[fingerprint] = i
	}
	wantEqual(t, build(t, typing("s", "ab").with("x", math.NaN(), math.Inf(1))).Fingerprint, build(t, typing("s", "ab")).Fingerprint)
}

func TestFingerprintsOfStoredBaselinesStayValid(t *testing.T) {
	d := build(t, typing("7/k/1/1", "ab").with("size", math.Copysign(0, -1), math.NaN()))
	wantEqual(t, d.Fingerprint, "fa89d141df58ac253ad241c865d09ab369db9ef342895d03362a953ad3f686cf")
}

func TestChannelsThatSomeKeystrokesLack(t *testing.T) {
	d := build(t, typing("s", "ab").with("size", 1, 2), typing("s", "c").later(1e6))
	wantEqual(t, fmt.Sprint(d.Channels, d.PartialChannels, d.Recordings[0].Channels), "[] [size] map[size:[1 2 NaN]]")
}

func TestBuildRefusesWhatWouldGiveWrongFigures(t *testing.T) {
	holding := func(microseconds int64) []Recording {
		r := typing("s", "a")
		r.Release[0] = microseconds
		return []Recording{r}
	}
	foreignKey := typing("s", "a")
	foreignKey.Keys[0] = 128
	for cause, pieces := range map[string][]Recording{
		"no keystrokes":           {typing("s", "")},
		"median hold is 9.999 ms": holding(9_999),
		"times were rounded":      holding(0),
		"median hold is 1001 ms":  holding(1_001_000),
		`did you mean "pressure"`: {typing("s", "a").with("presure", 1)},
		"not among the key names": {foreignKey},
	} {
		_, err := tryBuild(Builder{}, 0, pieces...)
		wantError(t, err, cause)
	}
	odd := typing("s", "abc")
	odd.Release[1] = odd.Press[1] - 1
	wantEqual(t, build(t, odd).Notes, []Note{{What: "negative holds", Count: 1}})
}

func TestLimitOnKeys(t *testing.T) {
	var b Builder
	names := make([]string, MaxKeys)
	for i := range names {
		names[i] = fmt.Sprintf("button%d", i)
	}
	wantEqual(t, b.Add(names, nil), nil)
	wantError(t, b.Add([]string{"a"}, nil), "over 65535 different keys")
}

func TestExportIsExactAndInert(t *testing.T) {
	r := typing("=1+1//a,b", "a=").with("size", 0.1, math.NaN())
	r.Release[0], r.Press[1], r.Release[1] = -5, 200_001, 300_010
	var out strings.Builder
	wantEqual(t, build(t, r).Export(&out), nil)
	wantEqual(t, out.String(), `subject,keyboard,session,sample,key,press_ms,release_ms,size
'=1+1,,"a,b",,a,0.000,-0.005,0.1
'=1+1,,"a,b",,'=,200.001,300.010,
`)
}
