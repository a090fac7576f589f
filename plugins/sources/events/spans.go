package events

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

// span is the first and last press of a recording in one file.
type span struct {
	labels      labels
	first, last int64
	file        int
}

// checkSpans refuses files that would be shuffled into one recording: copies, or logs whose clocks each start anew.
func checkSpans(files []table.File, byFile [][]span, out sdk.Output) error {
	var spans []span
	for i, inFile := range byFile {
		for _, s := range inFile {
			s.file = i
			spans = append(spans, s)
		}
	}
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(slices.Compare(a.labels[:], b.labels[:]), cmp.Compare(a.first, b.first), a.file-b.file)
	})
	for i := 1; i < len(spans); i++ {
		a, b := spans[i-1], spans[i]
		if a.labels != b.labels {
			continue
		}
		if b.first <= a.last {
			return fmt.Errorf("%s and %s hold the same subject, keyboard, session and sample at the same times. "+
				"If one is a copy, name the other with --data; if their paths tell them apart, add a pattern such as names={subject}/{session}.csv",
				files[a.file].Path, files[b.file].Path)
		}
		out.Note("recordings that go on in another file", 1)
	}
	return nil
}
