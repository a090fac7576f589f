package datasets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/internal/suggest"
)

// LabelOptions are what a user can say of the labels, as parameters of any source.
type LabelOptions struct {
	// IDs says whether labels that differ only in case or a final ".0" are the "same" or "different".
	IDs string
	// Order is "name" or "time", to order sessions by their labels' natural order or by their first presses.
	Order string
	// Dates is "dmy" or "mdy", for session labels such as 01/02/2024.
	Dates string
}

// Set takes a source's parameter, and reports whether it is one of these options.
func (o *LabelOptions) Set(name, value string) (bool, error) {
	var choices []string
	switch name {
	case "ids":
		o.IDs, choices = value, []string{"same", "different"}
	case "order":
		o.Order, choices = value, []string{"auto", "name", "time"}
	case "dates":
		o.Dates, choices = value, []string{"ymd", "dmy", "mdy"}
	default:
		return false, nil
	}
	if !slices.Contains(choices, value) {
		return true, suggest.Unknown("value of "+name, value, choices)
	}
	return true, nil
}

func isControl(c rune) bool { return unicode.IsControl(c) || c == 0xfffe || c == 0xffff }

// escapeControls spells out, as in \x07, the characters that would break a terminal, a CSV or an SVG.
func escapeControls(label string) string {
	if !strings.ContainsFunc(label, isControl) {
		return label
	}
	var escaped strings.Builder
	for _, c := range label {
		if isControl(c) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}

// labelRole is one of a recording's four labels. Spellings are compared within its scope.
type labelRole struct {
	name  string
	label func(*Recording) *string
	scope func(*Recording) [3]string
}

var labelRoles = []labelRole{
	{"subject", func(r *Recording) *string { return &r.Subject }, func(*Recording) [3]string { return [3]string{} }},
	{"keyboard", func(r *Recording) *string { return &r.Keyboard }, func(*Recording) [3]string { return [3]string{} }},
	{"session", sessionOf, func(r *Recording) [3]string { return [3]string{r.Subject, r.Keyboard} }},
	{"sample", func(r *Recording) *string { return &r.Sample }, func(r *Recording) [3]string { return [3]string{r.Subject, r.Keyboard, r.Session} }},
}

// fold is equal for two spellings of a label. A sample's label may be the text that was typed, where case matters.
func (role labelRole) fold(label string) string {
	if role.name == "sample" {
		return table.TrimZeroDecimals(label)
	}
	return FoldID(label)
}

func (b *Builder) eachPiece(each func(*Recording)) {
	for _, batch := range b.pieces {
		for i := range batch {
			each(&batch[i])
		}
	}
}

// mergeSpellings finds labels that differ only in case or a final ".0". It refuses them unless the
// user has said what they are; the same ones take their commonest spelling.
func (b *Builder) mergeSpellings(role labelRole) (merged int, _ error) {
	var unusual bool
	var last string
	b.eachPiece(func(r *Recording) {
		if label := *role.label(r); label != last {
			last, unusual = label, unusual || role.fold(label) != label
		}
	})
	if !unusual || b.Labels.IDs == "different" {
		return 0, nil
	}
	type group struct {
		scope  [3]string
		folded string
	}
	groupOf := func(r *Recording) group { return group{role.scope(r), role.fold(*role.label(r))} }
	keystrokes := map[group]map[string]int{}
	var clash []string
	b.eachPiece(func(r *Recording) {
		g := groupOf(r)
		if keystrokes[g] == nil {
			keystrokes[g] = map[string]int{}
		}
		if keystrokes[g][*role.label(r)] += r.Len(); len(keystrokes[g]) > 1 && clash == nil {
			clash = slices.Sorted(maps.Keys(keystrokes[g]))
		}
	})
	if clash == nil {
		return 0, nil
	}
	if b.Labels.IDs != "same" {
		return 0, fmt.Errorf("the %ss %q and %q differ only in case, spacing or a final . or .0: add ids=same to the source if they are one, "+
			"as in --source events,ids=same, or ids=different if they are two", role.name, clash[0], clash[1])
	}
	commonest := map[group]string{}
	for g, counts := range keystrokes {
		commonest[g] = slices.MinFunc(slices.Collect(maps.Keys(counts)), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) })
		merged += len(counts) - 1
	}
	b.eachPiece(func(r *Recording) { *role.label(r) = commonest[groupOf(r)] })
	return merged, nil
}
