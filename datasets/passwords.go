package datasets

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/keybench/keybench/datasets/keys"
)

const (
	// minRepeats is how often a subject types a key sequence before it counts as repeated.
	minRepeats = 3
	// maxPasswords bounds the search; in a set where everyone has their own, only the commonest are listed.
	maxPasswords = 20
	// longestComparison bounds the quadratic cost of telling a typo from another password.
	longestComparison = 256
)

// sequence is a key sequence that at least one recording has.
type sequence struct {
	keys []uint16
	// repeated counts the recordings of those subjects who typed it at least minRepeats times.
	recordings, repeated int
	// subject and own count one subject's recordings at a time.
	subject, own int
}

// sequences returns the commonest key sequence and those that subjects repeat, commonest first.
func (d *Dataset) sequences() (commonest sequence, repeated []sequence) {
	var all []sequence
	index := map[uint64]int{}
	seed, subject := maphash.MakeSeed(), 0
	var packed []byte
	runs(d.Recordings, sameSubject, func(own []Recording) {
		subject++
		for i := range own {
			packed = packed[:0]
			for _, key := range own[i].Keys {
				packed = append(packed, byte(key), byte(key>>8))
			}
			hash := maphash.Bytes(seed, packed)
			at, known := index[hash]
			if !known {
				at, index[hash] = len(all), len(all)
				all = append(all, sequence{keys: own[i].Keys})
			}
			all[at].count(subject)
		}
	})
	for _, s := range all {
		if s.recordings > commonest.recordings {
			commonest = s
		}
		if s.repeated > 0 && len(s.keys) >= minKeystrokes {
			repeated = append(repeated, s)
		}
	}
	slices.SortStableFunc(repeated, func(a, b sequence) int { return cmp.Compare(b.recordings, a.recordings) })
	return commonest, repeated
}

func (s *sequence) count(subject int) {
	if s.subject != subject {
		s.subject, s.own = subject, 0
	}
	s.recordings++
	if s.own++; s.own == minRepeats {
		s.repeated += minRepeats
	} else if s.own > minRepeats {
		s.repeated++
	}
}

// passwords picks the different texts among the repeated sequences. There are none unless most
// recordings are repeats. A sequence is no text of its own if it is a typo of one over twice as common,
// or a small fraction of the commonest.
func (d *Dataset) passwords(repeated []sequence) []sequence {
	repeats := 0
	for _, s := range repeated {
		repeats += s.repeated
	}
	if 2*repeats <= len(d.Recordings) {
		return nil
	}
	var passwords []sequence
	for _, s := range repeated {
		if len(passwords) == maxPasswords || 20*s.recordings < repeated[0].recordings {
			break
		}
		if !slices.ContainsFunc(passwords, func(p sequence) bool { return 2*s.recordings < p.recordings && d.isTypo(s.keys, p.keys) }) {
			passwords = append(passwords, s)
		}
	}
	return passwords
}

// isTypo reports whether the keys could be a try at the password: corrected, broken off, or a few keys wrong.
func (d *Dataset) isTypo(typed, password []uint16) bool {
	const swap = 2 // the edits of two keys in the wrong order, which even a PIN must allow
	return slices.ContainsFunc(typed, func(key uint16) bool { return d.KeyNames[key] == keys.Backspace }) ||
		slices.Equal(typed, password[:min(len(typed), len(password))]) ||
		edits(password, typed) <= max(swap, (min(len(password), longestComparison)-1)/2)
}

func edits(a, b []uint16) int {
	spell := func(keys []uint16) string {
		letters := make([]rune, min(len(keys), longestComparison))
		for i := range letters {
			letters[i] = 0x10000 + rune(keys[i]) // clear of the surrogates
		}
		return string(letters)
	}
	return levenshtein.ComputeDistance(spell(a), spell(b))
}

func severalPasswordsError(passwords []sequence) error {
	var list strings.Builder
	for i, p := range passwords {
		fmt.Fprintf(&list, "\n  --password %d   %d recordings of %d keystrokes", i+1, p.recordings, len(p.keys))
	}
	return fmt.Errorf("subjects repeat several different passwords: choose one, or treat them all as free text with --text free%s", &list)
}

// keepPassword keeps the recordings that are nearest to one password, typos included.
func (d *Dataset) keepPassword(number int) error {
	_, repeated := d.sequences()
	passwords := d.passwords(repeated)
	if number > len(passwords) {
		return fmt.Errorf("--password %d: the number of passwords that subjects repeat is %d", number, len(passwords))
	}
	before := len(d.Recordings)
	d.Recordings = slices.DeleteFunc(d.Recordings, func(r Recording) bool {
		nearest := slices.MinFunc(passwords, func(a, b sequence) int { return cmp.Compare(edits(a.keys, r.Keys), edits(b.keys, r.Keys)) })
		return !slices.Equal(nearest.keys, passwords[number-1].keys)
	})
	d.AddNote("recordings of other passwords", before-len(d.Recordings), true)
	return nil
}
