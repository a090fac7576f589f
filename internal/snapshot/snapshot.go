// Package snapshot fixes what an external plugin is made of: its entry file, its own modules and its
// declared assets. Every process runs that copy and sees no other file of the plugin's folder, so the
// copy's hash is the plugin's identity.
package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/keybench/keybench/internal/fspath"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/scorecards"
)

// Snapshot is a fixed plugin. That of a built-in has no files. It is safe for concurrent use.
type Snapshot struct {
	// Original is the program that it was taken of.
	Original launch.Program
	contents

	// dir holds each file under its whole original path, so that a relative path leads where it did.
	dir string

	mutex sync.Mutex
	// temporary are the folders that Close removes.
	temporary []string
}

// contents is stored beside the files.
type contents struct {
	// Entry is the original entry file, with links resolved.
	Entry string `json:"entry"`
	// Files are sorted by path.
	Files []file `json:"files"`
	// Folders are the declared ones, which may be empty.
	Folders     []string    `json:"folders,omitempty"`
	Environment environment `json:"environment,omitzero"`
}

type file struct {
	// Path is the original's.
	Path string `json:"path"`
	scorecards.File
	Size int64 `json:"size"`
	// Modified is in Unix nanoseconds.
	Modified int64 `json:"modified"`
	// InPlace says that the plugin names the file by its original, absolute path, and so reads it there.
	InPlace bool `json:"in_place,omitempty"`
}

// mirror gives the place under dir of an absolute path.
func mirror(dir, path string) string {
	volume := filepath.VolumeName(path)
	return filepath.Join(dir, "files", strings.ReplaceAll(volume, ":", ""), path[len(volume):])
}

// Hash is a SHA-256 over the names and contents of the files. Moving the plugin does not change it.
func (s *Snapshot) Hash() (string, []scorecards.File) {
	if len(s.Files) == 0 {
		return "", nil
	}
	var files []scorecards.File
	for _, f := range s.Files {
		files = append(files, f.File)
	}
	if hash := s.Environment.hash(); hash != "" {
		files = append(files, scorecards.File{Name: filepath.Base(s.Environment.Prefix) + "/", SHA256: hash})
	}
	return hashOf(files)
}

// EntryHash is what Hash would be for the entry file alone, which is known even of a plugin that does not start.
func (s *Snapshot) EntryHash() (string, []scorecards.File) {
	i := slices.IndexFunc(s.Files, func(f file) bool { return f.Path == s.Entry })
	if i < 0 {
		return "", nil
	}
	return hashOf([]scorecards.File{s.Files[i].File})
}

func hashOf(files []scorecards.File) (string, []scorecards.File) {
	slices.SortFunc(files, func(a, b scorecards.File) int { return strings.Compare(a.Name+a.SHA256, b.Name+b.SHA256) })
	files = slices.Compact(files)
	all := sha256.New()
	for _, f := range files {
		_, _ = fmt.Fprintf(all, "%s  %s\n", f.SHA256, f.Name) // as sha256sum lists them; a hash never fails
	}
	return hex.EncodeToString(all.Sum(nil)), files
}

// Copy is a file or a declared folder of a snapshot.
type Copy struct {
	// Name is that in the scorecard, and Path where the copy is.
	Name, Path string
	// SHA256 is empty for a folder.
	SHA256 string
	Size   int64
}

// Copies lists all but the entry file: the files, and then the declared folders.
func (s *Snapshot) Copies() (copies []Copy) {
	for _, f := range s.Files {
		if f.Path != s.Entry {
			copies = append(copies, Copy{f.Name, mirror(s.dir, f.Path), f.SHA256, f.Size})
		}
	}
	for _, folder := range s.Folders {
		copies = append(copies, Copy{Name: nameOf(s.Entry, folder), Path: mirror(s.dir, folder)})
	}
	return copies
}

// Edited reports whether any original differs from its copy by now. One that is gone does not.
func (s *Snapshot) Edited() bool { return slices.ContainsFunc(s.Files, file.edited) }

func (f file) edited() bool {
	info, err := os.Stat(f.Path)
	if err != nil || info.Size() == f.Size && info.ModTime().UnixNano() == f.Modified {
		return false
	}
	sum, _ := HashFile(f.Path) // one that cannot be read differs
	return sum != f.SHA256
}

// Start runs the copy.
func (s *Snapshot) Start(ctx context.Context, options launch.Options) (*launch.Process, error) {
	program := s.Original
	if !program.External {
		return launch.Start(ctx, program, options)
	}
	if part := s.Environment.changed(); part != "" {
		return nil, &launch.Failure{Reason: fmt.Sprintf("start-up: %q in its Python environment has changed since the run began: start a new run", part)}
	}
	options.Readable = slices.Clip(options.Readable)
	for _, f := range s.Files {
		if f.InPlace && f.edited() {
			return nil, &launch.Failure{Reason: fmt.Sprintf("start-up: its asset %s has changed, and it reads the original: "+
				"declare and open the asset by a path from the plugin's own folder", f.Name)}
		} else if f.InPlace {
			options.Readable = append(options.Readable, f.Path)
		}
	}
	dir := s.dir
	if options.Unconfined {
		// Nothing stops it from writing beside itself, and no other process may find what it wrote.
		var err error
		if dir, err = s.newTemporary(s.scratchParent(filepath.Dir(s.dir))); err != nil {
			return nil, err
		}
		if err := s.duplicateInto(dir, s.isLarge()); err != nil {
			return nil, err
		}
	}
	program.Path = mirror(dir, s.Entry)
	options.Readable = append(options.Readable, mirror(dir, ""))
	return launch.Start(ctx, program, options)
}

// isLarge reports whether the files should be linked where they are needed again, and never copied.
func (s *Snapshot) isLarge() bool {
	var size int64
	for _, f := range s.Files {
		size += f.Size
	}
	return size >= 64<<20
}

// scratchParent keeps large files on the file system of near, where they can be linked, and out of a /tmp that may be memory.
func (s *Snapshot) scratchParent(near string) string {
	if s.isLarge() {
		return near
	}
	return ""
}

// newTemporary makes a folder under parent or, where that is empty or cannot be written to, under the system's.
func (s *Snapshot) newTemporary(parent string) (dir string, err error) {
	if parent != "" {
		dir, _ = os.MkdirTemp(parent, ".keybench-*.partial")
	}
	if dir == "" {
		if dir, err = launch.TempDir(); err != nil {
			return "", err
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.temporary = append(s.temporary, dir)
	return fspath.Real(dir), nil
}

// Close removes all but a stored copy. No process may be running.
func (s *Snapshot) Close() {
	if s == nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, dir := range s.temporary {
		_ = os.RemoveAll(dir)
	}
	s.temporary = nil
}
