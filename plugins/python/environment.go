package python

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The parts of an installation that an interpreter reads. Its folder may hold the user's own files too.
var (
	installationParts = []string{"bin", "lib", "lib64", "include"}
	environmentParts  = []string{"pyvenv.cfg", "conda-meta", "share", "etc", "ssl", "libexec", "targets", "nvvm", "*-conda-linux-gnu"}
)

// Environment returns the paths that the interpreter and its libraries are at, on Unix.
//
// It reads them from the files and starts nothing, because a submission's interpreter, .pth files and
// sitecustomize are its code. Whatever those files say, they open nothing but Python installations.
func (i Interpreter) Environment() []string {
	links := linkChain(cmp.Or(i.wrapped, i.Path))
	paths, sites := installations(links)
	if target := resolve(links[0]); i.trusted || len(links) == 1 || slices.ContainsFunc(paths, func(part string) bool { return inside(target, part) }) {
		paths = append(append(paths, i.Path), links...)
	}
	if i.trusted {
		paths = append(paths, editableInstalls(sites)...)
	}
	return paths
}

// installations returns the parts of those that an interpreter's chain of links leads through, and their folders of packages. Both include the user's.
func installations(links []string) (paths, sites []string) {
	prefixes := []string{prefixOf(resolve(links[0]))}
	for _, link := range links {
		prefixes = append(prefixes, prefixOf(link))
	}
	for _, line := range lines(filepath.Join(prefixOf(links[0]), "pyvenv.cfg")) {
		if key, home, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
			prefixes = append(prefixes, filepath.Dir(filepath.Clean(strings.TrimSpace(home))))
		}
	}
	slices.Sort(prefixes)
	for _, prefix := range slices.Compact(prefixes) {
		paths = append(paths, parts(prefix)...)
		sites = append(sites, matches(prefix, "lib/python3*/*-packages", "local/lib/python3*/*-packages")...)
	}
	userSites := matches(cmp.Or(os.Getenv("PYTHONUSERBASE"), filepath.Join(os.Getenv("HOME"), ".local")), "lib/python3*/site-packages")
	return append(paths, userSites...), append(sites, userSites...)
}

func prefixOf(executable string) string { return filepath.Dir(filepath.Dir(executable)) }

// parts returns nothing for a folder that is no Python installation, and no part that is a link out of it.
func parts(prefix string) []string {
	patterns := installationParts
	if len(matches(prefix, "pyvenv.cfg", "conda-meta")) > 0 {
		patterns = slices.Concat(patterns, environmentParts)
	} else if len(matches(prefix, "lib/python3*/os.py", "lib64/python3*/os.py")) == 0 {
		return nil
	}
	return slices.DeleteFunc(matches(prefix, patterns...), func(part string) bool { return filepath.Dir(resolve(part)) != resolve(prefix) })
}

// editableInstalls are the folders that .pth files and setuptools' finders add to these site-packages.
func editableInstalls(sites []string) (paths []string) {
	for _, site := range sites {
		for _, file := range matches(site, "*.pth", "__editable__*_finder.py") {
			for _, line := range lines(file) {
				switch {
				case filepath.IsAbs(line):
					paths = append(paths, line)
				case strings.HasPrefix(line, "MAPPING"):
					for _, quoted := range regexp.MustCompile(`'(/[^']+)'`).FindAllStringSubmatch(line, -1) {
						paths = append(paths, quoted[1], quoted[1]+".py")
					}
				}
			}
		}
	}
	return paths
}

// linkChain lists a path and each one that its symbolic links lead to.
func linkChain(path string) []string {
	const mostLinks = 40
	chain := []string{path}
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(resolve(filepath.Dir(path)), target)
		}
		path, chain = target, append(chain, target)
	}
	return chain
}

func matches(dir string, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are constants
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// lines returns none for anything but a small, regular file.
func lines(path string) (trimmed []string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 16<<20 {
		return nil
	}
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		trimmed = append(trimmed, strings.TrimSpace(line))
	}
	return trimmed
}

func inside(resolved, dir string) bool {
	return strings.HasPrefix(resolved, resolve(dir)+string(filepath.Separator))
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
