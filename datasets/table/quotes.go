package table

import (
	"bytes"
	"errors"
	"io"
	"strings"
)

// nextQuoted splits a row that has quotes, and reads on while one of them is open.
func (d *delimited) nextQuoted(r *row, line []byte) error {
	if d.splitQuoted(r, line) || d.isBareQuote(r, line) {
		return nil
	}
	// Each further line can close the quote only with an odd number of its own.
	for seen, open := len(line), true; open; seen = len(line) {
		var err error
		if line, err = d.extendLine(); errors.Is(err, io.EOF) {
			return errOpenQuote
		} else if err != nil {
			return err
		}
		open = bytes.Count(line[seen:], []byte{'"'})%2 == 0
	}
	if !d.splitQuoted(r, line) {
		return errOpenQuote
	}
	return nil
}

// isBareQuote splits the line as if it had no quoting, and reports whether that gives a whole row
// whose verbatim cell is a quote. Read as an opening quote, it would swallow the rows after it.
func (d *delimited) isBareQuote(r *row, line []byte) bool {
	if d.verbatim < 0 {
		return false
	}
	d.split(r, line)
	if r.width() != d.columns || string(trim(r.cell(d.verbatim))) != `"` {
		return false
	}
	quotedLineEnd := d.verbatim == d.columns-1 && bytes.HasPrefix(d.buffer[d.at:], []byte{'"'})
	return !quotedLineEnd
}

// splitQuoted splits a line as RFC 4180 says, but allows spaces before an opening quote and keeps a
// quote inside a cell as it is. It reports whether every quote was closed.
func (d *delimited) splitQuoted(r *row, line []byte) (closed bool) {
	text, starts := d.scratch[:0], append(r.starts[:0], 0)
	ends := string(d.separator)
	if d.separator == ' ' {
		ends = " \t"
		line = bytes.Trim(line, ends)
	}
	closed = true
	for more := true; more && len(starts) <= MaxColumns+1; {
		if quoted, ok := bytes.CutPrefix(bytes.TrimLeft(line, " "), []byte{'"'}); ok && len(starts)-1 == d.verbatim && isUndoubledQuote(quoted, ends) {
			text, line = append(text, '"'), bytes.TrimLeft(quoted, `\"`)
		} else if ok {
			text, line, closed = unquote(text, quoted)
		}
		end := bytes.IndexAny(line, ends)
		if more = end >= 0; !more {
			end = len(line)
		}
		text = append(append(text, line[:end]...), d.separator)
		starts = append(starts, int32(len(text)))
		if line = line[min(end+1, len(line)):]; d.separator == ' ' {
			line = bytes.TrimLeft(line, ends)
		}
	}
	d.scratch, r.text, r.starts = text, text, starts
	return closed
}

// isUndoubledQuote knows the key " where a logger wrote it as """ or "\"", from after the opening quote.
func isUndoubledQuote(quoted []byte, ends string) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(quoted, []byte{'\\'}), []byte(`""`))
	return ok && (len(rest) == 0 || strings.IndexByte(ends, rest[0]) >= 0)
}

// unquote appends to text what stands before the closing quote.
func unquote(text, quoted []byte) (_, rest []byte, closed bool) {
	for {
		end := bytes.IndexByte(quoted, '"')
		if end < 0 {
			return append(text, quoted...), nil, false
		}
		text, quoted = append(text, quoted[:end]...), quoted[end+1:]
		if len(quoted) == 0 || quoted[0] != '"' {
			return text, quoted, true
		}
		text, quoted = append(text, '"'), quoted[1:]
	}
}
