package runfolder

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/keybench/keybench/scorecards"
)

const partialSuffix = ".partial"

// DamageError names a file of a run that is missing, or is not as it was written.
type DamageError struct {
	Path, Cause string
}

func (e *DamageError) Error() string { return fmt.Sprintf("%s is damaged: %s", e.Path, e.Cause) }

// WriteFile makes path appear whole or not at all.
func WriteFile(path string, mode fs.FileMode, content []byte) error {
	return WriteStream(path, mode, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// WriteJSON is WriteFile for a value that anyone may read, as [scorecards.IndentedJSON] spells it.
func WriteJSON(path string, value any) error {
	text, err := scorecards.IndentedJSON(value)
	if err != nil {
		return err
	}
	return WriteFile(path, 0o666, text)
}

// WriteStream is WriteFile for content that is made as it is written.
func WriteStream(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial := PartialName(path)
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return writeError(path, err)
	}
	// There is no fsync, which would double the time of a short run: what a power cut tears fails its checksum.
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
		return writeError(path, err)
	}
	return nil
}

// PartialName is an unused name beside path for what is still being written.
func PartialName(path string) string {
	return filepath.Join(filepath.Dir(path), "."+rand.Text()[:12]+partialSuffix)
}

func writeError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the path in it is the partial file's
	}
	return fmt.Errorf("writing %s: %w", path, err)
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
