package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A page is passed on, so it must not show where its author keeps things. The run may have been
// made on another system, so both kinds of path are known everywhere.

func pathParts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
}

// withoutFolders leaves anything but an absolute path as it is.
func withoutFolders(path string) string {
	parts := pathParts(path)
	rooted := strings.IndexAny(path, `/\`) == 0 || strings.HasPrefix(path, "~/") || strings.Index(path, `:\`) == 1 || strings.Index(path, ":/") == 1
	if !rooted || len(parts) == 0 {
		return path
	}
	return "./" + parts[len(parts)-1]
}

// valueStart is the key before a value, as in --flag=value or in NAME,key=value.
var valueStart = regexp.MustCompile(`(^|,)\s*[\w.-]+\s*=`)

// portableCommand reduces each absolute path, also in a plugin's or dataset's parameters, to its last name.
func portableCommand(words []string) []string {
	portable := []string{"keybench"}
	for _, word := range words {
		keys, values := append([]string{""}, valueStart.FindAllString(word, -1)...), valueStart.Split(word, -1)
		for i, value := range values {
			values[i] = keys[i] + withoutFolders(value)
		}
		portable = append(portable, strings.Join(values, ""))
	}
	return portable
}

// shortNames calls each run by its folder's name; by its parent's too, or else a number, where runs share that.
func shortNames(runs []Run) []string {
	ending := func(run Run, n int) string {
		parts := pathParts(run.Name)
		return strings.Join(parts[max(0, len(parts)-n):], "/")
	}
	var names []string
	for i, run := range runs {
		name := ending(run, 1)
		if slices.ContainsFunc(slices.Delete(slices.Clone(runs), i, i+1), func(other Run) bool { return ending(other, 1) == name }) {
			name = ending(run, 2)
		}
		for slices.Contains(names, name) {
			name += fmt.Sprintf(" #%d", i+1)
		}
		names = append(names, name)
	}
	return names
}
