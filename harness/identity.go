package harness

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/scorecards"
)

// Identify checks the given parameters against those that a running plugin declares, and says
// what a scorecard records of it.
func Identify(process *launch.Process, program launch.Program, given map[string]string) (scorecards.Plugin, params.Values, error) {
	description := process.Description
	declared, err := wire.DecodeParams(description.Parameters)
	if err != nil {
		return scorecards.Plugin{}, nil, process.Fail("start-up: " + err.Error())
	} else if description.Name == "" {
		return scorecards.Plugin{}, nil, process.Fail("start-up: the plugin has no name")
	}
	values, err := params.Resolve(declared, given)
	if err != nil {
		return scorecards.Plugin{}, nil, err
	}
	plugin := scorecards.Plugin{Name: description.Name, Version: description.Version, Parameters: map[string]any{}, External: program.External}
	for name, value := range values {
		if text, isText := value.(string); isText && filepath.IsAbs(text) {
			value = ".../" + filepath.Base(text) // a scorecard holds no absolute path
		}
		plugin.Parameters[name] = value
	}
	if program.External {
		if plugin.Hash, plugin.Files, err = hashFiles(program.Path, description.Files); err != nil {
			return scorecards.Plugin{}, nil, process.Fail("start-up: reading its files: " + err.Error())
		}
	}
	return plugin, values, nil
}

// hashFiles hashes an entry file and more files or folders. They are named from the entry's folder,
// so that moving the plugin changes nothing.
func hashFiles(entry string, more []string) (string, []scorecards.File, error) {
	var files []scorecards.File
	for _, root := range append([]string{entry}, more...) {
		name := filepath.Base(root)
		if relative, inside := nameInFolderOf(entry, root); inside {
			name = relative
		}
		root, err := filepath.EvalSymlinks(root)
		if err != nil {
			return "", nil, err
		}
		err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Base(path) == "__pycache__" { // any import from the folder rewrites it
				return fs.SkipDir
			}
			if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
				return err
			}
			sum, err := hashFile(path)
			files = append(files, scorecards.File{Name: filepath.ToSlash(name + strings.TrimPrefix(path, root)), SHA256: sum})
			return err
		})
		if err != nil {
			return "", nil, err
		}
	}
	slices.SortFunc(files, func(a, b scorecards.File) int { return strings.Compare(a.Name+a.SHA256, b.Name+b.SHA256) })
	files = slices.Compact(files)
	all := sha256.New()
	for _, file := range files {
		_, _ = fmt.Fprintf(all, "%s  %s\n", file.SHA256, file.Name) // as sha256sum lists them; a hash never fails
	}
	return hex.EncodeToString(all.Sum(nil)), files, nil
}

// nameInFolderOf returns the name of path from the folder of entry, as given or with links resolved.
func nameInFolderOf(entry, path string) (name string, inside bool) {
	resolved, _ := filepath.EvalSymlinks(entry) // an entry that cannot be read is reported when it is hashed
	for _, file := range []string{entry, resolved} {
		if name, err := filepath.Rel(filepath.Dir(file), path); err == nil && filepath.IsLocal(name) {
			return name, true
		}
	}
	return "", false
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// OwnFiles are those that a plugin declares within its folder. The sandbox shows no others:
// not what a link leads to outside, not a dot-file such as .ssh, and not the whole folder, which may be home.
func OwnFiles(program launch.Program, description *wire.Description) (paths []string) {
	for _, path := range description.Files {
		target, err := filepath.EvalSymlinks(path)
		if name, own := nameInFolderOf(program.Path, target); err == nil && own && !strings.HasPrefix(name, ".") {
			paths = append(paths, path)
		}
	}
	return paths
}

func (e *entrant) modificationTimes() (times string) {
	for _, path := range append([]string{e.program.Path}, e.assets...) {
		if info, err := os.Stat(path); err == nil {
			times += info.ModTime().String()
		}
	}
	return times
}

// checkUnedited fails a process that has other code than the scorecard records, as when the author works on during a long run.
func (e *entrant) checkUnedited(process *launch.Process) error {
	if !e.External || e.modificationTimes() == e.modified {
		return nil
	}
	if hash, _, err := hashFiles(e.program.Path, process.Description.Files); err == nil && hash == e.Hash {
		return nil
	}
	return process.Fail("start-up: its files changed during the run; restore them and resume, or start a new run")
}
