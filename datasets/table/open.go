package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Packed data may grow to MaxUnpackRatio times its size, and always to MinUnpackLimit bytes.
// Tables of typing pack about ten to one.
const (
	MaxUnpackRatio = 200
	MinUnpackLimit = 64 << 20
)

func unpackLimit(packed int64) int64 { return max(MinUnpackLimit, MaxUnpackRatio*packed) }

func errUnpacksTooFar(limit int64) error {
	return fmt.Errorf("it unpacks to more than its limit of %d MiB: if it is sound, unpack it first", limit>>20)
}

// checkUnpackedSize trusts the declared sizes, since archive/zip reads no further than those.
func checkUnpackedSize(members []*zip.File, limit int64) error {
	left := uint64(limit)
	for _, member := range members {
		if member.UncompressedSize64 > left {
			return errUnpacksTooFar(limit)
		}
		left -= member.UncompressedSize64
	}
	return nil
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

// Open finds the table in the file. The reader must be closed.
func (f File) Open(layout Layout) (*Reader, error) {
	r := &Reader{name: f.Path, layout: layout}
	if err := r.open(f); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Reader) open(f File) error {
	content, err := r.unpack(f)
	if err != nil {
		return err
	}
	start, _ := content.Peek(64) // an error comes again with the first read
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), start)
	switch extension := f.Extension(); {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return r.openWorkbook(content)
	case extension == ".xls" || bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return fmt.Errorf("%s: this is an old or encrypted workbook: save it as xlsx or CSV", r.name)
	case extension == ".tar" || extension == ".tgz":
		return fmt.Errorf("%s: this is a tar archive: unpack it first", r.name)
	case !isJSON(extension, text):
		return r.openDelimited(decode(content))
	case !r.layout.JSON:
		return fmt.Errorf("%s: this is JSON, where a table is needed", r.name)
	}
	return r.openJSON(decode(content), func() (io.Reader, error) {
		again, err := r.unpack(f)
		return decode(again), err
	})
}

func decode(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

// unpack returns the file's content, through gzip if it is packed.
func (r *Reader) unpack(f File) (*bufio.Reader, error) {
	stored, size, err := f.openStored()
	if err != nil {
		return nil, err
	}
	r.closers = append(r.closers, func() { _ = stored.Close() }) // it was only read
	content := r.buffered(stored)
	if magic, _ := content.Peek(2); string(magic) != "\x1f\x8b" {
		return content, nil
	}
	unpacked, err := gzip.NewReader(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.name, damaged(err))
	}
	return r.buffered(&unpacker{ReadCloser: unpacked, limit: unpackLimit(size)}), nil
}

func (f File) openStored() (_ io.ReadCloser, size int64, _ error) {
	if f.member != nil {
		member, err := f.member.Open()
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", f.Path, damaged(err))
		}
		return &unpacker{ReadCloser: member, limit: int64(f.member.UncompressedSize64)}, int64(f.member.CompressedSize64), nil
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, 0, err
	}
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	return file, size, nil
}

func (r *Reader) buffered(input io.Reader) *bufio.Reader {
	reader := readers.Get().(*bufio.Reader)
	reader.Reset(input)
	r.closers = append(r.closers, func() {
		reader.Reset(nil)
		readers.Put(reader)
	})
	return reader
}

// unpacker limits what packed data gives, and explains its errors.
type unpacker struct {
	io.ReadCloser
	read, limit int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	if u.read += int64(n); u.read > u.limit {
		return 0, errUnpacksTooFar(u.limit)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error { return errors.New("the file is cut short or damaged: " + err.Error()) }
