// Package sourcetest runs a source inside a test and collects what it writes.
package sourcetest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/sdk"
)

// Result is an sdk.Output that keeps everything.
type Result struct {
	mutex sync.Mutex
	// Recordings are by "subject|keyboard|session|sample", with their pieces joined in the order written.
	Recordings map[string]sdk.Recording
	// Counts holds notes and drops alike.
	Counts                                   map[string]int
	SessionsByTime, SamplesByTime, Synthetic bool
}

// Read runs a source on a path, with parameters as a user types them after its name.
func Read(source sdk.Source, path, parameters string) (*Result, error) {
	spec, err := params.ParseSpec(source.Name + "," + parameters)
	if err != nil {
		return nil, err
	}
	values, err := params.Resolve(source.Params, spec.Given)
	if err != nil {
		return nil, err
	}
	result := &Result{Recordings: map[string]sdk.Recording{}, Counts: map[string]int{}}
	return result, source.Read(sdk.Request{Path: path, Params: values}, result)
}

// MustRead is Read that fails the test on an error.
func MustRead(t testing.TB, source sdk.Source, path, parameters string) *Result {
	t.Helper()
	result, err := Read(source, path, parameters)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// MustRefuse fails the test unless reading gives an error that says want and does not say "secret".
func MustRefuse(t testing.TB, source sdk.Source, path, parameters, want string) {
	t.Helper()
	_, err := Read(source, path, parameters)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got error %v, want one with %q that quotes no cell", err, want)
	}
}

// Folder writes files, given as names and contents by turns, and returns the folder that holds them.
func Folder(t testing.TB, namesAndContents ...string) string {
	t.Helper()
	folder := t.TempDir()
	for file := range slices.Chunk(namesAndContents, 2) {
		path := filepath.Join(folder, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// Fuzz feeds a source files that grow from the seeds. It must refuse each with the file's name, or write whole recordings.
func Fuzz(f *testing.F, source sdk.Source, parameters string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		folder := Folder(t, "data.txt", content)
		result, err := Read(source, folder, parameters)
		if err != nil {
			if !strings.Contains(err.Error(), folder) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		for labels, r := range result.Recordings {
			if r.Subject == "" || strings.ToValidUTF8(labels, "") != labels {
				t.Errorf("bad labels %q", labels)
			}
		}
	})
}

// String spells the recordings in order, as in "ann||1|: a 0-80, b 100-190.5" with times in milliseconds.
func (r *Result) String() string {
	var lines []string
	for _, labels := range slices.Sorted(maps.Keys(r.Recordings)) {
		var strokes []string
		for _, k := range r.Recordings[labels].Keystrokes {
			strokes = append(strokes, fmt.Sprintf("%s %.16g-%.16g", keys.Name(k.Key), float64(k.Press)/1000, float64(k.Release)/1000))
		}
		lines = append(lines, labels+": "+strings.Join(strokes, ", "))
	}
	return strings.Join(lines, "\n")
}

// Write implements sdk.Output.
func (r *Result) Write(piece sdk.Recording) error {
	if len(piece.Keystrokes) == 0 {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	labels := strings.Join([]string{piece.Subject, piece.Keyboard, piece.Session, piece.Sample}, "|")
	whole, known := r.Recordings[labels]
	if !known {
		whole = piece
		whole.Keystrokes, whole.Channels = nil, map[string][]float64{}
	}
	whole.Keystrokes = append(whole.Keystrokes, piece.Keystrokes...)
	for name, values := range piece.Channels {
		whole.Channels[name] = append(whole.Channels[name], values...)
	}
	r.Recordings[labels] = whole
	return nil
}

// Note implements sdk.Output.
func (r *Result) Note(what string, count int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if count > 0 {
		r.Counts[what] += count
	}
}

// Drop implements sdk.Output.
func (r *Result) Drop(why string, count int) { r.Note(why, count) }

// OrderSessionsByTime implements sdk.Output.
func (r *Result) OrderSessionsByTime() { r.SessionsByTime = true }

// OrderSamplesByTime implements sdk.Output.
func (r *Result) OrderSamplesByTime() { r.SamplesByTime = true }

// MarkSynthetic implements sdk.Output.
func (r *Result) MarkSynthetic() { r.Synthetic = true }
