package runfolder

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const partialSuffix = ".partial"

// DamageError names a file of a run that is missing, or is not as it was written.
type DamageError struct {
	Path, Cause string
}

func (e *DamageError) Error() string { return fmt.Sprintf("%s is damaged: %s", e.Path, e.Cause) }

// ErrForeign says that a whole file belongs to another run.
var ErrForeign = errors.New("it belongs to another run")

// WriteFile makes path appear whole or not at all.
func WriteFile(path string, mode fs.FileMode, content []byte) error {
	return WriteStream(path, mode, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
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

// envelope is the first line of a sealed file. Little-endian arrays follow it, then the CRC-32 of all before.
type envelope struct {
	Stamp  string `json:"stamp"`
	Name   string `json:"name"`
	Header any    `json:"header"`
}

func (f *Folder) writeSealed(name, stamp string, header any, body func(*bufio.Writer)) error {
	line, err := json.Marshal(envelope{stamp, filepath.ToSlash(name), header})
	if err != nil {
		return err
	}
	return WriteStream(filepath.Join(f.Dir, name), 0o666, func(file io.Writer) error {
		sum := crc32.NewIEEE()
		out := bufio.NewWriterSize(io.MultiWriter(file, sum), 8<<10)
		if put(out, append(line, '\n')); body != nil {
			body(out)
		}
		if err := out.Flush(); err != nil {
			return err
		}
		return binary.Write(file, binary.LittleEndian, sum.Sum32())
	})
}

// put leaves any error for Flush to return.
func put(out *bufio.Writer, content []byte) { _, _ = out.Write(content) }

// readSealed fills in header and returns the body. Whatever is wrong with the file is a *DamageError.
func (f *Folder) readSealed(name, stamp string, header any) ([]byte, error) {
	path := filepath.Join(f.Dir, name)
	if !filepath.IsLocal(name) {
		return nil, &DamageError{path, "it is outside the run folder"}
	}
	content, err := ReadRegular(path)
	if err != nil {
		return nil, err
	}
	end := len(content) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.LittleEndian.Uint32(content[end:]) {
		return nil, &DamageError{path, "its checksum does not match"}
	}
	line, body, _ := bytes.Cut(content[:end], []byte("\n"))
	found := envelope{Header: header}
	switch err := json.Unmarshal(line, &found); {
	case err != nil || found.Name != filepath.ToSlash(name):
		return nil, &DamageError{path, "it holds another file's content"}
	case found.Stamp != stamp:
		return nil, foreignError{&DamageError{path, ErrForeign.Error()}}
	}
	return body, nil
}

type foreignError struct{ *DamageError }

func (e foreignError) Unwrap() []error { return []error{e.DamageError, ErrForeign} }

// intact turns the result of reading a file into whether it need not be made again. A damaged file
// is made again, but one of another run is refused, so that nobody's scores are overwritten.
func intact(err error) (bool, error) {
	if _, damaged := errors.AsType[*DamageError](err); damaged && !errors.Is(err, ErrForeign) {
		return false, nil
	}
	return err == nil, err
}
