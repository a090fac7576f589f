// Package names picks files, and takes labels from their paths, by a pattern such as {subject}/{session}.csv.
package names

import (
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

// Separator stands between the parts of a label that comes from several places.
const Separator = "/"

// Param declares the parameter "names".
func Param() sdk.Param {
	return sdk.String("names", "", "labels in the files' paths, such as {subject}/{session}.csv or {subject:3}{session:1}*.txt")
}

// Pattern is nil where the user gave none.
type Pattern struct {
	text       string
	expression *regexp.Regexp
}

// Compile reads the parameter.
func Compile(text string) (*Pattern, error) {
	if text == "" {
		return nil, nil
	}
	expression, err := compileNames(text)
	if err != nil {
		return nil, fmt.Errorf("names=%s: %w", text, err)
	}
	return &Pattern{text, expression}, nil
}

// Labels has a key for each label that paths give.
func (p *Pattern) Labels() map[string]string {
	labels := map[string]string{}
	if p != nil {
		for _, label := range p.expression.SubexpNames()[1:] {
			labels[label] = ""
		}
	}
	return labels
}

// Match returns the files whose paths end with the pattern, and the labels in each path.
func (p *Pattern) Match(all []table.File) (files []table.File, named []map[string]string, _ error) {
	for _, file := range all {
		match := p.expression.FindStringSubmatch(file.Name())
		if match == nil {
			continue
		}
		if !utf8.ValidString(match[0]) {
			return nil, nil, fmt.Errorf("%q: the path is not UTF-8", file.Path)
		}
		labels := map[string]string{}
		for i, label := range p.expression.SubexpNames()[1:] {
			if labels[label] != "" {
				labels[label] += Separator
			}
			labels[label] += norm.NFC.String(match[i+1]) // macOS may store accents apart
		}
		files, named = append(files, file), append(named, labels)
	}
	if len(files) == 0 {
		return nil, nil, fmt.Errorf("names=%s fits none of the %d data files, such as %s", p.text, len(all), all[0].Path)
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
