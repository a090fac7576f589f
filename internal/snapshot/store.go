package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/keybench/keybench/internal/fspath"
	"github.com/keybench/keybench/internal/launch"
)

const contentsFile = "snapshot.json"

// storedName tells apart two plugins of the same content, whose files lie under different paths.
func storedName(original launch.Program, hash string) string {
	return fmt.Sprintf("%.12s-%.3x", hash, sha256.Sum256([]byte(original.Path)))
}

// Store returns a copy that lasts, in a folder under parent that only the owner can reach. The files are linked if they can be.
func (s *Snapshot) Store(parent string) (*Snapshot, error) {
	stored := &Snapshot{Original: s.Original, contents: s.contents}
	if !s.Original.External {
		return stored, nil
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	hash, _ := s.Hash()
	if stored.dir = filepath.Join(fspath.Real(parent), storedName(s.Original, hash)); stored.dir == s.dir {
		return stored, nil
	}
	partial, err := os.MkdirTemp(parent, ".*.partial")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(partial)
	text, err := json.MarshalIndent(s.contents, "", "  ")
	if err = errors.Join(err, s.duplicateInto(partial, true), os.WriteFile(filepath.Join(partial, contentsFile), text, 0o600)); err != nil {
		return nil, fmt.Errorf("storing the plugin's files: %w", err)
	}
	if err := os.Rename(partial, stored.dir); err != nil {
		// Another shard was first.
		if first, openErr := Open(parent, s.Original, hash); first != nil || openErr != nil {
			return first, openErr
		}
		return nil, err
	}
	return stored, nil
}

// IsStored reports whether Store has put this program with this hash under parent.
func IsStored(parent string, original launch.Program, hash string) bool {
	_, err := os.Stat(filepath.Join(parent, storedName(original, hash)))
	return !errors.Is(err, fs.ErrNotExist)
}

// Open returns what Store has put under parent of this program with this hash, or nil.
func Open(parent string, original launch.Program, hash string) (*Snapshot, error) {
	s := &Snapshot{Original: original, dir: filepath.Join(fspath.Real(parent), storedName(original, hash))}
	if !IsStored(parent, original, hash) {
		return nil, nil
	}
	text, err := os.ReadFile(filepath.Join(s.dir, contentsFile))
	if err == nil {
		err = json.Unmarshal(text, &s.contents)
	}
	if err == nil {
		err = s.verify(hash)
	}
	if err != nil {
		return nil, fmt.Errorf("the run's copy of %s is damaged (%w): remove %s, and it is taken again", original.Path, err, s.dir)
	}
	return s, nil
}

// verify checks that the folder holds the files of this hash, and no others.
func (s *Snapshot) verify(hash string) error {
	if got, _ := s.Hash(); got != hash {
		return errors.New("it lists other files than the run")
	}
	sums := map[string]string{}
	for i, f := range s.Files {
		if f.InPlace {
			s.Files[i].Modified = 0 // the list opens an original only if that has the copy's content
		}
		sums[mirror(s.dir, f.Path)] = f.SHA256
	}
	err := filepath.WalkDir(mirror(s.dir, ""), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%s is no plain file", entry.Name())
		}
		if sum, err := HashFile(path); err != nil || sum != sums[path] {
			return errors.Join(fmt.Errorf("%s has changed", entry.Name()), err)
		}
		delete(sums, path)
		return nil
	})
	if err == nil && len(sums) > 0 {
		err = errors.New("a file is missing")
	}
	return err
}

func (s *Snapshot) duplicateInto(dir string, link bool) error {
	for _, f := range s.Files {
		from, to := mirror(s.dir, f.Path), mirror(dir, f.Path)
		if link && os.MkdirAll(filepath.Dir(to), 0o700) == nil && os.Link(from, to) == nil {
			continue
		}
		if _, err := copyFile(from, to); err != nil {
			return err
		}
	}
	return s.makeFolders(dir)
}

func (s *Snapshot) makeFolders(dir string) (err error) {
	for _, folder := range s.Folders {
		err = errors.Join(err, os.MkdirAll(mirror(dir, folder), 0o700))
	}
	return err
}

// copyFile makes a read-only copy, and returns the SHA-256 of what it wrote.
func copyFile(from, to string) (string, error) {
	original, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer original.Close()
	info, err := original.Stat()
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
		return "", err
	}
	mode := fs.FileMode(0o400)
	if info.Mode()&0o111 != 0 {
		mode = 0o500
		// A process that is forked while the file is open for writing would keep it from being run.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(copied, hash), original)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, copied.Close())
}

// HashFile returns a file's SHA-256 in hex.
func HashFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), err
}
