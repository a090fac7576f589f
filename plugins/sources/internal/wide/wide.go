// Package wide reads tables with a row for each entry of a password, and columns for each key's
// hold and for the times between keys.
package wide

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

// Format names a dataset's columns.
type Format struct {
	// Subject, Session and Sample are whole names. With no Sample, a subject's rows are numbered in file order.
	Subject, Session, Sample string
	// Hold and PressToPress start names: a hold's goes on with its key, the other's with both keys.
	Hold, PressToPress string
	// Channels map the start of a name, which goes on with a key, to a channel.
	Channels map[string]string
}

// Recognizes reports whether the file or folder at path has this format.
func (f Format) Recognizes(path string) bool { return table.Recognize(path, f.layout()) }

func (f Format) layout() table.Layout {
	return table.Layout{PrivateHeader: true, Missing: func(h table.Header) (missing []string) {
		for _, name := range []string{f.Subject, f.Session, f.Sample} {
			if name != "" && h.Index(name) < 0 {
				missing = append(missing, "the column "+name)
			}
		}
		for _, prefix := range []string{f.Hold, f.PressToPress} {
			if columns, _ := starting(h, prefix); len(columns) == 0 {
				missing = append(missing, fmt.Sprintf("columns that start with %q", prefix))
			}
		}
		return missing
	}}
}

// starting returns the columns whose names start with prefix, and the rest of those names in lower case.
func starting(h table.Header, prefix string) (columns []int, rests []string) {
	for i, name := range h {
		if rest, ok := strings.CutPrefix(strings.ToLower(name), strings.ToLower(prefix)); ok {
			columns, rests = append(columns, i), append(rests, rest)
		}
	}
	return columns, rests
}

// Read is an sdk.Source's Read. The source must declare table.UnitParam.
func (f Format) Read(request sdk.Request, out sdk.Output) error {
	listing, err := table.List(request.Path)
	if err != nil {
		return err
	}
	defer listing.Close()
	file, err := listing.Choose(f.layout())
	if err != nil {
		return err
	}
	out.Note(listing.LeftOut(1))
	rows, err := file.Open(f.layout())
	if err != nil {
		return err
	}
	defer rows.Close()
	password, err := f.findPassword(rows)
	if err != nil {
		return err
	}
	unit, _ := table.UnitNamed(request.Params.String("unit"))
	return f.readEntries(rows, password, unit, out)
}

func (f Format) readEntries(rows *table.Reader, p password, unit table.Unit, out sdk.Output) error {
	entry := sdk.Recording{Keystrokes: make([]sdk.Keystroke, len(p.keys)), Channels: map[string][]float64{}}
	for channel := range p.channels {
		entry.Channels[channel] = make([]float64, len(p.keys))
	}
	label := func(name string) func(*string) {
		column := rows.Header().Index(name)
		return func(value *string) {
			if name == "" {
				return
			}
			if *value = rows.Label(column, *value); *value == "" {
				rows.Fail(column, "is empty")
			}
		}
	}
	subject, session, sample := label(f.Subject), label(f.Session), label(f.Sample)
	entries, lines := map[string]int{}, map[[2]string]map[string]int{}
	for rows.Next() {
		if subject(&entry.Subject); table.IsSummary(entry.Subject) {
			out.Drop(table.SummaryRows, 1)
			continue
		}
		session(&entry.Session)
		if sample(&entry.Sample); f.Sample == "" {
			entries[entry.Subject]++
			entry.Sample = strconv.Itoa(entries[entry.Subject])
		}
		// Many small maps are much quicker to fill than one large one.
		ofSession := lines[[2]string{entry.Subject, entry.Session}]
		if ofSession == nil {
			ofSession = map[string]int{}
			lines[[2]string{entry.Subject, entry.Session}] = ofSession
		}
		if line, twice := ofSession[entry.Sample]; twice {
			return rows.Errorf("this entry has the same subject, session and repetition as line %d", line)
		}
		ofSession[entry.Sample] = rows.Line()
		if p.fill(&entry, rows, unit); rows.Err() != nil {
			break
		}
		if err := out.Write(entry); err != nil {
			return err
		}
	}
	if len(lines) == 0 {
		return rows.Errorf("there are no rows below the header")
	}
	return rows.Err()
}
