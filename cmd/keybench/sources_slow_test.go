//go:build slow

package main

import (
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

func TestPublishedDatasetsNeedNoSource(t *testing.T) {
	for path, source := range map[string]string{
		"cmu": "cmu", "aalto": "aalto", "mobikey": "mobikey", "meu-mobile": "meu-mobile", "dillon-2025": "events", "greyc-nislab": "nislab",
		"monaco/free_text.csv": "monaco", "monaco/keypad.csv": "monaco", "monaco/mobile.csv": "monaco",
	} {
		card := newUser(t).scorecard(0, "run", "--data", shared(t, "data/"+path), "--method", "median-vector")
		if card.Dataset.Source != source {
			t.Errorf("%s was read by %s", path, card.Dataset.Source)
		}
	}
}

func TestANewSourceReadsItsSample(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t)
	var fingerprints []string
	for _, language := range []string{"go", "python"} {
		u := newUser(t)
		for line := range strings.Lines(u.exits(0, "new", "source", language, "reader").stdout) {
			switch words := strings.Fields(line); {
			case strings.HasPrefix(line, "  go build"):
				u.runTool(words)
			case strings.HasPrefix(line, "  keybench check"):
				u.exits(0, words[1:]...)
			case strings.HasPrefix(line, "  keybench data inspect"):
				fingerprints = append(fingerprints, u.inspectedFingerprint(words[3:]...))
			}
		}
	}
	if len(fingerprints) != 2 || fingerprints[0] != fingerprints[1] {
		t.Errorf("the two languages should read one dataset: %v", fingerprints)
	}
}
