package plugin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/python"
)

// Kind is "method" or "source".
type Kind string

// AnyKind finds a plugin of either kind.
const (
	Method  Kind = "method"
	Source  Kind = "source"
	AnyKind Kind = "plugin"
)

// Installed is a plugin that can be found by name.
type Installed struct {
	Name string
	// Kind is AnyKind for a file in a plugin folder, which only starting it would tell.
	Kind    Kind
	Program launch.Program
	// Recognizes reports whether a built-in source can read the data at a path.
	Recognizes func(path string) bool
}

// Catalog lists the plugins that can be found by name. Earlier entries win.
type Catalog []Installed

// WithFolders adds the plugins in these folders, each named after its file: NAME.py or an
// executable NAME, in the folder itself or in its subfolder NAME.
func (c Catalog) WithFolders(folders []string) (Catalog, error) {
	c = slices.Clone(c)
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, fmt.Errorf("plugin folder: %w", err)
		}
		for _, entry := range entries {
			name := FileName(entry.Name())
			if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "test_") {
				continue
			}
			if program, err := programAt(filepath.Join(folder, entry.Name())); err == nil {
				c = append(c, Installed{Name: name, Kind: AnyKind, Program: program})
			}
		}
	}
	return c, nil
}

// FileName is the name that a plugin's file gives it.
func FileName(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".py"), ".exe")
}

func (c Catalog) ofKind(kind Kind) Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(plugin Installed) bool {
		return plugin.Kind != kind && plugin.Kind != AnyKind && kind != AnyKind
	})
}

func (i Installed) called(name string) bool {
	return strings.ReplaceAll(i.Name, "_", "-") == strings.ReplaceAll(name, "_", "-")
}

// CheckUnique refuses a name that a user may have meant for another plugin than the one that Find returns.
func (c Catalog) CheckUnique(kind Kind, name string) error {
	var meanings []string
	for _, plugin := range c.ofKind(kind) {
		meaning := "the built-in one"
		if plugin.Program.External {
			meaning = plugin.Program.Path
		}
		if plugin.called(name) && !slices.Contains(meanings, meaning) {
			meanings = append(meanings, meaning)
		}
	}
	if len(meanings) > 1 {
		return fmt.Errorf("%s %s could be %s: give the path, or rename the file", kind, name, strings.Join(meanings, " or "))
	}
	return nil
}

// Find returns the program with this name or at this path.
func (c Catalog) Find(kind Kind, nameOrPath string) (launch.Program, error) {
	var names []string
	for _, plugin := range c.ofKind(kind) {
		if names = append(names, plugin.Name); plugin.called(nameOrPath) {
			return plugin.Program, nil
		}
	}
	if name, rest, found := strings.Cut(nameOrPath, ","); found && (slices.Contains(names, name) || strings.HasSuffix(name, ".py")) {
		return launch.Program{}, fmt.Errorf("%s %s: %q is not key=value; for several, repeat --%[1]s", kind, name, rest)
	}
	if FileName(nameOrPath) != nameOrPath {
		program, err := programAt(nameOrPath)
		if err != nil {
			return launch.Program{}, fmt.Errorf("%s %s: %w", kind, nameOrPath, err)
		}
		return program, nil
	}
	if _, err := programAt(nameOrPath); err == nil {
		return launch.Program{}, fmt.Errorf("unknown %s %q: to run the one in this folder, write ./%[2]s", kind, nameOrPath)
	}
	return launch.Program{}, suggest.Unknown(string(kind), nameOrPath, names)
}

// defaultScript is what "keybench new" writes.
const defaultScript = "method.py"

// programAt takes a folder to mean the plugin of the same name in it, or else the default script.
func programAt(path string) (launch.Program, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return launch.Program{}, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return launch.Program{}, errors.Unwrap(err)
	case info.IsDir():
		name := filepath.Base(path)
		for _, entry := range []string{name + ".py", strings.ReplaceAll(name, "-", "_") + ".py", name + ".exe", name, defaultScript} {
			if inner, err := os.Stat(filepath.Join(path, entry)); err == nil && !inner.IsDir() {
				return programAt(filepath.Join(path, entry))
			}
		}
		return launch.Program{}, fmt.Errorf("it is a folder with neither %s.py nor an executable %[1]s in it", name)
	case strings.HasSuffix(path, ".py"), strings.HasSuffix(path, ".exe"), runtime.GOOS != "windows" && info.Mode()&0o111 != 0:
		return external(path), nil
	}
	return launch.Program{}, errors.New("it is neither an executable nor a .py file")
}

func external(path string) launch.Program {
	program := launch.Program{Path: path, External: true}
	if program.IsPython() {
		program.Python = python.Beside(path)
	}
	return program
}

// WithGone adds those of these plugins whose files no longer exist, for a run that has snapshots of them.
func (c Catalog) WithGone(specs []params.Spec) Catalog {
	c = slices.Clone(c)
	for _, spec := range specs {
		if _, err := os.Stat(spec.Name); err != nil && filepath.IsAbs(spec.Name) {
			c = append(c, Installed{Name: spec.Name, Kind: AnyKind, Program: external(spec.Name)})
		}
	}
	return c
}

// Recognize returns the first source that can read the data. If none says so, it is the last that
// reads files, whose error then tells what it misses.
func (c Catalog) Recognize(path string) string {
	name := ""
	for _, plugin := range c {
		if plugin.Recognizes == nil {
			continue
		}
		if name = plugin.Name; plugin.Recognizes(path) {
			break
		}
	}
	return name
}
