package sources_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/aalto"
	"github.com/keybench/keybench/plugins/sources/cmu"
	"github.com/keybench/keybench/plugins/sources/events"
	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
	"github.com/keybench/keybench/plugins/sources/meu"
	"github.com/keybench/keybench/plugins/sources/mobikey"
	"github.com/keybench/keybench/plugins/sources/monaco"
)

func TestPublishedDatasets(t *testing.T) {
	const data = "../../../shared/data"
	if _, err := os.Stat(data); err != nil {
		t.Skip("the published datasets are not in ../shared/data")
	}
	for _, c := range []struct {
		// paths hold the same dataset.
		paths                          []string
		source                         sdk.Source
		subjects, recordings, channels int
	}{
		{[]string{"cmu", "cmu/DSL-StrongPasswordData.csv"}, cmu.Source(), 51, 51 * 400, 0},
		{[]string{"aalto", "aalto/files"}, aalto.Source(), 202, 202 * 15, 0},
		{[]string{"mobikey"}, mobikey.Source(), 54, 3457, 7},
		{[]string{"meu-mobile", "meu-mobile/MEU-Mobile KSD 2016.xlsx"}, meu.Source(), 56, 56 * 51, 2},
		{[]string{"monaco/free_text.csv"}, monaco.Source(), 55, 55*6 - 1, 0}, // one is a copy
		{[]string{"monaco/keypad.csv"}, monaco.Source(), 30, 30 * 20, 0},
		{[]string{"monaco/mobile.csv"}, monaco.Source(), 51, 51 * 20, 10},
		{[]string{"dillon-2025"}, events.Source(), 5, 5 * 4, 0},
	} {
		t.Run(c.paths[0], func(t *testing.T) {
			var fingerprints []string
			var export strings.Builder
			for _, path := range c.paths {
				path = filepath.Join(data, path)
				if got := recognize(path); got != c.source.Name {
					t.Errorf("%s is taken for %q", path, got)
				}
				d := sourcetest.MustRead(t, c.source, path, "").Dataset(t)
				if len(d.Subjects) != c.subjects || len(d.Recordings) != c.recordings || len(d.Channels) != c.channels {
					t.Errorf("%s: %d subjects, %d recordings, channels %v", path, len(d.Subjects), len(d.Recordings), d.Channels)
				}
				export.Reset()
				if err := d.Export(&export); err != nil {
					t.Fatal(err)
				}
				fingerprints = append(fingerprints, d.Fingerprint)
			}
			exported := sourcetest.Folder(t, "export.csv", export.String())
			fingerprints = append(fingerprints, sourcetest.MustRead(t, events.Source(), exported, "").Dataset(t).Fingerprint)
			if len(slices.Compact(fingerprints)) != 1 || recognize(exported) != "events" {
				t.Errorf("fingerprints %v; the export is taken for %q", fingerprints, recognize(exported))
			}
		})
	}
}

// recognize names every published source that claims a path, or else events if it does.
func recognize(path string) string {
	var names []string
	for name, recognizes := range map[string]func(string) bool{
		"cmu": cmu.Recognizes, "aalto": aalto.Recognizes, "mobikey": mobikey.Recognizes, "meu-mobile": meu.Recognizes, "monaco": monaco.Recognizes,
	} {
		if recognizes(path) {
			names = append(names, name)
		}
	}
	if names == nil && events.Recognizes(path) {
		return "events"
	}
	return strings.Join(names, " and ")
}
