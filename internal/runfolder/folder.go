// Package runfolder stores a run: what was asked, the trials, every score, and the scorecard.
// Each file appears whole or not at all, and carries a checksum and the stamp of its run.
package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// The names in a run folder.
const (
	ManifestFile  = "run.json"
	ScorecardFile = "scorecard.json"
	trialsDir     = "trials"
	scoresDir     = "scores"
	modelsDir     = "models"
	pluginsDir    = "plugins"
	logsDir       = "logs"
)

// DefaultParent is where runs go when the user names no folder.
const DefaultParent = "keybench-runs"

// ErrNoRun says that a folder has no manifest.
var ErrNoRun = errors.New("holds no run")

// Folder is an open run folder. It is the evidence for a scorecard.
type Folder struct {
	Dir      string
	Manifest *Manifest

	probes func() ([]trials.Probe, error)
	// written has the Cost, by file, of the jobs that this process has stored, which need no check that they are whole.
	written sync.Map
}

func newFolder(dir string, manifest *Manifest) *Folder {
	f := &Folder{Dir: dir, Manifest: manifest}
	f.probes = sync.OnceValues(f.readProbes)
	return f
}

// Open reads the manifest of an existing run.
func Open(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, and %w: name the run's folder, which has the scores", dir, ErrNoRun)
	}
	path := filepath.Join(dir, ManifestFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(dir, "study.json")); err == nil {
			return nil, fmt.Errorf("%s is a study, and %w itself: name one of those in %s", dir, ErrNoRun, filepath.Join(dir, "runs"))
		}
		return nil, fmt.Errorf("%s %w: there is no %s in it", dir, ErrNoRun, ManifestFile)
	}
	text, err := ReadRegular(path)
	if err != nil {
		return nil, err
	}
	manifest, err := parseManifest(path, text)
	if err != nil {
		return nil, err
	}
	return newFolder(dir, manifest), nil
}

// Create starts a run in a folder that is new or empty; with no name, in a new one under DefaultParent.
func Create(dir string, manifest *Manifest) (*Folder, error) {
	if dir == "" {
		var err error
		if dir, err = newDefaultDir(); err != nil {
			return nil, err
		}
	}
	if err := CheckUnused(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// Of two runs that start at once, only one can make this.
	if err := os.Mkdir(filepath.Join(dir, scoresDir), 0o777); errors.Is(err, fs.ErrExist) {
		return nil, inUse(dir)
	} else if err != nil {
		return nil, err
	}
	f := newFolder(dir, manifest)
	return f, f.writeManifest()
}

// Join opens the run in dir if it is the same run as the manifest's, and starts it if there is none yet.
func Join(dir string, manifest *Manifest) (*Folder, error) {
	// The folder is listed first, since a shard that is starting now writes its manifest before anything else.
	entries, _ := os.ReadDir(dir) // a missing folder has none
	f, err := Open(dir)
	if errors.Is(err, ErrNoRun) {
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !leftByAStart(dir, e) }) {
			return nil, holdsOtherFiles(dir)
		}
		f = newFolder(dir, manifest)
		return f, f.writeManifest()
	} else if err != nil {
		return nil, err
	}
	changed, err := f.Manifest.adopt(manifest)
	if err != nil {
		return nil, fmt.Errorf("%s holds another run: %w", dir, err)
	}
	if changed {
		err = f.writeManifest()
	}
	return f, err
}

// leftByAStart reports whether the entry is what a run makes before its manifest: an empty folder for scores, or a partial file.
func leftByAStart(dir string, entry fs.DirEntry) bool {
	if entry.Name() == scoresDir && entry.IsDir() {
		scores, err := os.ReadDir(filepath.Join(dir, scoresDir))
		return err == nil && len(scores) == 0
	}
	return strings.HasPrefix(entry.Name(), ".") && strings.HasSuffix(entry.Name(), partialSuffix)
}

// CheckUnused fails if dir holds anything, since a run never overwrites another.
func CheckUnused(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ManifestFile }):
		return inUse(dir)
	case len(entries) > 0:
		return holdsOtherFiles(dir)
	}
	return err
}

func inUse(dir string) error {
	return fmt.Errorf("%s is not empty: name a new folder with --out, or add --resume to finish the run in it", dir)
}

func holdsOtherFiles(dir string) error {
	return fmt.Errorf("%s is not empty, and holds other files and no run: name a new folder with --out", dir)
}

func newDefaultDir() (string, error) {
	if err := os.MkdirAll(DefaultParent, 0o777); err != nil {
		return "", err
	}
	name := filepath.Join(DefaultParent, time.Now().Format("20060102-150405"))
	for dir, n := name, 2; ; dir, n = fmt.Sprintf("%s-%d", name, n), n+1 {
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// Outline implements scorecards.Evidence.
func (f *Folder) Outline() *scorecards.Outline { return &f.Manifest.Outline }

// remove deletes one file of the run, if it is there, and never a folder's content.
func (f *Folder) remove(name string) error {
	if err := os.Remove(filepath.Join(f.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// methodDir is named by number, with as much of the label as is safe in a file name.
func (f *Folder) methodDir(parent string, method int) string {
	label := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(f.Manifest.Outline.Entrants[method].Label))
	return filepath.Join(parent, fmt.Sprintf("%d-%.40s", method+1, label))
}

// privatePath is for what a plugin wrote, which may hold typed text: only the owner can reach it.
func (f *Folder) privatePath(parent string, method int, name string) (string, error) {
	dir := filepath.Join(f.Dir, f.methodDir(parent, method))
	return filepath.Join(dir, name), os.MkdirAll(dir, 0o700)
}

// LogPath is where a process of the method keeps what it prints.
func (f *Folder) LogPath(method int, name string) (string, error) {
	return f.privatePath(logsDir, method, name+".log")
}

// SnapshotsPath is the folder for the files of the external plugins.
func (f *Folder) SnapshotsPath() string { return filepath.Join(f.Dir, pluginsDir) }

// ModelPath is the folder for what the method trained on the background with this name and digest.
func (f *Folder) ModelPath(method int, background, digest string) (string, error) {
	return f.privatePath(modelsDir, method, background+f.modelSuffix(method, digest))
}

// modelSuffix has the stamp, which keeps folders that are copied together from mixing runs.
func (f *Folder) modelSuffix(method int, digest string) string {
	return fmt.Sprintf("-%.24s-%.12s", digest, f.Manifest.MethodStamps[method])
}

// FindModel returns the folder of a model from a background with this digest, by that name if there is one, or else "".
func (f *Folder) FindModel(method int, background, digest string) (found string) {
	dir := filepath.Join(f.Dir, f.methodDir(modelsDir, method))
	entries, _ := os.ReadDir(dir) // a missing folder has none
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), f.modelSuffix(method, digest)); ok && entry.IsDir() && (found == "" || name == background) {
			found = filepath.Join(dir, entry.Name())
		}
	}
	return found
}
