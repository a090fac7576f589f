package events

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/sdk"
)

// matchNames returns the files whose paths end with the pattern, and the labels in each path.
func matchNames(pattern string, all []table.File) (files []table.File, named []map[string]string, _ error) {
	expression, err := compileNames(pattern)
	if err != nil {
		return nil, nil, fmt.Errorf("names=%s: %w", pattern, err)
	}
	for _, file := range all {
		match := expression.FindStringSubmatch(file.Name())
		if match == nil {
			continue
		}
		if !utf8.ValidString(match[0]) {
			return nil, nil, fmt.Errorf("%q: the path is not UTF-8", file.Path)
		}
		labels := map[string]string{}
		for i, label := range expression.SubexpNames()[1:] {
			if labels[label] != "" {
				labels[label] += labelJoint
			}
			labels[label] += norm.NFC.String(match[i+1]) // macOS may store accents apart
		}
		files, named = append(files, file), append(named, labels)
	}
	if len(files) == 0 {
		return nil, nil, fmt.Errorf("names=%s fits none of the %d data files, such as %s", pattern, len(all), all[0].Path)
	}
	return files, named, nil
}

// compileNames knows {label}, {label:width}, * and ?, none of which reaches past a slash.
func compileNames(pattern string) (*regexp.Regexp, error) {
	known := []string{"subject", "keyboard", "session", "sample"}
	parts := regexp.MustCompile(`\{(\w*)(?::([1-9]\d?))?\}|(?s:.)`)
	expression := `(?i)(?:^|/)`
	for _, part := range parts.FindAllStringSubmatch(strings.TrimSuffix(pattern, ".gz"), -1) {
		switch text, label, width := part[0], part[1], part[2]; {
		case text == "*":
			expression += `[^/]*`
		case text == "?":
			expression += `[^/]`
		case text == `\`:
			expression += `/`
		case text[0] != '{':
			expression += regexp.QuoteMeta(text)
		case !slices.Contains(known, label):
			return nil, suggest.Unknown("label", label, known)
		case width != "":
			expression += `(?P<` + label + `>[^/]{` + width + `})`
		default:
			expression += `(?P<` + label + `>[^/]+)`
		}
	}
	return regexp.Compile(expression + `$`)
}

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
