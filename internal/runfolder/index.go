package runfolder

import (
	"os"
	"path"
	"path/filepath"
	"slices"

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
