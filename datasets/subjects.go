package datasets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/internal/suggest"
)

// FoldID is equal for ids that differ only in letter case, a final "." or ".0", or what is hard to see, such as spacing, and so are
// likely one person's. "007" and "7" stay different.
func FoldID(id string) string {
	if strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' }) {
		visible := strings.FieldsFunc(escapeControls(id), func(c rune) bool { return unicode.Is(unicode.Cf, c) })
		id = strings.Join(strings.Fields(norm.NFKC.String(strings.Join(visible, ""))), " ") // which narrows full-width digits
	}
	return strings.ToLower(strings.TrimSuffix(table.TrimZeroDecimals(id), "."))
}

// SubjectColumns are the usual names of a table's column of subjects, the best first.
func SubjectColumns() (names []string) {
	for stem := range strings.FieldsSeq("subject user participant typist person") {
		names = append(names, stem, stem+" id", stem+" no", stem+" number", stem+" name")
	}
	return append(names, "id")
}

// SubjectIndex finds a dataset's subjects by the ids in another file, such as a list of subjects, their attributes or scores.
type SubjectIndex struct {
	ids []string
	// folded has -1 for what several subjects fold to.
	exact, folded, unpadded map[string]int
}

// NewSubjectIndex passes over empty ids.
func NewSubjectIndex(ids []string) *SubjectIndex {
	x := &SubjectIndex{ids, make(map[string]int, len(ids)), make(map[string]int, len(ids)), map[string]int{}}
	for subject, id := range ids {
		if id == "" {
			continue
		}
		folded := FoldID(id)
		x.exact[id], x.unpadded[withoutZeros(folded)] = subject, subject
		if _, twice := x.folded[folded]; twice {
			subject = -1
		}
		x.folded[folded] = subject
	}
	return x
}

// Find returns the subject with this id, less any apostrophe of [table.Escape], or else the only one with its [FoldID].
func (x *SubjectIndex) Find(id string) (subject int, known bool) {
	for _, spelling := range [...]string{table.Unescape(id), id} {
		if subject, known = x.exact[spelling]; known {
			return subject, true
		}
	}
	subject, known = x.folded[FoldID(table.Unescape(id))]
	return subject, known && subject >= 0
}

// Padded is for an id that Find does not know. It returns a subject whose id has more or fewer leading zeros,
// as after a spreadsheet took one of the two for a number.
func (x *SubjectIndex) Padded(id string) (subject int, found bool) {
	subject, found = x.unpadded[withoutZeros(FoldID(id))]
	return subject, found && FoldID(x.ids[subject]) != FoldID(id)
}

func withoutZeros(id string) string { return cmp.Or(strings.TrimLeft(id, "0"), "0") }

// Unknown is the error for an id that Find does not know.
func (x *SubjectIndex) Unknown(id string) error {
	if subject, found := x.Padded(id); found {
		return fmt.Errorf("the data has no subject %q, but %q: ids are text, so spell them alike", id, x.ids[subject])
	} else if len(x.ids) == 0 {
		return fmt.Errorf("the data has no subject %q", id)
	}
	nearest, _ := suggest.Nearest(id, slices.SortedFunc(slices.Values(x.ids), CompareNatural))
	return fmt.Errorf("the data has no subject %q; the nearest is %q", id, nearest)
}
