package snapshot

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/fspath"
	"github.com/keybench/keybench/internal/runfolder"
)

// rules say what a plugin may declare. Declaring a file opens it to the plugin, so it must be the plugin's own.
// All paths are free of links.
type rules struct {
	entry, folder, dataset string
	hidden, allowed        []string
	unconfined             bool
}

var (
	errOutside = errors.New("lies outside the plugin's folder, or is a link to there: move it inside, or open it with --allow-read")
	errDotFile = errors.New("has a name that starts with a dot, as secrets do: rename it, or open it with --allow-read")
	errHidden  = errors.New("is in a run folder: copy it to the plugin's own, unless it is data or scores of the study")
)

func newRules(entry string, options Options) rules {
	r := rules{entry: entry, folder: filepath.Dir(entry), unconfined: options.Launch.Unconfined}
	if options.Dataset != "" {
		r.dataset = fspath.Real(options.Dataset)
	}
	for _, path := range options.Launch.Hidden {
		// What holds the whole plugin cannot be hidden from it, unless it is the data.
		if path = fspath.Real(path); path == r.dataset || !fspath.Within(entry, path) {
			r.hidden = append(r.hidden, path)
		}
	}
	for _, path := range options.Launch.AllowRead {
		r.allowed = append(r.allowed, fspath.Real(path))
	}
	return r
}

// check says why a path cannot be declared.
func (r rules) check(path string) error {
	target := fspath.Real(path)
	name, _ := filepath.Rel(r.folder, target) // empty on another drive
	switch {
	case target == r.entry:
		return nil
	case slices.ContainsFunc(r.hidden, func(hidden string) bool { return hidden != r.dataset && fspath.Within(target, hidden) }), r.inOtherRun(target):
		return errHidden
	case fspath.WithinAny(target, r.allowed):
		return nil
	case !filepath.IsLocal(name) && !r.unconfined:
		return errOutside
	case filepath.IsLocal(name) && name != "." && strings.HasPrefix(name, "."):
		return errDotFile
	}
	return nil
}

// inOtherRun reports whether a path is in an earlier run's folder below the plugin's. Its models have seen both folds.
func (r rules) inOtherRun(path string) bool {
	for ; fspath.Within(path, r.folder) && path != r.folder; path = filepath.Dir(path) {
		_, noManifest := os.Stat(filepath.Join(path, runfolder.ManifestFile))
		if _, noTrials := os.Stat(filepath.Join(path, "trials")); noManifest == nil && noTrials == nil {
			return true
		}
	}
	return false
}

// original spells a declared path as the snapshot does: through the plugin's real folder, and with the links below that.
func (r rules) original(path string) string {
	path = filepath.Clean(path)
	for dir := path; dir != filepath.Dir(dir) && !fspath.Within(path, r.folder); dir = filepath.Dir(dir) {
		if fspath.Real(dir) == r.folder {
			return r.folder + path[len(dir):]
		}
	}
	return path
}
