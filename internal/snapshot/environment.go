package snapshot

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/fspath"
	"github.com/keybench/keybench/plugins/python"
)

// environment is a Python environment inside the plugin's folder. It may hold weights, so it is part of
// the plugin's hash, but it is too large to copy and cannot be moved.
type environment struct {
	// Prefix is empty where there is none.
	Prefix string `json:"prefix,omitempty"`
	// Packages has a hash for each package, and for each part outside the packages.
	Packages map[string]string `json:"packages,omitempty"`
}

func (s *Snapshot) ownEnvironment() environment {
	prefix := filepath.Dir(filepath.Dir(s.Original.Python))
	if !filepath.IsAbs(prefix) || !fspath.Within(prefix, filepath.Dir(s.Original.Path)) {
		return environment{}
	}
	return readEnvironment(prefix)
}

var packageOf = regexp.MustCompile(`^(lib/python[^/]*/site-packages/)?[^/]*`)

func readEnvironment(prefix string) environment {
	e := environment{prefix, map[string]string{}}
	for _, file := range e.files() {
		name := filepath.ToSlash(strings.TrimPrefix(file.Path, prefix)[1:])
		part := packageOf.FindString(name)
		e.Packages[part] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, e.Packages[part], name, "\x00", file.Checksum)))
	}
	return e
}

func (e environment) files() []python.File {
	if e.Prefix == "" {
		return nil
	}
	return python.Files(e.Prefix)
}

// EnvironmentFiles are those of the Python environment in the plugin's folder, if it has one.
func (s *Snapshot) EnvironmentFiles() []python.File { return s.Environment.files() }

func (e environment) hash() string {
	if len(e.Packages) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, e.Packages))) // fmt sorts the keys
}

// changed names a package that differs by now. A new one does not count, so that installing it spoils no run under way.
func (e environment) changed() string {
	now := readEnvironment(e.Prefix)
	for _, part := range slices.Sorted(maps.Keys(e.Packages)) {
		if now.Packages[part] != e.Packages[part] {
			return filepath.Base(part)
		}
	}
	return ""
}
