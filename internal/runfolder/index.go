package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// indexFile is written with the scorecard, so that the loss of any file shows, even one that no figure needs.
const indexFile = "index.bin"

// Index describes a finished run.
type Index struct {
	// Revision is the scorecards.Revision of the keybench that finished it.
	Revision int `json:"revision"`
	// Files are those of trials and scores, with forward slashes.
	Files []string `json:"files"`
}

func (f *Folder) writeIndex() error {
	index := Index{Revision: scorecards.Revision}
	for dir := range f.stamps() {
		entries, _ := os.ReadDir(filepath.Join(f.Dir, dir)) // a method without jobs has no folder
		for _, entry := range entries {
			if name := entry.Name(); name[0] != '.' && slices.Contains([]string{".bin", ".failed", ".audit"}, path.Ext(name)) {
				index.Files = append(index.Files, path.Join(dir, name))
			}
		}
	}
	slices.Sort(index.Files)
	return f.writeSealed(indexFile, f.Manifest.Stamp, index, nil)
}

// stamps has that of the files in each folder.
func (f *Folder) stamps() map[string]string {
	stamps := map[string]string{trialsDir: f.Manifest.Stamp}
	for method, stamp := range f.Manifest.MethodStamps {
		stamps[filepath.ToSlash(f.methodDir(scoresDir, method))] = stamp
	}
	return stamps
}

// ReadIndex fails for a run that is unfinished.
func (f *Folder) ReadIndex() (Index, error) {
	var index Index
	_, err := f.readSealed(indexFile, f.Manifest.Stamp, &index)
	return index, err
}

// Check reads every file of the index, and returns what is wrong with each.
func (f *Folder) Check(index Index) []error {
	var damage []error
	stamps := f.stamps()
	for _, name := range index.Files {
		if _, err := f.readSealed(filepath.FromSlash(name), stamps[path.Dir(name)], nil); err != nil {
			damage = append(damage, err)
		}
	}
	return damage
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

// ReadRegular reads a file of a run. A missing one is damage, and so is a pipe or device, which might never end.
func ReadRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &DamageError{path, "it is not a file"}
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &DamageError{path, "it is missing"}
	}
	return content, err
}

// sound reports whether figures can be computed from the outline. A checksum does not show that, since anyone can make one.
func sound(o *scorecards.Outline) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(o.Trials)), func(n int) bool { return n < 0 }) &&
		!slices.ContainsFunc(o.Results, func(r protocols.Planned) bool { return !slices.Contains([]int{0, 2, 4}, len(r.Threshold)) })
}
