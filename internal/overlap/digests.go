package overlap

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets"
)

// Digests stand for typing in a file that may be published. Each is of the holds and gaps of one piece of it,
// and not of its keys. It has fewer bits than those times, so a search for them finds many wrong ones for each right one.
// They are sorted, which hides whose they are. Files of them last, so never change how they are made.
type Digests []uint64

const (
	digestBits = 48
	// A piece has from shortestPiece to longestPiece keystrokes, and at least fewestTimes different times.
	shortestPiece, longestPiece, fewestTimes = 10, 16, 6
	// Within a recording about one keystroke in pieceEvery starts a piece.
	pieceEvery = 32

	digestsHeader = "keybench digests 1"
)

// pieces yields the digests of the piece at the start of each of one subject's recordings, and of some
// within. The times choose those, so that a recording has the same ones wherever it was cut.
func pieces(own []datasets.Recording) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var times []int64
		give := func() bool {
			digest, ok := digestOf(times)
			return !ok || yield(digest)
		}
		for i := range own {
			times = times[:0]
			// Short recordings, such as PINs, are taken several at a time.
			for next, count := i, 0; next < len(own) && count < shortestPiece; next++ {
				n := min(own[next].Len(), longestPiece)
				times, count = appendTimes(times, &own[next].Keystrokes, 0, n), count+n
				if count >= shortestPiece && !give() {
					return
				}
			}
			for k, from := &own[i].Keystrokes, 1; from+longestPiece <= k.Len(); from++ {
				if (uint64(k.Hold(from)<<24+k.PressToPress(from))*0x9e3779b97f4a7c15)>>40%pieceEvery != 0 {
					continue
				}
				if times = appendTimes(times[:0], k, from, from+longestPiece); !give() {
					return
				}
			}
		}
	}
}

func appendTimes(times []int64, k *datasets.Keystrokes, from, to int) []int64 {
	for i := from; i < to; i++ {
		if times = append(times, k.Hold(i)); i+1 < to {
			times = append(times, k.PressToPress(i))
		}
	}
	return times
}

// digestOf has none for times as even as a held key's, which anyone could guess, and which people share.
func digestOf(times []int64) (digest uint64, ok bool) {
	packed, _ := binary.Append(nil, binary.LittleEndian, times) // fixed-size elements never fail
	sum := sha256.Sum256(packed)
	return binary.BigEndian.Uint64(sum[:]) >> (64 - digestBits), len(slices.Compact(slices.Sorted(slices.Values(times)))) >= fewestTimes
}

// bySubject yields each subject's recordings, which must be next to each other.
func bySubject(recordings []datasets.Recording) iter.Seq2[int, []datasets.Recording] {
	return func(yield func(int, []datasets.Recording) bool) {
		for subject, from, to := 0, 0, 1; to <= len(recordings); to++ {
			if to == len(recordings) || recordings[to].Subject != recordings[from].Subject {
				if !yield(subject, recordings[from:to]) {
					return
				}
				subject, from = subject+1, to
			}
		}
	}
}

// NewDigests makes those of a dataset.
func NewDigests(d *datasets.Dataset) (digests Digests) {
	for _, own := range bySubject(d.Recordings) {
		digests = slices.AppendSeq(digests, pieces(own))
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

// Count is how many of the chosen subjects, by their numbers, have typing among the digests.
// One match in millions can be chance, so it takes two.
func (ds Digests) Count(d *datasets.Dataset, chosen []bool) (count int) {
	for subject, own := range bySubject(d.Recordings) {
		if !chosen[subject] {
			continue
		}
		matches := map[uint64]bool{}
		for digest := range pieces(own) {
			if _, found := slices.BinarySearch(ds, digest); found {
				matches[digest] = true
			}
			if len(matches) == 2 {
				count++
				break
			}
		}
	}
	return count
}

// Write gives a header, and then a line for each digest.
func (ds Digests) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	_, _ = fmt.Fprintln(out, digestsHeader, "count", len(ds)) // Flush returns any error
	for _, digest := range ds {
		_, _ = fmt.Fprintf(out, "%0*x\n", digestBits/4, digest)
	}
	return out.Flush()
}

// ReadDigests reverses Write. Its errors call the file by the name.
func ReadDigests(path, name string) (digests Digests, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Scan()
	var count int
	if _, err := fmt.Sscanf(strings.TrimPrefix(lines.Text(), "\ufeff"), digestsHeader+" count %d", &count); err != nil || count < 1 {
		return nil, fmt.Errorf(`%s:1: this is not a file that "keybench data digests" wrote`, name)
	}
	for line := 2; lines.Scan(); line++ {
		if text := strings.TrimSpace(lines.Text()); text != "" {
			digest, err := strconv.ParseUint(text, 16, digestBits)
			if err != nil || len(text) != digestBits/4 {
				return nil, fmt.Errorf("%s:%d: this is no digest", name, line)
			}
			digests = append(digests, digest)
		}
	}
	if lines.Err() != nil || len(digests) != count {
		return nil, fmt.Errorf("%s has %d digests, and its header says %d: it is cut short or was edited", name, len(digests), count)
	}
	slices.Sort(digests)
	return digests, nil
}
