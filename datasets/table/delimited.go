package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"sync"
)

// separators are tried in this order. A space stands for any run of spaces and tabs.
const separators = "\t;,| "

const bufferSize = 128 << 10

var (
	errLongLine    = fmt.Errorf("the row is longer than the limit of %d bytes, or a quote is never closed", MaxLine)
	errManyColumns = fmt.Errorf("the row has more than the limit of %d columns", MaxColumns)
	errOpenQuote   = errors.New("a quote is never closed: the file is cut short, or a quote in a cell is not doubled")

	buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}
)

// delimited splits text into rows. "data inspect" of a large CSV takes 16 to 17 % less CPU time with it
// than with encoding/csv, which allocates for each row.
type delimited struct {
	input io.Reader
	// inputErr is what input returned after the bytes in buffer.
	inputErr error
	buffer   []byte
	// at is where the unread bytes start, and lineStart where the current row did.
	at, lineStart int
	lines         int
	unterminated  bool

	newline, separator byte
	quoting            bool
	// verbatim is the column that may hold an unescaped separator or quote, in rows of this many columns.
	verbatim, columns int
	scratch           []byte
	quotedEmpty       []byte
}

func (r *Reader) openDelimited(input io.Reader) error {
	buffer := buffers.Get().(*[bufferSize]byte)
	r.closers = append(r.closers, func() { buffers.Put(buffer) })
	d := &delimited{input: input, buffer: buffer[:0], newline: '\n', quoting: true, verbatim: -1, quotedEmpty: []byte(r.layout.QuotedEmpty)}
	r.delimited, r.advance = d, r.nextDelimited
	d.fill()
	if bytes.IndexByte(d.buffer[:min(len(d.buffer), 512)], 0) >= 0 {
		return fmt.Errorf("%s: this is not text in UTF-8, or in UTF-16 with a byte-order mark, nor an xlsx, gzip or zip file", r.name)
	}
	if bytes.IndexByte(d.buffer, '\n') < 0 && bytes.IndexByte(d.buffer, '\r') >= 0 {
		d.newline = '\r'
	}
	return r.findHeader(func(try func() bool) error {
		r.line = d.lines + 1
		line, err := d.nextLine()
		if err != nil {
			return err
		}
		r.unterminated = d.unterminated
		for _, d.separator = range candidates(line) {
			d.splitQuoted(&r.row, line)
			if r.width() > MaxColumns {
				return errManyColumns
			}
			if try() {
				break
			}
		}
		if len(r.header) > 1 {
			d.quotedEmpty = nil
		}
		d.quoting = !r.layout.BareTabs || d.separator != '\t' || bytes.IndexByte(line, '"') >= 0
		return nil
	})
}

// candidates are the separators that a line holds. A line with none has one column.
func candidates(line []byte) []byte {
	found := slices.DeleteFunc([]byte(separators), func(c byte) bool { return bytes.IndexByte(line, c) < 0 })
	if len(found) == 0 {
		return []byte{';'} // not a comma, which a column of numbers may hold as its decimal mark
	}
	return found
}

// fill moves the current row to the front of the buffer and reads more after it.
func (d *delimited) fill() {
	kept := d.buffer[d.lineStart:]
	if len(kept) == cap(d.buffer) {
		d.buffer = make([]byte, 0, 2*len(kept))
	}
	d.buffer = append(d.buffer[:0], kept...)
	d.at, d.lineStart = d.at-d.lineStart, 0
	for d.inputErr == nil && len(d.buffer) < cap(d.buffer) {
		var n int
		n, d.inputErr = d.input.Read(d.buffer[len(d.buffer):cap(d.buffer)])
		d.buffer = d.buffer[:len(d.buffer)+n]
	}
}

func (d *delimited) nextLine() ([]byte, error) {
	d.lineStart = d.at
	line, err := d.extendLine()
	if string(line) == `""` {
		return d.quotedEmpty, err
	}
	return line, err
}

// extendLine adds a line to the current row, and returns the row without its line end.
func (d *delimited) extendLine() ([]byte, error) {
	for {
		length := bytes.IndexByte(d.buffer[d.at:], d.newline)
		end := d.at + length
		switch {
		case length >= 0:
			d.at = end + 1
		case len(d.buffer)-d.lineStart > MaxLine:
			return nil, errLongLine
		case d.inputErr == nil:
			d.fill()
			continue
		case d.at == len(d.buffer) || !errors.Is(d.inputErr, io.EOF):
			return nil, d.inputErr
		default:
			end, d.at, d.unterminated = len(d.buffer), len(d.buffer), true
		}
		for end > d.lineStart && d.buffer[end-1] == '\r' {
			end--
		}
		if end-d.lineStart > MaxLine {
			return nil, errLongLine
		}
		d.lines++
		return d.buffer[d.lineStart:end], nil
	}
}

func (d *delimited) next(r *row) error {
	r.line = d.lines + 1
	line, err := d.nextLine()
	if err != nil {
		return err
	}
	if (d.separator != ' ' || singlySpaced(line)) && (!d.quoting || bytes.IndexByte(line, '"') < 0) {
		d.split(r, line)
	} else if err := d.nextQuoted(r, line); err != nil {
		return err
	}
	r.unterminated = d.unterminated
	if r.width() == d.columns+1 && d.verbatim >= 0 {
		d.rejoinVerbatim(r)
	}
	if r.width() > MaxColumns {
		return errManyColumns
	}
	return nil
}

// singlySpaced reports whether every space in the line ends a cell, and nothing else does.
func singlySpaced(line []byte) bool {
	return len(line) > 0 && line[0] != ' ' && line[len(line)-1] != ' ' && bytes.IndexByte(line, '\t') < 0 && !bytes.Contains(line, []byte("  "))
}

// split finds the separators eight bytes at a time.
func (d *delimited) split(r *row, line []byte) {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	pattern := ones * uint64(d.separator)
	starts := append(r.starts[:0], 0)
	i := 0
	for ; i+8 <= len(line); i += 8 {
		x := binary.LittleEndian.Uint64(line[i:]) ^ pattern
		for zeros := ^((x&low7 + low7) | x | low7); zeros != 0; zeros &= zeros - 1 {
			starts = append(starts, int32(i+bits.TrailingZeros64(zeros)/8+1))
		}
	}
	for ; i < len(line); i++ {
		if line[i] == d.separator {
			starts = append(starts, int32(i+1))
		}
	}
	starts = append(starts, int32(len(line)+1))
	r.text, r.starts = line, starts
}

// rejoinVerbatim mends a row with one cell too many because the verbatim cell is the separator,
// bare or in Python's quotes.
func (d *delimited) rejoinVerbatim(r *row) {
	left, right := trim(r.cell(d.verbatim)), trim(r.cell(d.verbatim+1))
	if bytes.Equal(left, right) && (len(left) == 0 || string(left) == "'") {
		r.starts = slices.Delete(r.starts, d.verbatim+1, d.verbatim+2)
	}
}
