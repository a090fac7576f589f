package runfolder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keybench/keybench/scorecards"
)

const maxScorecardBytes = 256 << 20

// Saved is a scorecard with its text, which keeps the fields that this release does not know.
type Saved struct {
	*scorecards.Scorecard
	text []byte
}

func scorecardPath(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, ScorecardFile)
	}
	return path
}

// InRun reports whether path is a run folder, or the scorecard in one.
func InRun(path string) bool {
	path = scorecardPath(path)
	_, err := os.Stat(filepath.Join(filepath.Dir(path), ManifestFile))
	return err == nil && filepath.Base(path) == ScorecardFile
}

// LoadScorecard reads a scorecard from a file or pipe, or from a run folder.
func LoadScorecard(path string) (*Saved, error) {
	file, err := os.Open(scorecardPath(path))
	if errors.Is(err, fs.ErrNotExist) && InRun(path) {
		return nil, fmt.Errorf("the run is unfinished: %w", err)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	// Windows PowerShell saves redirected output as UTF-16.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxScorecardBytes+1))
	if err != nil {
		return nil, err
	} else if len(text) > maxScorecardBytes {
		return nil, fmt.Errorf("%s is over a scorecard's limit of %d MiB", file.Name(), maxScorecardBytes>>20)
	}
	card, err := scorecards.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return &Saved{card, text}, nil
}

// SaveBaseline writes the scorecard to path, whole or not at all. It replaces only another scorecard,
// and never one that is part of a run.
func (s *Saved) SaveBaseline(path string) error {
	path = scorecardPath(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if InRun(path) {
		return fmt.Errorf("%s is part of a run, which is never overwritten: name a file, such as baseline.json", path)
	}
	if _, err := LoadScorecard(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; to replace it all the same, delete it first", err)
	}
	return WriteFile(path, 0o666, s.text)
}
