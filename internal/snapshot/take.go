package snapshot

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/fspath"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/scorecards"
)

// Options say how a snapshot is taken.
type Options struct {
	// Launch is for the processes that tell what the plugin declares. Its hidden paths cannot be declared.
	Launch launch.Options
	// Dataset is the exception: it is copied if it is declared, so that the method can be marked for it.
	Dataset string
	// Near is a folder on the file system where the snapshot will be stored.
	Near string
}

// Take fixes a plugin, and returns the first process of the copy. The caller closes both.
// With a [*launch.Failure] it returns no process, and a snapshot that is good for EntryHash alone.
func Take(ctx context.Context, program launch.Program, options Options) (s *Snapshot, process *launch.Process, err error) {
	s = &Snapshot{Original: program}
	if !program.External {
		process, err = s.Start(ctx, options.Launch)
		return s, process, err
	}
	s.Entry = fspath.Real(program.Path)
	s.Environment = s.ownEnvironment()
	t := &taker{Snapshot: s, rules: newRules(s.Entry, options), options: options}
	if process, err = t.take(ctx); err != nil {
		s.Close()
	}
	return s, process, err
}

type taker struct {
	*Snapshot
	rules   rules
	options Options
	// unmoved is what the plugin declared by its original path, though it ran from elsewhere.
	unmoved []string
}

func (t *taker) take(ctx context.Context) (*launch.Process, error) {
	if err := t.copyAll(nil); err != nil {
		return nil, err
	}
	if standsAlone(t.Entry, mirror(t.dir, t.Entry)) {
		process, err := t.Start(ctx, t.options.Launch)
		if err != nil || len(process.Description.Files) == 0 {
			return process, err
		}
		process.Close() // it inherits assets from a library's class
	}
	declared, err := t.discover(ctx)
	if err == nil {
		err = t.copyAll(declared)
	}
	if err != nil {
		return nil, err
	}
	t.findInPlace(t.unmoved)
	process, err := t.Start(ctx, t.options.Launch)
	if err == nil {
		t.findInPlace(process.Description.Files)
	}
	return process, err
}

// findInPlace notes the files that are declared by their original path.
func (t *taker) findInPlace(declared []string) {
	originals := slices.DeleteFunc(slices.Clone(declared), func(path string) bool { return fspath.Within(path, t.dir) })
	for i, path := range originals {
		originals[i] = t.rules.original(path)
	}
	for i, f := range t.Files {
		t.Files[i].InPlace = f.Path != t.Entry && fspath.WithinAny(f.Path, originals)
	}
}

// copyAll makes the snapshot anew, of the entry file and these originals.
func (t *taker) copyAll(declared []string) (err error) {
	found := listing{rules: t.rules, files: map[string]file{}}
	info, err := os.Stat(t.Entry)
	if err != nil {
		return err
	}
	found.addFile(t.Entry, filepath.Base(t.Entry), info)
	for _, path := range declared {
		if err := found.addDeclared(path); err != nil {
			return &launch.Failure{Reason: "start-up: " + err.Error()}
		}
	}
	t.Close()
	t.Folders = found.folders
	t.Files = slices.SortedFunc(maps.Values(found.files), func(a, b file) int { return strings.Compare(a.Path, b.Path) })
	if t.dir, err = t.newTemporary(t.scratchParent(t.options.Near)); err != nil {
		return err
	}
	for i, f := range t.Files {
		if t.Files[i].SHA256, err = copyFile(f.Path, mirror(t.dir, f.Path)); err != nil {
			return err
		}
	}
	return t.makeFolders(t.dir)
}

// listing collects the files of what is declared.
type listing struct {
	rules   rules
	files   map[string]file
	folders []string
}

// maxFiles stops a plugin that declares far more than it is made of.
const maxFiles = 100_000

func (l *listing) addFile(path, name string, info os.FileInfo) {
	l.files[path] = file{Path: path, File: scorecards.File{Name: name}, Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

func (l *listing) addDeclared(path string) error {
	name := nameOf(l.rules.entry, path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		l.folders = append(l.folders, path)
	}
	return l.add(path, name, nil)
}

// add follows links, but not into a folder that it is already inside.
func (l *listing) add(path, name string, parents []os.FileInfo) error {
	if err := l.rules.check(path); err != nil {
		if len(parents) > 0 && !errors.Is(err, errOutside) {
			return nil // a folder is declared without its run folders and dot-files
		}
		return declarationError(name, err)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && len(parents) > 0: // a link to nothing
		return nil
	case err != nil:
		return declarationError(name, errors.New("does not exist: name it by a path from the plugin's folder"))
	case len(l.files) >= maxFiles:
		return errors.New("it declares over 100,000 files: pack them into fewer")
	case info.Mode().IsRegular():
		l.addFile(path, name, info)
		return nil
	case !info.IsDir(), info.Name() == "__pycache__", slices.ContainsFunc(parents, func(p os.FileInfo) bool { return os.SameFile(p, info) }):
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return declarationError(name, errors.New("cannot be read"))
	}
	for _, entry := range entries {
		if err := l.add(filepath.Join(path, entry.Name()), strings.TrimPrefix(name+"/", "./")+entry.Name(), append(parents, info)); err != nil {
			return err
		}
	}
	return nil
}

func declarationError(name string, err error) error {
	return errors.New("its asset " + strings.ToValidUTF8(strings.Map(dropControl, name), "?") + " " + err.Error())
}

func dropControl(r rune) rune {
	if r < ' ' {
		return -1
	}
	return r
}

// nameOf names a path from the entry's folder or, outside it, by its last part.
func nameOf(entry, path string) string {
	if name, err := filepath.Rel(filepath.Dir(entry), path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return filepath.Base(path)
}
