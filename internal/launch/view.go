package launch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/keybench/keybench/internal/fspath"
)

// A view is the file system under bubblewrap. Files are mounted at their real paths only, so that no
// symbolic link leads around what hides one.
type view struct {
	mounts map[string][]string // bubblewrap's arguments for each path
	shown  []string
	covers []string
}

func newView(readable, hidden []string) *view {
	v := &view{mounts: map[string][]string{}}
	var targets []string
	for _, path := range readable {
		targets = append(targets, fspath.Real(path))
	}
	for _, target := range slices.Sorted(slices.Values(targets)) {
		if !fspath.WithinAny(target, v.shown) || fspath.WithinAny(target, hidden) { // each mount takes time
			v.bind("--ro-bind", target)
			v.shown = append(v.shown, target)
		}
	}
	for _, path := range readable {
		v.link(path)
	}
	v.cover(hidden)
	return v
}

// link recreates the symbolic links on the way to a path, so that it can be reached as it is spelt.
func (v *view) link(path string) {
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		at := filepath.Join(fspath.Real(filepath.Dir(path)), filepath.Base(path))
		if target := fspath.Real(at); target != at && !fspath.WithinAny(at, v.shown) {
			v.mounts[at] = []string{"--symlink", target, at}
		}
	}
}

// cover puts something empty over each of these real paths that would be seen.
func (v *view) cover(paths []string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil || v.mounts[path] != nil || !fspath.WithinAny(path, v.shown):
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
	if path = fspath.Real(path); path == "/" || v.mounts[path] != nil || fspath.WithinAny(path, v.shown) {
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
