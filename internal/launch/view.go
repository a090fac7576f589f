package launch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A view is the sandbox's file system. Files are mounted at their real paths only, so that no
// symbolic link leads around what hides one.
type view struct {
	mounts map[string][]string // bubblewrap's arguments for each path
	shown  []string
	covers []string
}

func newView(visible, hidden []string) *view {
	v := &view{mounts: map[string][]string{}}
	var secret []string
	for _, path := range hidden {
		if path != "" {
			secret = append(secret, realPath(path))
		}
	}
	for _, path := range visible {
		target := realPath(path)
		if _, err := os.Stat(target); err != nil || withinAny(target, secret) {
			continue
		}
		v.bind("--ro-bind", target)
		v.shown = append(v.shown, target)
	}
	for _, path := range visible {
		v.link(path)
	}
	v.cover(secret)
	return v
}

// link recreates the symbolic links on the way to a path, so that it can be reached as it is spelt.
func (v *view) link(path string) {
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		at := filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
		if target := realPath(at); target != at && !withinAny(at, v.shown) {
			v.mounts[at] = []string{"--symlink", target, at}
		}
	}
}

// cover puts something empty over each of these real paths that would be seen, and was not asked for by name.
func (v *view) cover(paths []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		info, err := os.Stat(path)
		switch {
		case err != nil || v.mounts[path] != nil || !withinAny(path, v.shown) || withinAny(path, v.covers):
		case info.IsDir():
			v.mounts[path] = []string{"--tmpfs", path}
			v.covers = append(v.covers, path)
		default:
			v.mounts[path] = []string{"--ro-bind", os.DevNull, path} // without device access, so it cannot be opened
		}
	}
}

// scratch makes an empty folder in memory, of at most size bytes if that is not 0.
func (v *view) scratch(path string, size int64) {
	if !filepath.IsAbs(path) {
		return
	}
	v.link(path)
	if path = realPath(path); path == "/" || v.mounts[path] != nil || withinAny(path, v.shown) {
		return
	}
	if size > 0 {
		v.mounts[path] = []string{"--size", strconv.FormatInt(size, 10)}
	}
	v.mounts[path] = append(v.mounts[path], "--tmpfs", path)
}

func (v *view) bind(how, path string) { v.mounts[path] = []string{how, path, path} }

func (v *view) arguments() []string {
	var args []string
	for _, path := range slices.Sorted(maps.Keys(v.mounts)) { // a folder sorts before what it holds
		args = append(args, v.mounts[path]...)
	}
	for _, path := range v.covers {
		args = append(args, "--remount-ro", path)
	}
	return args
}

// within reports whether path is dir or lies under it.
func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}
