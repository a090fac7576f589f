package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The limits on JSON.
const (
	// MaxNesting is how deep lists and objects may lie in each other.
	MaxNesting = 32
	// MaxJSONValue is the most bytes in one element of the outermost list, or else in one outermost object.
	MaxJSONValue = 256 << 20
)

// ListColumn holds, for a row of JSON, the name under which its list stands: the subject in {"ann": [...]}.
const ListColumn = "@list"

var (
	errDeepJSON  = fmt.Errorf("the JSON is nested deeper than the limit of %d", MaxNesting)
	errLargeJSON = fmt.Errorf("one JSON value is larger than the limit of %d MiB: write a list of rows, or JSON Lines", MaxJSONValue>>20)
	errNotObject = errors.New("a row of JSON must be an object")
	errStopped   = errors.New("no more rows are wanted")
)

func isJSON(extension string, start []byte) bool {
	start = bytes.Join(bytes.Fields(start), nil)
	return extension == ".json" || extension == ".jsonl" || extension == ".ndjson" ||
		bytes.HasPrefix(start, []byte(`{"`)) || bytes.HasPrefix(start, []byte(`[{`))
}

// openJSON reads the file twice, since any row may bring a new field, and the header must hold them all.
func (r *Reader) openJSON(content io.Reader, again func() (io.Reader, error)) error {
	columns, empty := map[string]int{}, true
	err := r.jsonRows().each(content, func(fields []field) error {
		empty = false
		for _, f := range fields {
			if _, known := columns[f.name]; !known {
				name := strings.Clone(f.name)
				columns[name], r.header = len(r.header), append(r.header, name)
			}
		}
		if len(r.header) > MaxColumns {
			return errManyColumns
		}
		return nil
	})
	switch {
	case err != nil:
		return r.Errorf("%w", err)
	case empty:
		return fmt.Errorf("%s: %w", r.name, ErrEmpty)
	}
	if missing := r.layout.Missing(r.header); len(missing) > 0 {
		return &NoHeaderError{File: r.name, Missing: missing, JSON: true}
	}
	if content, err = again(); err != nil {
		return err
	}
	r.pullJSON(content, columns)
	return nil
}

func (r *Reader) pullJSON(content io.Reader, columns map[string]int) {
	cells := make([]string, len(r.header))
	next, stop := iter.Pull(func(yield func(error) bool) {
		err := r.jsonRows().each(content, func(fields []field) error {
			clear(cells)
			for _, f := range fields {
				cells[columns[f.name]] = f.value
			}
			if r.build(cells); !yield(nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(err)
		}
	})
	r.closers = append(r.closers, stop)
	r.advance = func(*row) error {
		if err, more := next(); more {
			return err
		}
		return io.EOF
	}
}

type field struct{ name, value string }

// jsonRows flattens JSON. An object that holds lists of objects lends its fields to them, unless
// those make a whole row already. Any other object is a row.
type jsonRows struct {
	input io.Reader
	// limit is the most bytes in one value.
	limit int
	// uncounted holds the input from offset counted on, whose line ends are not yet in line.
	uncounted bytes.Buffer
	counted   int64
	line      *int
	// start is the offset of the value being flattened.
	start  int64
	fields []field
	emit   func([]field) error
	// missing is the layout's. names are the last that it was asked about, and whole is its answer.
	missing func(Header) []string
	names   Header
	whole   bool
}

func (r *Reader) jsonRows() *jsonRows {
	return &jsonRows{line: &r.line, limit: MaxJSONValue, missing: r.layout.Missing}
}

// isWholeRow keeps a keystroke with a list of its own, such as of touches, from being read once for each.
func (j *jsonRows) isWholeRow() bool {
	if !slices.EqualFunc(j.fields, j.names, func(f field, name string) bool { return f.name == name }) {
		j.names = j.names[:0]
		for _, f := range j.fields {
			j.names = append(j.names, f.name)
		}
		j.whole = len(j.missing(j.names)) == 0
	}
	return j.whole
}

func (j *jsonRows) Read(p []byte) (int, error) {
	if j.uncounted.Len() > j.limit {
		return 0, errLargeJSON
	}
	n, err := j.input.Read(p)
	j.uncounted.Write(p[:n])
	return n, err
}

func (j *jsonRows) moveTo(offset int64) {
	if offset > j.counted {
		*j.line += bytes.Count(j.uncounted.Next(int(offset-j.counted)), []byte{'\n'})
		j.counted = offset
	}
}

func (j *jsonRows) each(content io.Reader, emit func([]field) error) error {
	buffered := bufio.NewReader(content)
	start, _ := buffered.Peek(buffered.Size()) // an error comes again with the first read
	inList := bytes.HasPrefix(bytes.TrimSpace(start), []byte{'['})
	j.input, j.emit, *j.line = buffered, emit, 1
	decoder := json.NewDecoder(j)
	if !inList {
		return j.values(decoder, io.EOF)
	}
	if _, err := decoder.Token(); err != nil {
		return j.explain(decoder, err)
	}
	if err := j.values(decoder, nil); err != nil {
		return err
	}
	return j.values(decoder, io.EOF) // JSON Lines may hold a list a line
}

// values flattens values up to the end of the list (want is nil) or of the input (want is io.EOF).
func (j *jsonRows) values(decoder *json.Decoder, want error) error {
	var raw json.RawMessage
	for decoder.More() {
		if err := decoder.Decode(&raw); err != nil {
			return j.explain(decoder, err)
		}
		j.start = decoder.InputOffset() - int64(len(raw))
		j.moveTo(j.start)
		if nesting(raw) > MaxNesting {
			return errDeepJSON
		}
		if err := j.flatten(gjson.ParseBytes(raw)); err != nil {
			return err
		}
		j.moveTo(decoder.InputOffset())
	}
	if _, err := decoder.Token(); !errors.Is(err, want) {
		return j.explain(decoder, err)
	}
	return nil
}

// explain leaves out the decoder's own words, which quote the input.
func (j *jsonRows) explain(decoder *json.Decoder, err error) error {
	var syntax *json.SyntaxError
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		j.moveTo(j.counted + int64(len(bytes.TrimRight(j.uncounted.Bytes(), "\r\n"))))
		return errors.New("the file is cut short: the JSON ends early")
	case err != nil && !errors.As(err, &syntax):
		return err
	}
	// In a stream the error's offset leaves out what Token has read, so the value is scanned again.
	j.moveTo(decoder.InputOffset())
	value := bytes.TrimLeft(j.uncounted.Bytes(), ", \t\r\n")
	j.moveTo(j.counted + int64(j.uncounted.Len()-len(value)))
	if nesting(value) > MaxNesting {
		return errDeepJSON
	}
	if errors.As(json.NewDecoder(bytes.NewReader(value)).Decode(new(json.RawMessage)), &syntax) {
		j.moveTo(j.counted + syntax.Offset - 1)
	}
	return errors.New("this is not valid JSON")
}

func nesting(raw []byte) (deepest int) {
	depth, inText := 0, false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '"':
			inText = !inText
		case inText && c == '\\':
			i++
		case inText:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}

func (j *jsonRows) flatten(value gjson.Result) (err error) {
	j.moveTo(j.start + int64(value.Index))
	if value.IsArray() {
		value.ForEach(func(_, element gjson.Result) bool {
			err = j.flatten(element)
			return err == nil
		})
		return err
	}
	if !value.IsObject() {
		return errNotObject
	}
	outer := len(j.fields)
	defer func() { j.fields = j.fields[:outer] }()
	lists := j.gather(value, "", nil)
	if len(lists) == 0 || j.isWholeRow() {
		return j.emit(j.fields)
	}
	for _, list := range lists {
		j.fields = append(j.fields, field{ListColumn, list.name})
		if err := j.flatten(list.rows); err != nil {
			return err
		}
		j.fields = j.fields[:len(j.fields)-1]
	}
	return nil
}

type namedList struct {
	name string
	rows gjson.Result
}

// gather adds an object's plain fields, those of inner objects as "outer.inner", and returns its lists of objects.
func (j *jsonRows) gather(object gjson.Result, prefix string, lists []namedList) []namedList {
	object.ForEach(func(key, value gjson.Result) bool {
		switch name := prefix + key.Str; {
		case value.IsObject():
			lists = j.gather(value, name+".", lists)
		case value.IsArray():
			if strings.HasPrefix(strings.TrimLeft(value.Raw, "[ \t\r\n"), "{") {
				lists = append(lists, namedList{name, value})
			}
		case value.Type == gjson.String:
			j.fields = append(j.fields, field{name, value.Str})
		case value.Type != gjson.Null:
			j.fields = append(j.fields, field{name, value.Raw})
		}
		return true
	})
	return lists
}
