package overlap

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/keybench/keybench/datasets"
)

// people type so many recordings each, on a clock that ticks every 16 ms.
func people(seed uint64, subjects, recordings, keystrokes int) *datasets.Dataset {
	rng, d := rand.New(rand.NewPCG(seed, 0)), &datasets.Dataset{}
	for i := range subjects * recordings {
		r, at := datasets.Recording{Subject: fmt.Sprint(i / recordings)}, int64(0)
		for range keystrokes {
			r.Keys, r.Press, r.Release = append(r.Keys, uint16(rng.IntN(26))), append(r.Press, at), append(r.Release, at+16_000*(4+rng.Int64N(5)))
			at += 16_000 * (6 + rng.Int64N(12))
		}
		d.Recordings = append(d.Recordings, r)
	}
	return d
}

func TestSharedSubjectsAreFoundAndNoOthers(t *testing.T) {
	for _, shape := range [][2]int{{40, 4}, {20, 11}, {15, 50}, {2, 2000}} {
		tested, seen := people(1, 30, shape[0], shape[1]), people(2, 30, shape[0], shape[1])
		// The later half of three tested subjects' typing, under other ids and keys, and cut elsewhere if it is long.
		for i, r := range tested.Recordings[:3*shape[0]] {
			if r.Len() > 100 {
				r.Keystrokes = r.Slice(777, 1500)
			}
			if r.Subject, r.Keys = "copy"+r.Subject, make([]uint16, r.Len()); i%shape[0] >= shape[0]/2 {
				seen.Recordings = append(seen.Recordings, r)
			}
		}
		chosen := slices.Repeat([]bool{true}, 30)
		all := NewDigests(seen).Count(tested, chosen)
		chosen[0] = false
		if fewer := NewDigests(seen).Count(tested, chosen); all != 3 || fewer != 2 {
			t.Errorf("%v: digests find %d and %d subjects, want 3 and 2", shape, all, fewer)
		}
		if got := fmt.Sprint(NewIndex(tested.Recordings).SubjectsAmong(seen.Recordings)); got != "map[copy0:true copy1:true copy2:true]" {
			t.Errorf("%v: the index finds %s", shape, got)
		}
	}
}

func TestNoDigestIsOfTimesThatCouldBeGuessed(t *testing.T) {
	even := people(1, 1, 1, 100)
	for i := range even.Recordings[0].Keys {
		even.Recordings[0].Press[i], even.Recordings[0].Release[i] = int64(i)*33_000, int64(i)*33_000+20_000
	}
	for _, d := range []*datasets.Dataset{even, people(1, 5, 2, 4)} {
		if digests := NewDigests(d); len(digests) > 0 {
			t.Errorf("got %x", digests)
		}
	}
}

func TestDigestsNeverChange(t *testing.T) {
	var file bytes.Buffer
	if err := NewDigests(people(1, 1, 1, 60)).Write(&file); err != nil || file.String() != "keybench digests 1 count 4\n45276e54b622\n6df35c8b5e72\ne3eac371fd02\ne3f116a7f3aa\n" {
		t.Errorf("got %q, %v", &file, err)
	}
}

func FuzzReadDigests(f *testing.F) {
	f.Add("\ufeffkeybench digests 1 count 2\r\n00000000000B\r\n\r\n00000000000a")
	f.Add("keybench digests 1 count 2\n00000000000b\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "a")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if digests, err := ReadDigests(path, "a"); (err == nil) != (len(digests) > 0) || !slices.IsSorted(digests) {
			t.Errorf("got %x, %v", digests, err)
		}
	})
}
