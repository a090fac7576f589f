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
)

const maxScorecardBytes = 256 << 20

// ScorecardPath is path itself, or the scorecard in it if it is a folder.
func ScorecardPath(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, ScorecardFile)
	}
	return path
}

// InRun reports whether path is a run folder, or the scorecard in one.
func InRun(path string) bool {
	path = ScorecardPath(path)
	_, err := os.Stat(filepath.Join(filepath.Dir(path), ManifestFile))
	return err == nil && filepath.Base(path) == ScorecardFile
}

// ReadBaseline reads the text of a file or pipe, or of a run folder's scorecard.
func ReadBaseline(path string) ([]byte, error) {
	file, err := os.Open(ScorecardPath(path))
	if errors.Is(err, fs.ErrNotExist) && InRun(path) {
		return nil, fmt.Errorf("the run is unfinished: %w", err)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	// Windows PowerShell saves redirected output as UTF-16.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxScorecardBytes+1))
	if len(text) > maxScorecardBytes {
		return nil, fmt.Errorf("%s is over a scorecard's limit of %d MiB", file.Name(), maxScorecardBytes>>20)
	}
	return text, err
}

// BaselineFile is the file that path leads to, unless that is part of a run.
func BaselineFile(path string) (string, error) {
	path = ScorecardPath(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if InRun(path) {
		return "", fmt.Errorf("%s is part of a run, which is never overwritten: name a file, such as baseline.json", path)
	}
	return path, nil
}
