// Package scaffold writes a working plugin for an author to start from.
package scaffold

//go:generate go test -run TestRequirementsMatchOurs -update

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/keybench/keybench"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/python"
)

// Languages are those that Write knows.
var Languages = []string{"go", "python"}

// The kinds of plugin that Write knows.
const (
	Method = "method"
	Source = "source"
)

// The templates are ordinary programs, so that the linters and tests see them.
// go.mod and go.sum end in .txt, since a folder with a go.mod cannot be embedded.
//
//go:embed templates/go templates/go-source templates/python/*.py templates/python-source/*.py templates/python/pytest.ini templates/sample.csv
var templates embed.FS

const (
	placeholder = "PLUGIN_NAME"
	sdkFolder   = "keybench-sdk"
	module      = "github.com/keybench/keybench"
)

// Step is a command to run next.
type Step struct {
	Command, Purpose string
}

// Write puts a plugin, its test and a copy of the SDK in dir. If any of the files exists, it writes none.
func Write(kind, language, dir string) ([]Step, error) {
	if !slices.Contains(Languages, language) {
		return nil, suggest.Unknown("language", language, Languages)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name := pluginName(filepath.Base(absolute))
	files, err := contents(kind, language, name)
	if err != nil {
		return nil, err
	}
	if err := writeNew(dir, files); err != nil {
		return nil, err
	}
	return steps(kind, language, dir, name), nil
}

// pluginName is fit for a label, a module path and a file name.
func pluginName(folder string) string {
	words := regexp.MustCompile(`[a-z0-9_]+`).FindAllString(strings.ToLower(folder), -1)
	return cmp.Or(strings.Join(words, "-"), "mine")
}

// contents maps paths, with slashes, to what they hold.
func contents(kind, language, name string) (map[string][]byte, error) {
	files := map[string][]byte{}
	add := func(file string, content []byte) {
		files[strings.TrimSuffix(path.Base(file), ".txt")] = bytes.ReplaceAll(content, []byte(placeholder), []byte(name))
	}
	err := eachFile(templates, "templates/"+language, add)
	if kind == Source {
		// A source has a method's other files, with its own program and test.
		maps.DeleteFunc(files, func(file string, _ []byte) bool { return path.Ext(file) == ".py" || path.Ext(file) == ".go" })
		err = errors.Join(err, eachFile(templates, "templates/"+language+"-source", add), eachFile(templates, "templates/sample.csv", add))
	}
	if language == "python" {
		return files, errors.Join(err, eachFile(python.SDK, ".", func(file string, content []byte) {
			if file != "launch.py" {
				files[path.Join(sdkFolder, file)] = content
			}
		}))
	}
	files[sdkFolder+"/go.mod"] = files["go.mod"]
	own := fmt.Sprintf("module example.com/%s\n\nrequire %s v0.0.0\n\nreplace %[2]s => ./%s", name, module, sdkFolder)
	files["go.mod"] = bytes.Replace(files["go.mod"], []byte("module "+module), []byte(own), 1)
	return files, errors.Join(err, eachFile(keybench.GoSDK, ".", func(file string, content []byte) {
		if !strings.HasSuffix(file, "_test.go") {
			files[path.Join(sdkFolder, file)] = content
		}
	}))
}

func eachFile(files fs.FS, root string, each func(file string, content []byte)) error {
	return fs.WalkDir(files, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, file)
		each(file, content)
		return err
	})
}

func writeNew(dir string, files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		top, _, _ := strings.Cut(name, "/")
		if _, err := os.Lstat(filepath.Join(dir, top)); err == nil {
			return fmt.Errorf("%s exists, so nothing was written: choose another folder", filepath.Join(dir, top))
		}
	}
	for _, name := range names {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, files[name], 0o666); err != nil {
			return err
		}
	}
	return nil
}

func steps(kind, language, dir, name string) []Step {
	var next []Step
	program, test := kind+".py", quote(cmp.Or(os.Getenv(python.Variable), "python3"))+" -m pytest "+argument(dir)
	if language == "go" {
		if program, test = name, "go test -C "+argument(dir); runtime.GOOS == "windows" {
			program += ".exe"
		}
		next = []Step{{"go build -C " + argument(dir) + " -o " + program, "Build it, now and after each change"}}
	}
	program = argument(filepath.Join(dir, program))
	if kind == Source {
		data := " --data " + argument(filepath.Join(dir, "sample.csv"))
		return append(next,
			Step{"keybench data inspect --source " + program + data, "See what it reads from the sample, then change it to read your data"},
			Step{"keybench check " + program + data, "Look for common mistakes"},
			Step{test, "Run its test"})
	}
	return append(next,
		Step{"keybench run --method " + program, "Score it on generated typing, or add --data FILE"},
		Step{"keybench check " + program, "Look for common mistakes"},
		Step{test, "Run its test"})
}

// argument spells a path so that it is taken for neither a plugin's name nor a flag.
func argument(file string) string {
	if file = filepath.Clean(file); filepath.IsLocal(file) && file != "." {
		file = "." + string(filepath.Separator) + file
	}
	return quote(file)
}

func quote(word string) string {
	if runtime.GOOS != "windows" {
		return shellescape.Quote(word)
	}
	if strings.ContainsAny(word, " &()^;,'") {
		return `"` + word + `"`
	}
	return word
}
