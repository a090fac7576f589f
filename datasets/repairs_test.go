package datasets

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// study has 4 subjects with 3 sessions of 4 recordings, on a calendar clock. Recording 12 is the second subject's first.
func study(keystrokes int) (recordings []Recording) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 48 {
		r := Recording{Subject: fmt.Sprint("S", i/12), Session: fmt.Sprint(i / 4 % 3), Sample: fmt.Sprint(i % 4)}
		now := year2024 + int64(i)*aDay
		for key := range keystrokes {
			now += 100_000 + rng.Int64N(200_000)
			r.Keys, r.Press, r.Release = append(r.Keys, uint16('a'+key%26)), append(r.Press, now), append(r.Release, now+50_000+rng.Int64N(80_000))
		}
		recordings = append(recordings, r)
	}
	return recordings
}

func (r Recording) copyAs(subject, session string) Recording {
	r.Subject, r.Session, r.Keystrokes = subject, session, r.Pick(indexesTo(r.Len()))
	return r
}

func scale(recordings []Recording, times, over int64) []Recording {
	for _, r := range recordings {
		start := r.Press[0]
		for i := range r.Keys {
			r.Press[i], r.Release[i] = start+(r.Press[i]-start)*times/over, start+(r.Release[i]-start)*times/over
		}
	}
	return recordings
}

func TestRepeatsGiveTheCleanDataset(t *testing.T) {
	clean := build(t, study(10)...)
	for what, change := range map[string]func([]Recording) []Recording{
		"repeated keystrokes": func(all []Recording) []Recording {
			all[5].Keystrokes = all[5].Pick([]int{0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1})
			return append(all, all[7].copyAs("S0", "1"))
		},
		"repeated recordings": func(all []Recording) []Recording {
			for _, r := range all[:4] {
				all = append(all, r.copyAs("S0", "7"), r.copyAs("S0", "8").later(100*aDay))
			}
			return append(all, all[0].copyAs("S3", "9").later(100*aDay))
		},
		"keystrokes of the recording before, in a cumulative log": func(all []Recording) []Recording {
			for i := 1; i < 12; i++ {
				all[i].Keystrokes = concat(all[i-1 : i+1])
			}
			return all
		},
	} {
		d := build(t, change(study(10))...)
		if d.Fingerprint != clean.Fingerprint || !slices.ContainsFunc(d.Notes, func(n Note) bool { return n.What == what && n.Dropped }) {
			t.Errorf("%s: another dataset, or the notes %v", what, d.Notes)
		}
	}
}

func TestShortRecordingsMayBeAlike(t *testing.T) {
	wantEqual(t, len(build(t, typing("s///1", "abcdefg"), typing("s///2", "abcdefg")).Recordings), 2)
}

func TestCopiesThatAreNoRepeatsAreRefused(t *testing.T) {
	pins := study(4)
	for i := range pins {
		pins[i].Session, pins[i].Sample = "0", fmt.Sprint(i)
	}
	for i := range 12 {
		pins = append(pins, pins[i].copyAs("S0", "1"))
	}
	texts := study(100)
	tail := texts[0].copyAs("S9", "0")
	tail.Keystrokes = tail.Slice(30, 100)
	for want, recordings := range map[string][]Recording{`"S0", session "1"`: pins, `"S9", session "0"`: append(texts, tail)} {
		if _, err := tryBuild(Builder{}, 0, recordings...); err == nil || !strings.Contains(err.Error(), want+` has the same keys and times as that of subject "S0", session "0"`) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestImpossibleKeystrokesAreDroppedAndCounted(t *testing.T) {
	const hour = 3600 * 1_000_000
	for name, c := range map[string]struct {
		from, to int
		change   func(press, release int64) (int64, int64)
	}{
		"release of 0":      {39, 40, func(press, _ int64) (int64, int64) { return press, 0 }},
		"press of 0":        {0, 1, func(_, release int64) (int64, int64) { return 0, release }},
		"both 0":            {0, 1, func(int64, int64) (int64, int64) { return 0, 0 }},
		"hold under -1 s":   {5, 6, func(press, _ int64) (int64, int64) { return press, press - 1_000_001 }},
		"one row back":      {5, 6, func(press, release int64) (int64, int64) { return press - hour, release - hour }},
		"the rest back":     {30, 40, func(press, release int64) (int64, int64) { return press - hour, release - hour }},
		"back over the end": {30, 40, func(press, release int64) (int64, int64) { return press - 4e6, release - 4e6 }},
	} {
		flawed, clean := study(40), study(40)
		for i := c.from; i < c.to; i++ {
			flawed[3].Press[i], flawed[3].Release[i] = c.change(flawed[3].Press[i], flawed[3].Release[i])
		}
		clean[3].remove(indexesTo(c.to)[c.from:])
		if d := build(t, flawed...); d.Fingerprint != build(t, clean...).Fingerprint || len(d.Notes) != 1 || d.Notes[0].Count != c.to-c.from {
			t.Errorf("%s: another dataset, or the notes %v", name, d.Notes)
		}
	}
}

func TestMovedRowsAreNoJumpOfTheClock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 150).Draw(t, "keystrokes")
		moved, rows := study(n)[0], indexesTo(n)
		from := rapid.IntRange(0, n-1).Draw(t, "from")
		to := rapid.IntRange(from, n).Draw(t, "to")
		moved.Keystrokes = moved.Pick(slices.Concat(rows[:from], rows[to:], rows[from:to]))
		wantEqual(t, build(t, moved), build(t, study(n)[0]))
	})
}

func TestALoggersJitterIsOnlyNoted(t *testing.T) {
	recordings := study(10)
	for _, r := range recordings {
		r.Release[4] = r.Press[4] - 3000
	}
	wantEqual(t, build(t, recordings...).Notes, []Note{{What: "negative holds", Count: len(recordings)}})
}

func TestPartOfTheDataThatIsWrongIsRefused(t *testing.T) {
	swap := func(part []Recording) {
		for i := range part {
			part[i].Press, part[i].Release = part[i].Release, part[i].Press
		}
	}
	for cause, change := range map[string]func(second []Recording){
		`subject "S1", session "0": the times are far shorter`: func(second []Recording) { scale(second, 1, 1000) },
		`subject "S1", session "1": the times are far longer`:  func(second []Recording) { scale(second[4:8], 1000, 1) },
		`session "2": the times are far shorter`:               func(second []Recording) { scale(second[8:], 1, 10) },
		`session "1": a recording's times`:                     func(second []Recording) { scale(second[5:6], 1, 1000) },
		`session "1": most releases come before`:               func(second []Recording) { swap(second[4:8]) },
		`session "0": every release of a recording`:            func(second []Recording) { swap(second[:1]) },
		`session "2": every release of a recording`:            func(second []Recording) { second[8].startAtZero(); swap(second[8:9]) },
		`12 of 480 releases come before`: func(second []Recording) {
			for _, r := range second {
				r.Press[4], r.Release[4] = r.Release[4], r.Press[4]
			}
		},
		`the subjects "S1" and "S1\u200b" differ`: func(second []Recording) { second[3].Subject += "\u200b" },
		`the subjects "S1" and "s1" differ`:       func(second []Recording) { second[3].Subject = "s1" },
		`the sessions "1" and "1.0" differ`:       func(second []Recording) { second[4].Session = "1.0" },
		`the sessions "1" and "1." differ`:        func(second []Recording) { second[4].Session = "1." },
		`subjects "S0" and "S1" have 4 recordings`: func(second []Recording) {
			for i, r := range study(10)[:4] {
				second[i] = r.copyAs("S1", "0").later(12 * aDay)
			}
		},
	} {
		all := study(10)
		change(all[12:24])
		_, err := tryBuild(Builder{}, 0, all...)
		wantError(t, err, cause)
	}
}

func TestTimesFromKeyToKeyAreNotTakenForAClock(t *testing.T) {
	all := study(10)
	for _, r := range all {
		for i := r.Len() - 1; i >= 0; i-- {
			sinceLast, hold := r.Press[i]-r.Press[max(i-1, 0)], r.Hold(i)
			r.Press[i], r.Release[i] = sinceLast, sinceLast+hold
		}
	}
	_, err := tryBuild(Builder{}, 0, all...)
	wantError(t, err, "needs a source of its own")
}

func TestTheUserSaysWhetherSpellingsAreOneID(t *testing.T) {
	for ids, want := range map[string][]string{"same": {"007", "7", "Ann"}, "different": {"007", "7", "7,0", "7.0", "Ann", "ann", "７"}} {
		d, err := tryBuild(Builder{Labels: LabelOptions{IDs: ids}}, 0,
			typing("Ann//1", "abc"), typing("ann//2", "ab"), typing("7//1", "abc"), typing("7.0//2", "ab"), typing("007", "ab"),
			typing("7,0//3", "ab"), typing("７//4", "ab"))
		wantEqual(t, err, nil)
		wantEqual(t, d.Subjects, want)
	}
}

func TestControlCharactersInLabelsAreSpelledOut(t *testing.T) {
	r := build(t, typing("a\x1b[2J/k\x00/1\n", "ab")).Recordings[0]
	wantEqual(t, []string{r.Subject, r.Keyboard, r.Session}, []string{`a\x1b[2J`, `k\x00`, `1\n`})
}
