// Package aalto reads the 136M Keystrokes dataset of Dhakal, Feit, Kristensson and Oulasvirta (CHI 2018).
package aalto

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

func layout() table.Layout {
	return table.Layout{
		Missing:  table.Require("PARTICIPANT_ID", "TEST_SECTION_ID", "PRESS_TIME", "RELEASE_TIME", "KEYCODE"),
		BareTabs: true, Ragged: true,
	}
}

// Source returns the plugin.
func Source() sdk.Source {
	return sdk.Source{
		Name: "aalto", Version: "1",
		Summary: "Sentences typed by 168,000 people online (Dhakal, Feit, Kristensson and Oulasvirta 2018)",
		Read:    read,
	}
}

// Recognizes reports whether the file, folder or zip archive at path has this dataset's header.
func Recognizes(path string) bool { return table.Recognize(path, layout()) }

func read(request sdk.Request, out sdk.Output) error {
	listing, err := table.List(request.Path, layout())
	if err != nil {
		return err
	}
	defer listing.Close()
	files := listing.Files
	if slices.ContainsFunc(files, isLog) {
		files = slices.DeleteFunc(slices.Clone(files), func(f table.File) bool { return !isLog(f) })
	}
	if err := refuseCopies(files); err != nil {
		return err
	}
	out.Note(listing.LeftOut(len(files)))
	var kept, dropped atomic.Int64
	err = table.ReadEach(files, func(_ int, file table.File) error {
		count, err := readFile(file, out)
		kept.Add(int64(count.kept))
		dropped.Add(int64(count.dropped))
		return err
	})
	if err == nil && kept.Load() <= dropped.Load() {
		return fmt.Errorf("%s: only %d of %d rows have whole-number ids, two times and a key code", request.Path, kept.Load(), kept.Load()+dropped.Load())
	}
	return err
}

// isLog tells a person's file from metadata_participants.txt.
func isLog(f table.File) bool {
	return strings.Contains(strings.ToLower(path.Base(f.Name())), "_keystrokes.")
}

// refuseCopies keeps every keystroke from counting twice, as it would with the archive beside its content.
func refuseCopies(files []table.File) error {
	seen := make(map[string]string, len(files))
	for _, file := range files {
		name := path.Base(file.Name())
		if other, twice := seen[name]; twice {
			return fmt.Errorf("%s and %s are the same person's file: name one copy of the dataset with --data", other, file.Path)
		}
		seen[name] = file.Path
	}
	return nil
}
