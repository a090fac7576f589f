// Package wide reads tables with a row for each entry of a password, and columns for each key's
// hold and for the times between keys.
package wide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/internal/names"
	"github.com/keybench/keybench/plugins/sources/internal/unit"
)

// Format names a dataset's columns.
type Format struct {
	// Subject, Session and Sample are whole names. With no sample, a session's rows are numbered in file order.
	Subject, Session, Sample string
	// Hold, PressToPress and Flight start names: a hold's goes on with its key, the others' with both keys.
	Hold, PressToPress, Flight string
	// Channels map the start of a name, which goes on with a key, to a channel.
	Channels map[string]string
}

// Params are those that Read needs.
func Params(publishedUnit string) []sdk.Param {
	return []sdk.Param{
		unit.Param(publishedUnit),
		names.Param(),
		sdk.String("flights", "check", "whether the UD columns must agree with the holds and the DD columns").OneOf("check", "ignore"),
	}
}

// Recognizes reports whether the file or folder at path has this format.
func (f Format) Recognizes(path string) bool { return table.Recognize(path, f.layout(nil)) }

// layout asks for no label but the subject where paths hold labels.
func (f Format) layout(pattern *names.Pattern) table.Layout {
	required := []string{f.Subject, f.Session, f.Sample}
	if _, inPath := pattern.Labels()["subject"]; inPath {
		required = nil
	} else if pattern != nil {
		required = required[:1]
	}
	return table.Layout{PrivateHeader: true, Missing: func(h table.Header) (missing []string) {
		for _, name := range required {
			if name != "" && h.Index(name) < 0 {
				missing = append(missing, "the column "+name)
			}
		}
		if missing != nil {
			missing[len(missing)-1] += " (or add names=PATTERN if paths hold the labels)"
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
		// pandas saves the second column of one name with ".1" after it.
		if dot := strings.LastIndexByte(name, '.'); dot > 0 && isCount(name[dot+1:]) && slices.Contains(h, name[:dot]) {
			name = name[:dot]
		}
		if rest, ok := strings.CutPrefix(strings.ToLower(name), strings.ToLower(prefix)); ok {
			columns, rests = append(columns, i), append(rests, rest)
		}
	}
	return columns, rests
}

func isCount(text string) bool { return len(text) == 1 && '1' <= text[0] && text[0] <= '9' }

// Read is an sdk.Source's Read.
func (f Format) Read(request sdk.Request, out sdk.Output) error {
	pattern, err := names.Compile(request.Params.String("names"))
	if err != nil {
		return err
	}
	layout := f.layout(pattern)
	listing, err := table.List(request.Path, layout)
	if err != nil {
		return err
	}
	defer listing.Close()
	files, named := make([]table.File, 1), make([]map[string]string, 1)
	if pattern == nil {
		files[0], err = listing.Choose(layout)
	} else {
		// Rows with no sample are numbered through the files, so 10.csv must follow 9.csv.
		slices.SortStableFunc(listing.Files, func(a, b table.File) int { return datasets.CompareNatural(a.Path, b.Path) })
		files, named, err = pattern.Match(listing.Files)
	}
	if err != nil {
		return err
	}
	out.Note(listing.LeftOut(len(files)))
	if request.Params.String("flights") == "ignore" {
		f.Flight = ""
	}
	r := reader{format: f, layout: layout, out: out, sessions: map[[3]string]map[string]seen{}}
	r.unit, _ = table.UnitNamed(request.Params.String("unit"))
	for i, file := range files {
		if err := r.read(file, named[i]); err != nil {
			return err
		}
	}
	return nil
}
