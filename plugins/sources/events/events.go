// Package events reads what people's own loggers write: a row for each keystroke, or for each down
// and up event, in one file or a folder of them. Sources for published datasets of that shape are a [Format].
package events

import (
	"strings"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/internal/names"
)

// Source returns the plugin.
func Source() sdk.Source {
	declared := []sdk.Param{
		sdk.String("unit", "", "unit of the times, if their columns' names do not say: s, ms, us, ns, or days for date cells"),
		sdk.String("dates", "ymd", "order of day, month and year in dates such as 01/02/2024").OneOf("ymd", "dmy", "mdy"),
		names.Param(),
		sdk.String("columns", "", "column names for files with no header, such as key+event+time"),
		sdk.String("down", "", "what the event column holds for a press, if not a usual word"),
		sdk.String("up", "", "what the event column holds for a release, if not a usual word"),
		sdk.String("only", "", "read only the rows with one value in a column, as COLUMN:VALUE"),
		sdk.String("sheet", "", "sheet of a workbook, if several hold typing"),
		sdk.String("order", "auto", "what orders sessions: auto takes calendar times, or else what the labels mean; time also orders samples").OneOf("auto", "name", "time"),
		sdk.Bool("synthetic", false, "no person typed this data"),
	}
	for _, r := range roles {
		declared = append(declared, sdk.String(r.name, "", "column of "+r.help+", or none"))
	}
	return sdk.Source{
		Name: "events", Version: "1",
		Summary: "Your own logs: a row a keystroke, or a row a down or up event, in CSV, xlsx or JSON",
		Params:  declared,
		Read:    read,
	}
}

// Recognizes reports whether the file or folder at path has columns that need no parameter to be found.
func Recognizes(path string) bool { return Format{}.Recognizes(path) }

func read(request sdk.Request, out sdk.Output) error {
	p := request.Params
	f := Format{
		Columns: map[string]string{},
		Unit:    p.String("unit"), Names: p.String("names"), Sheet: p.String("sheet"),
		Down: p.String("down"), Up: p.String("up"), Dates: p.String("dates"),
		Header: strings.FieldsFunc(p.String("columns"), func(c rune) bool { return strings.ContainsRune("+, ", c) }),
	}
	f.OnlyColumn, f.OnlyValue, _ = strings.Cut(p.String("only"), ":")
	for _, r := range roles {
		if column := p.String(r.name); column != "" {
			f.Columns[r.name] = column
		}
	}
	if p.String("order") == "time" {
		out.OrderSessionsByTime()
		out.OrderSamplesByTime()
	}
	if p.Bool("synthetic") {
		out.MarkSynthetic()
	}
	return f.Read(request.Path, out)
}

// Format says what a log's header does not. Its zero value finds everything by the usual names.
type Format struct {
	// Columns maps roles, such as "subject" or "pressure", to column names.
	Columns map[string]string
	// Header names the columns of files that have no header.
	Header []string
	// Unit is one of table.UnitNames, or "days".
	Unit string
	// Dates is "dmy" or "mdy" where dates with slashes end in the year.
	Dates string
	// Names is a pattern for the ends of the files' paths, which picks files and gives labels.
	Names string
	// Down and Up are the values of the event column.
	Down, Up string
	// Only rows with OnlyValue in OnlyColumn are read, if that is set.
	OnlyColumn, OnlyValue string
	Sheet                 string
	// Keys gives the names of keys that this format calls something unusual.
	Keys map[string]string
	// OneTable says that the dataset is a single table, so that several in a folder are several datasets.
	OneTable bool
}

// Recognizes reports whether the file or folder at path has this format's columns.
func (f Format) Recognizes(path string) bool {
	layout := f.layout(nil)
	layout.JSON = len(f.Columns) == 0 // JSON is read whole to find its fields, and no published set comes in it
	return table.Recognize(path, layout)
}

// Read writes the recordings in a file, folder or zip archive to out.
func (f Format) Read(path string, out sdk.Output) error {
	pattern, err := names.Compile(f.Names)
	if err != nil {
		return err
	}
	listing, err := table.List(path, f.layout(pattern.Labels()))
	if err != nil {
		return err
	}
	defer listing.Close()
	files, named, err := f.pick(listing, pattern)
	if err != nil {
		return err
	}
	out.Note(listing.LeftOut(len(files)))
	spans := make([][]span, len(files))
	err = table.ReadEach(files, func(i int, file table.File) error {
		reader := fileReader{format: f, file: file, named: named[i], out: out, keepSpans: len(files) > 1}
		err := reader.read()
		spans[i] = reader.spans()
		return err
	})
	if err != nil {
		return err
	}
	return checkSpans(files, spans, out)
}

// pick returns the files to read, and the labels that each one's path gives.
func (f Format) pick(listing *table.Listing, pattern *names.Pattern) ([]table.File, []map[string]string, error) {
	switch {
	case f.OneTable:
		file, err := listing.Choose(f.layout(nil))
		return []table.File{file}, make([]map[string]string, 1), err
	case pattern != nil:
		return pattern.Match(listing.Files)
	}
	return listing.Files, make([]map[string]string, len(listing.Files)), nil
}

func (f Format) layout(named map[string]string) table.Layout {
	return table.Layout{
		JSON: true, Sheet: f.Sheet, Headerless: len(f.Header) > 0,
		Missing: func(h table.Header) []string {
			if len(f.Header) == 0 {
				return f.findColumns(h, named).missing
			}
			if len(h) != len(f.Header) {
				return []string{"one cell for each name in columns="}
			}
			return f.findColumns(f.Header, named).missing
		},
	}
}
