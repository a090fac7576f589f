package runfolder

import (
	"fmt"
	"path/filepath"

	"github.com/keybench/keybench/scorecards"
)

// WriteScorecard marks the run as finished.
func (f *Folder) WriteScorecard(card *scorecards.Scorecard) error {
	text, err := card.JSON()
	if err == nil {
		err = f.writeIndex()
	}
	if err != nil {
		return err
	}
	return WriteFile(filepath.Join(f.Dir, ScorecardFile), 0o666, text)
}

// ReadScorecard reads that of a finished run.
func (f *Folder) ReadScorecard() (*scorecards.Scorecard, error) {
	path := filepath.Join(f.Dir, ScorecardFile)
	text, err := ReadRegular(path)
	if err != nil {
		return nil, fmt.Errorf("the run is unfinished, or %w", err)
	}
	card, err := scorecards.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return card, nil
}

// RemoveScorecard marks the run as unfinished.
func (f *Folder) RemoveScorecard() error { return f.remove(ScorecardFile) }
