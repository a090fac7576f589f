package datasets

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/keybench/keybench/datasets/table"
)

// ExportColumns start an export's header, by which the events source knows one.
var ExportColumns = []string{"subject", "keyboard", "session", "sample", "key", "press_ms", "release_ms"}

// SyntheticColumn ends the header of an export of synthetic data.
const SyntheticColumn = "synthetic"

// Export writes the dataset as a CSV with a row a keystroke, which the events source reads back
// to the same fingerprint. Synthetic data keeps its mark in a last column.
func (d *Dataset) Export(w io.Writer) error {
	return d.export(w, nil, len(d.Recordings), func(i int) (Recording, []string) { return d.Recordings[i], nil })
}

// ExportWith is Export for the keystrokes of each attempt as methods get them, with more columns that describe it.
func (a *Attempts) ExportWith(w io.Writer, columns []string, describe func(attempt, subject int32) []string) error {
	typings := a.Typings
	return a.export(w, columns, len(a.List), func(i int) (Recording, []string) {
		if int(typings[0].To) == i {
			typings = typings[1:]
		}
		r := a.Recordings[a.List[i].Recording]
		r.Keystrokes = a.Keystrokes(int32(i))
		return r, describe(int32(i), typings[0].Subject)
	})
}

// export asks for each of so many parts in turn, with its cells for the further columns.
func (d *Dataset) export(w io.Writer, columns []string, parts int, part func(int) (Recording, []string)) error {
	channels := slices.Concat(d.Channels, d.PartialChannels)
	row := slices.Concat(ExportColumns, channels, columns)
	var mark []string
	if d.Synthetic {
		row, mark = append(row, SyntheticColumn), []string{"true"}
	}
	out := csv.NewWriter(w)
	if err := out.Write(row); err != nil {
		return err
	}
	for n := range parts {
		r, cells := part(n)
		row = append(row[:0], table.Escape(r.Subject), table.Escape(r.Keyboard), table.Escape(r.Session), table.Escape(r.Sample))
		for i, key := range r.Keys {
			row = append(row[:4], table.Escape(d.KeyNames[key]), milliseconds(r.Press[i]), milliseconds(r.Release[i]))
			for _, name := range channels {
				cell := ""
				if values := r.Channels[name]; values != nil && !math.IsNaN(values[i]) {
					cell = strconv.FormatFloat(values[i], 'f', -1, 64)
				}
				row = append(row, cell)
			}
			if err := out.Write(append(append(row, cells...), mark...)); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// milliseconds is exact, and several times faster than formatting a float.
func milliseconds(microseconds int64) string {
	text := make([]byte, 0, 24)
	if microseconds < 0 {
		text, microseconds = append(text, '-'), -microseconds
	}
	text = strconv.AppendInt(text, microseconds/1000, 10)
	point := len(text)
	text = strconv.AppendInt(text, 1000+microseconds%1000, 10)
	text[point] = '.'
	return string(text)
}
