package runfolder

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"path/filepath"
)

// ErrForeign says that a whole file belongs to another run.
var ErrForeign = errors.New("it belongs to another run")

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
