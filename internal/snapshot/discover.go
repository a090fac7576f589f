package snapshot

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/fspath"
	"github.com/keybench/keybench/internal/launch"
)

var (
	declaresFiles = regexp.MustCompile(`\bassets\b|\bsys\.path\b|\bfrom\s+sys\b|\bimportlib\b|\b__import__\b|\baddsitedir\b|\brunpy\b`)
	importLines   = regexp.MustCompile(`(?m)^.*\b(import|import_module|__import__|assets)\b(.*[\\\[,]\r?\n)*.*$`)
	serves        = regexp.MustCompile(`(?m)^[^#\n]*\bserve\(`)
)

// standsAlone reports whether a script shows by its text that it needs no neighbor. That saves most a process.
func standsAlone(entry, copied string) bool {
	if !(launch.Program{Path: entry}).IsPython() {
		return false
	}
	text, err := os.ReadFile(copied)
	neighbors, listErr := os.ReadDir(filepath.Dir(entry))
	if err != nil || listErr != nil || declaresFiles.Match(text) {
		return false
	}
	imports := importsIn(text)
	return !slices.ContainsFunc(neighbors, func(n os.DirEntry) bool {
		importable := !n.Type().IsRegular() || slices.Contains([]string{".py", ".pyc", ".so", ".pyd"}, filepath.Ext(n.Name()))
		return importable && n.Name() != filepath.Base(entry) && mentions(imports, n.Name())
	})
}

// importsIn gives the lines that import or declare, with those that continue them.
func importsIn(text []byte) []byte { return bytes.Join(importLines.FindAll(text, -1), []byte("\n")) }

// mentions reports whether the text has a file's name up to the first dot, as a word.
func mentions(text []byte, name string) bool {
	stem, _, _ := strings.Cut(strings.ToValidUTF8(name, "."), ".")
	return stem != "" && bytes.Contains(text, []byte(stem)) && regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(stem)+`(\W|$)`).Match(text)
}

// discover asks the plugin what it is made of. A plugin may load its assets before it can answer, so this one
// process, which is confined as any other, can read what could be declared. Nothing of it is kept but the list.
func (t *taker) discover(ctx context.Context) (declared []string, err error) {
	program, options := t.Original, t.options.Launch
	program.Path = t.Entry
	if !options.Unconfined && !fspath.WithinAny(t.rules.folder, t.rules.allowed) {
		// Links to the neighbors, since Landlock cannot show a folder without some of its files.
		program.Path = mirror(t.dir, t.Entry)
		shown, err := t.neighbors()
		if err != nil {
			return nil, err
		}
		shown = t.withoutOtherPlugins(shown)
		for _, path := range slices.Concat(shown, options.AllowRead) {
			// What cannot be shown is missed by the plugin, whose error then names it.
			switch link := mirror(t.dir, path); {
			case !fspath.Within(fspath.Real(link), t.dir) || os.MkdirAll(filepath.Dir(link), 0o700) != nil:
			case filepath.Ext(path) == ".py": // a module may resolve its own path to find the folder
				_, _ = copyFile(path, link)
			default:
				_ = os.Symlink(fspath.Real(path), link)
			}
		}
		options.Readable = slices.Concat(options.Readable, []string{mirror(t.dir, "")}, shown)
	}
	process, err := launch.Start(ctx, program, options)
	if err != nil {
		return nil, err
	}
	defer process.Close()
	for _, path := range process.Description.Files {
		if program.Path != t.Entry && !fspath.Within(path, t.dir) {
			t.unmoved = append(t.unmoved, path)
		}
		declared = append(declared, t.rules.original(strings.TrimPrefix(path, mirror(t.dir, ""))))
	}
	return declared, nil
}

// manyNeighbors is more than a plugin's own folder holds at its top.
const manyNeighbors = 500

// neighbors lists what the plugin could declare in its folder. In a folder that holds much else,
// such as the home folder, that is only Python modules and what the entry file mentions.
func (t *taker) neighbors() ([]string, error) {
	shown, err := t.rules.visibleIn(t.rules.folder)
	home, _ := os.UserHomeDir()
	common := slices.ContainsFunc([]string{home, os.TempDir(), "/tmp"}, func(dir string) bool { return dir != "" && fspath.Within(fspath.Real(dir), t.rules.folder) })
	if err != nil || !common && len(shown) <= manyNeighbors {
		return shown, err
	}
	text, err := os.ReadFile(t.Entry)
	return slices.DeleteFunc(shown, func(path string) bool {
		top, _, _ := strings.Cut(nameOf(t.Entry, path), "/")
		return !mentions(text, top) && (!common || filepath.Ext(top) != ".py")
	}), err
}

// IsPluginScript reports whether a file is a Python script that serves.
func IsPluginScript(path string) bool {
	if filepath.Ext(path) != ".py" {
		return false
	}
	text, _ := os.ReadFile(path) // what cannot be read serves nothing
	return bytes.Contains(text, []byte("keybench")) && serves.Match(text)
}

// withoutOtherPlugins leaves out other submissions' scripts and folders, unless the entry file or one of its modules imports or declares them.
func (t *taker) withoutOtherPlugins(paths []string) []string {
	imported := map[string]bool{}
	for pending := []string{t.Entry}; len(pending) > 0; pending = pending[1:] {
		text, _ := os.ReadFile(pending[0]) // the plugin's import says why not
		imports := importsIn(text)
		for _, path := range paths {
			if !imported[path] && mentions(imports, nameOf(t.Entry, path)) {
				imported[path], pending = true, append(pending, scriptsIn(path)...)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		entries := []string{path, filepath.Join(path, "method.py"), filepath.Join(path, filepath.Base(path)+".py")}
		return !imported[path] && slices.ContainsFunc(entries, IsPluginScript)
	})
}

// scriptsIn lists a script itself, or those at the top of a folder.
func scriptsIn(path string) (scripts []string) {
	if filepath.Ext(path) == ".py" {
		return []string{path}
	}
	names, _ := fs.Glob(os.DirFS(path), "*.py") // the pattern is a constant
	for _, name := range names {
		scripts = append(scripts, filepath.Join(path, name))
	}
	return scripts
}

// visibleIn lists the fewest paths that cover all in a folder but what is hidden or cannot be declared.
func (r rules) visibleIn(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		target := fspath.Real(path)
		info, statErr := os.Stat(target)
		switch {
		case statErr != nil, !info.IsDir() && !info.Mode().IsRegular(), target == r.entry, r.check(path) != nil, fspath.WithinAny(target, r.hidden), fspath.Within(folder, target):
		case fspath.HoldsAny(target, r.hidden):
			if entry.IsDir() { // a link to it could lead in a circle
				inner, _ := r.visibleIn(path) // a folder that cannot be listed shows nothing
				paths = append(paths, inner...)
			}
		default:
			paths = append(paths, path)
		}
	}
	return paths, err
}
