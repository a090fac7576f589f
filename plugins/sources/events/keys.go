package events

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/datasets/table"
)

const (
	// maxKeyName is the most bytes in a key's name.
	maxKeyName = 64
	// maxKeySpellings is the most distinct cells in a file's column of keys.
	maxKeySpellings = 1 << 16
)

// key is one spelling of a key.
type key struct {
	name string
	// physical is the same with and without Shift, and differs between the left and right Shift.
	physical string
}

// keyColumn reads a column of keys, and names each spelling once.
type keyColumn struct {
	column int
	// codesFrom is how many digits make a numeral a key code, and not the name of a key.
	codesFrom int
	renamed   map[string]string
	known     map[string]*key
	// ofByte spares most cells the map.
	ofByte [256]*key
}

func (c *keyColumn) read(rows *table.Reader) *key {
	cell := rows.Raw(c.column)
	if len(cell) == 1 && c.ofByte[cell[0]] != nil {
		return c.ofByte[cell[0]]
	}
	if k, ok := c.known[string(cell)]; ok {
		return k
	}
	switch {
	case len(cell) > maxKeyName:
		rows.Fail(c.column, "is longer than the limit of "+strconv.Itoa(maxKeyName)+" bytes for a key")
	case !utf8.Valid(cell):
		rows.Fail(c.column, "is not UTF-8: save the file as UTF-8")
	case len(c.known) == maxKeySpellings:
		rows.Fail(c.column, "holds more than the limit of "+strconv.Itoa(maxKeySpellings)+" different keys")
	}
	k := c.identify(string(cell))
	if c.known[string(cell)] = k; len(cell) == 1 {
		c.ofByte[cell[0]] = k
	}
	return k
}

func (c *keyColumn) identify(spelling string) *key {
	k := &key{}
	text := strings.TrimSpace(spelling)
	code, isNumeral := numeral(text)
	switch renamed, ok := c.renamed[text]; {
	case ok:
		k.name = renamed
	case isNumeral && len(text) >= c.codesFrom:
		k.name = keys.FromCode(code)
	case len(text) > 2 && strings.HasSuffix(text, "'"): // pynput's '=', which an export writes as '=
		k.name = keys.Name(text)
	default:
		k.name = keys.Name(table.Unescape(spelling))
	}
	if k.physical = keys.Unshifted(k.name); keys.IsModifier(k.name) {
		k.physical = strings.ToLower(text)
	}
	return k
}

// numeral also takes the "65.0" that pandas writes in a column with gaps.
func numeral(text string) (int, bool) {
	n, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 31)
	return int(n), err == nil
}

// openKeys decides which numerals in the key column are codes. Those of several digits are, unless
// the user or an export says that these are names; 8 and 9 are where the file starts with codes alone.
func (r *fileReader) openKeys() {
	r.keys = keyColumn{column: r.of[keyRole], codesFrom: 2, renamed: r.format.Keys, known: map[string]*key{}}
	r.codes = keyColumn{column: r.of[keycodeRole], codesFrom: 1, known: map[string]*key{}}
	if r.format.Columns["key"] != "" || r.isExport() {
		r.keys.codesFrom = maxKeyName + 1
	}
}

// detectCodes runs at the first row, and opens the file again only if its key is a numeral.
func (r *fileReader) detectCodes() error {
	if _, ok := numeral(string(r.rows.Cell(r.keys.column))); !ok || r.keys.codesFrom != 2 {
		return nil
	}
	again, err := r.file.Open(r.format.layout(r.named))
	if err != nil {
		return err
	}
	defer again.Close()
	largest := 0
	for n := 0; n < 200 && again.Next(); n++ {
		code, ok := numeral(string(again.Cell(r.keys.column)))
		if !ok {
			return nil
		}
		largest = max(largest, code)
	}
	if largest > 9 {
		r.keys.codesFrom = 1
	}
	return nil
}

// readKey returns the row's key, and what identifies it from its press to its release.
func (r *fileReader) readKey() (k *key, physical string) {
	k = r.keys.read(r.rows)
	if r.codes.column < 0 {
		return k, k.physical
	}
	code := r.codes.read(r.rows)
	switch {
	case k.name == "":
		return code, code.physical
	case code.name == "" || code.name == "code_0" || code.name == "code_229": // a phone's keyboard gives no code
		return k, k.physical
	}
	return k, code.physical
}
