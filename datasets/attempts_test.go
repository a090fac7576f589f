package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
)

// samples gives each of two subjects these texts.
func samples(texts ...string) (recordings []Recording) {
	for _, subject := range []string{"a", "b"} {
		for i, text := range texts {
			r := typing(fmt.Sprintf("%s///%d", subject, i), text)
			if r.Len() >= minRepeatedStart {
				r.Release[0] += int64(len(recordings)) // or it would be dropped as a repeat
			}
			recordings = append(recordings, r)
		}
	}
	return recordings
}

func prose(lengths ...int) (recordings []Recording) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i, length := range lengths {
		text := make([]byte, length)
		for j := range text {
			text[j] = byte('a' + rng.IntN(26))
		}
		recordings = append(recordings, typing(fmt.Sprintf("s///%d", i), string(text)))
	}
	return recordings
}

func attemptsOf(t rapid.TB, options Options, recordings ...Recording) *Attempts {
	t.Helper()
	a, err := NewAttempts(build(t, recordings...), options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// outline gives the kind of text and each attempt's size, with - for a failed acquisition.
func (a *Attempts) outline() string {
	text := a.Text
	for i, attempt := range a.List {
		if attempt.Failed {
			text += " -"
		} else {
			text += fmt.Sprint(" ", a.Keystrokes(int32(i)).Len())
		}
	}
	return text
}

func TestKindsOfTextAndTheirCuts(t *testing.T) {
	for _, c := range []struct {
		recordings      []Recording
		options, custom Options
		want            string
	}{
		{recordings: samples("abc", "abd", "abc"), want: "fixed 3 - 3 3 - 3"},
		{recordings: samples("abc", "abcd"), want: "free 3 4 3 4"}, // half is not over half
		{recordings: samples("a", "a"), want: "free - - - -"},
		{recordings: prose(1, 99, 99, 160), want: "free - 99 99 160"},
		{recordings: prose(49, 99, 100, 160), want: "free 49 99 100 160"},
		{recordings: prose(49, 99, 101, 160), want: "free - 50 50 50 50 50 50"},
		{prose(100, 101), Options{Text: Free, Cut: "50", Features: "Standard, hold", Dither: "0s"}, Options{}, "free 50 50 50 50"},
		{prose(100, 101), Options{Cut: "whole"}, Options{Cut: "whole"}, "free 100 101"},
		{prose(7, 2), Options{Cut: "3"}, Options{Cut: "3"}, "free 3 3 -"},
		{prose(7, 1), Options{Cut: "1000ms/400ms"}, Options{Cut: "1s/400ms"}, "free 5 5 3 -"},
		{samples("abc", "abc"), Options{Text: Free}, Options{Text: Free}, "free 3 3 3 3"},
		{samples("ab", "abc", "abc", "x", "y"), Options{Text: Fixed}, Options{Text: Fixed}, "fixed - 3 3 - - - 3 3 - -"},
	} {
		a := attemptsOf(t, c.options, c.recordings...)
		wantEqual(t, a.outline(), c.want)
		wantEqual(t, a.Custom, c.custom)
	}
}

func TestOptionsThatDoNotFit(t *testing.T) {
	for cause, options := range map[string]Options{
		`did you mean "fixed"`: {Text: "fix"}, "fixed text is not cut": {Cut: "2"}, "from 2 to": {Cut: "1"},
		"at most 100 steps": {Cut: "101s/1s"}, "at least 1ms": {Cut: "5s/0s"}, "write a number": {Cut: "5/1"},
		`did you mean "hold"`: {Features: "holds"}, "not every keystroke": {Features: "motion"},
		`"2s": write a width`: {Dither: "2s"}, `"-1ms": write a width`: {Dither: "-1ms"},
	} {
		_, err := NewAttempts(build(t, samples("abc")...), options)
		wantError(t, err, cause)
	}
	_, err := NewAttempts(build(t, prose(5, 6)...), Options{Text: Fixed})
	wantError(t, err, "no two recordings")
}

func TestSeveralPasswords(t *testing.T) {
	texts := slices.Concat(slices.Repeat([]string{"opensesame"}, 7), slices.Repeat([]string{"hunter2"}, 4), slices.Repeat([]string{"opensesme"}, 3), []string{"huntr2"})
	_, err := NewAttempts(build(t, samples(texts...)...), Options{})
	wantError(t, err, "free\n  --password 1   14 recordings of 10 keystrokes\n  --password 2   8 recordings of 7 keystrokes")
	if message := fmt.Sprint(err); strings.Contains(message, "sesame") || strings.Contains(message, "--password 3") {
		t.Errorf("the text or a typo is listed: %s", message)
	}
	wantEqual(t, attemptsOf(t, Options{Text: Free}, samples(texts...)...).Text, Free)

	d, err := tryBuild(Builder{}, 2, samples(texts...)...)
	wantEqual(t, err, nil)
	a, err := NewAttempts(d, Options{})
	wantEqual(t, err, nil)
	wantEqual(t, a.outline(), "fixed 7 7 7 7 - 7 7 7 7 -")
	wantEqual(t, d.Notes, []Note{{"recordings of other passwords", 20, true}})
	wantEqual(t, strings.Join(d.KeyNames, ""), "2ehnrtu")

	_, err = tryBuild(Builder{}, 3, samples(texts...)...)
	wantError(t, err, "that subjects repeat is 2")
}

func TestARepeatedTypoIsAFailedAcquisition(t *testing.T) {
	for _, typo := range []string{"1243", "12", "199\b\b234"} {
		for _, password := range []string{"1234", "123456789"} {
			typed := typo
			if len(typo) >= 4 {
				typed += password[4:]
			}
			texts := append(slices.Repeat([]string{password}, 7), typed, typed, typed)
			wantEqual(t, strings.Count(attemptsOf(t, Options{}, samples(texts...)...).outline(), "-"), 6)
		}
	}
}

func TestSimilarPasswordsAreNotTypos(t *testing.T) {
	for _, second := range []int{3, 5} {
		texts := append(slices.Repeat([]string{"password1"}, 5), slices.Repeat([]string{"password2"}, second)...)
		_, err := NewAttempts(build(t, samples(texts...)...), Options{})
		wantError(t, err, "--password 2")
	}
}

func TestWindowsHoldWhatIsPressedAndReleasedInside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var k Keystrokes
		press := int64(0)
		for range rapid.IntRange(1, 25).Draw(t, "keystrokes") {
			k.Keys, k.Press = append(k.Keys, 0), append(k.Press, press)
			k.Release = append(k.Release, press+1000*rapid.Int64Range(-1, 12).Draw(t, "hold"))
			press += 1000 * rapid.Int64Range(0, 40).Draw(t, "pause")
		}
		window, step := 1000*rapid.Int64Range(1, 30).Draw(t, "window"), 1000*rapid.Int64Range(1, 12).Draw(t, "step")
		var got, want [][]int
		for start := int64(0); start <= press; start += step {
			var inside []int
			for i := range k.Keys {
				if start <= k.Press[i] && k.Press[i] < start+window && k.Release[i] <= start+window {
					inside = append(inside, i)
				}
			}
			if inside != nil {
				want = append(want, inside)
			}
		}
		for span := range (Cut{Window: time.Duration(window) * time.Microsecond, Step: time.Duration(step) * time.Microsecond}).Spans(k) {
			got = append(got, span.Indexes(k))
		}
		wantEqual(t, got, want)
	})
}

func FuzzParseCut(f *testing.F) {
	for _, seed := range []string{"whole", "50", "+2", "5s/1s", "1.5s", "0", "1ms/2562047h", "2562047h", "-5s/-1s", "/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cut, err := ParseCut(text)
		if err != nil {
			return
		}
		if again, err := ParseCut(cut.String()); err != nil || again != cut {
			t.Errorf("%v came back as %v, %v", cut, again, err)
		}
		k := typing("s", "abcdef").Keystrokes
		if spans := slices.Collect(cut.Spans(k)); len(spans) > (maxOverlap+1)*k.Len() {
			t.Errorf("%v gives %d spans", cut, len(spans))
		}
	})
}

func TestFeaturesByHand(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, "hold[0]=100 hold[1]=40 hold[2]=70 press-to-press[0]=80 press-to-press[1]=120 " +
			"release-to-press[0]=-20 release-to-press[1]=80 size[0]=1 size[1]=2 size[2]=6"},
		{Options{Features: "press-to-release,release-to-release,averages"}, "release-to-release[0]=20 release-to-release[1]=150 " +
			"press-to-release[0]=120 press-to-release[1]=190 release-to-release-mean=85 press-to-release-mean=155"},
		{Options{Features: "averages"}, "hold-mean=70 press-to-press-mean=100 release-to-press-mean=30 size-mean=3"},
		{Options{Text: Free}, "hold-mean=70 hold-sd=24.49 release-to-press-mean=30 release-to-press-sd=50 backspaces=33.33"},
		{Options{Text: Free, Cut: "2"}, "hold-mean=70 hold-sd=30 release-to-press-mean=-20 release-to-press-sd=0 backspaces=50"},
	} {
		recordings := samples("a\bc")
		for i, r := range recordings {
			r.Press, r.Release = []int64{0, 80_000, 200_000}, []int64{100_000, 120_000, 270_000}
			recordings[i] = r.with("size", 1, 2, 6)
		}
		a := attemptsOf(t, c.options, recordings...)
		var got []string
		for i, value := range a.Features.Append(nil, a.Keystrokes(0)) {
			got = append(got, fmt.Sprintf("%s=%.4g", a.Features.Names[i], value))
		}
		wantEqual(t, strings.Join(got, " "), c.want)
		wantEqual(t, len(a.Features.Names), len(got))
	}
}

func TestDitherIsUniformRepeatableAndTheSameInEveryWindow(t *testing.T) {
	whole := attemptsOf(t, Options{Cut: "whole", Dither: "16ms"}, prose(2000, 3)...)
	windows := attemptsOf(t, Options{Cut: "1s/200ms", Dither: "16ms"}, prose(2000, 3)...)
	noisy, clean := whole.Keystrokes(0), prose(2000)[0]
	wantEqual(t, whole.Custom.Dither, "16ms")
	wantEqual(t, whole.Recordings[0].Press, clean.Press)
	wantEqual(t, windows.Keystrokes(7), noisy.Slice(7, 12))
	var squares float64
	for i := range clean.Keys {
		if noise := noisy.Press[i] - clean.Press[i]; max(noise, -noise) > 8000 {
			t.Fatalf("press %d moved by %d microseconds", i, noise)
		}
		squares += math.Pow(float64(noisy.Hold(i)-clean.Hold(i)), 2)
	}
	// A hold has the noise of both its ends.
	if sd, want := math.Sqrt(squares/2000), 16_000/math.Sqrt(6); math.Abs(sd/want-1) > 0.05 {
		t.Errorf("holds vary by %.0f microseconds, want %.0f", sd, want)
	}
}

func TestQuoted(t *testing.T) {
	password, pin := attemptsOf(t, Options{}, samples("open.sesame")...), attemptsOf(t, Options{}, samples("4711")...)
	free := attemptsOf(t, Options{}, samples("meet me at the old mill tonight", "the value is wrong")...)
	for _, c := range []struct {
		attempts *Attempts
		message  string
		want     bool
	}{
		{password, "KeyError: 'OPEN.SESAME'", true},
		{password, "bad keys ['s', 'e', 's', 'a', 'm', 'e']", true},
		{password, "cannot open the model", false},
		{password, "", false},
		{pin, "unexpected 4-7-1-1", true},
		{pin, "line 471", false},
		{free, "cannot parse 'at the old mill tonight'", true},
		{free, "keys: [t h e space o l d space m i l l]", true},
		{free, "the value is missing", false},
	} {
		if got := c.attempts.Quoted(c.message); got != c.want {
			t.Errorf("%q: got %v", c.message, got)
		}
	}
}
