package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/fspath"
)

// Origin is what a snapshot was taken of. It tells, without starting the plugin, that a new snapshot would be the same.
type Origin struct {
	// Hash is the snapshot's.
	Hash string `json:"hash,omitempty"`
	// Files has the SHA-256 of each original, by its path.
	Files   map[string]string `json:"files,omitempty"`
	Folders []string          `json:"folders,omitempty"`
	// Neighbors is a hash of the names beside the files and in the declared folders, since the plugin may pick up a new one.
	Neighbors   string      `json:"neighbors,omitempty"`
	Environment environment `json:"environment,omitzero"`
}

// Origin lists the neighbors as they are now, but for what is within skip.
func (s *Snapshot) Origin(skip string) Origin {
	o := Origin{Files: map[string]string{}, Folders: s.Folders, Environment: s.Environment}
	for _, f := range s.Files {
		o.Files[f.Path] = f.SHA256
	}
	o.Hash, _ = s.Hash()
	o.Neighbors = o.neighbors(skip)
	return o
}

// Unchanged reads every file whole, since an edit can keep a file's size and time.
func (o Origin) Unchanged(skip string) bool {
	for path, was := range o.Files {
		if now, _ := HashFile(path); now != was { // one that cannot be read differs
			return false
		}
	}
	return o.neighbors(skip) == o.Neighbors && readEnvironment(o.Environment.Prefix).hash() == o.Environment.hash()
}

func (o Origin) neighbors(skip string) string {
	ignored := func(name string) bool { return name == "__pycache__" || strings.HasPrefix(name, ".") }
	folders, skip := map[string]bool{}, fspath.Real(skip)
	for path := range o.Files {
		folders[filepath.Dir(path)] = true
	}
	for _, folder := range o.Folders {
		_ = filepath.WalkDir(fspath.Real(folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil
			} else if path == skip || ignored(entry.Name()) {
				return fs.SkipDir
			}
			folders[path] = true
			return nil
		})
	}
	hash := sha256.New()
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, _ := os.ReadDir(folder) // one that is gone has none
		for _, entry := range entries {
			if !ignored(entry.Name()) {
				_, _ = fmt.Fprintf(hash, "%q\n", filepath.Join(folder, entry.Name())) // a hash never fails
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}
