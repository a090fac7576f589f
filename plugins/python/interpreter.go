package python

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Variable is the environment variable that names the default interpreter.
const Variable = "KEYBENCH_PYTHON"

// An Interpreter runs plugins' scripts.
type Interpreter struct {
	// Path is absolute. It keeps symbolic links, by which Python finds its virtual environment.
	Path string
	// trusted is true for the user's own: the default, or one on PATH. Any other may be a submission's.
	trusted bool
	// wrapped is what Path starts, if that is a script of the user's.
	wrapped string
}

// Default names the interpreter of a plugin that has none of its own.
func Default() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(os.Getenv(Variable), "python")
	}
	return cmp.Or(os.Getenv(Variable), "python3")
}

// Beside returns the interpreter of the .venv in a script's folder, or "" if there is none.
// A broken one is returned too, since another interpreter would silently bring other libraries.
func Beside(script string) string {
	for _, name := range []string{"bin/python", "Scripts/python.exe"} {
		path := filepath.Join(filepath.Dir(script), ".venv", name)
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

// Find looks an interpreter up by its path or name. An empty name is the default.
func Find(name string) (Interpreter, error) {
	path, err := exec.LookPath(cmp.Or(name, Default()))
	if err != nil && name != "" {
		return Interpreter{}, fmt.Errorf("no Python interpreter at %q: make that environment again, or name another with python=PATH", name)
	} else if err != nil {
		return Interpreter{}, fmt.Errorf("no Python interpreter at %q: set %s to one, or install it with: %s", Default(), Variable, installCommand())
	}
	if path, err = filepath.Abs(path); err != nil {
		return Interpreter{}, err
	}
	onPath := strings.HasPrefix(filepath.Base(path), "python") && slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(path))
	found := Interpreter{Path: path, trusted: name == "" || onPath}
	switch {
	case !found.trusted:
	case filepath.Base(filepath.Dir(path)) == "shims":
		// The shims of pyenv, asdf and mise choose by the working folder and by variables that a plugin does not get.
		found.Path, err = executable(path)
	case isScript(path):
		found.wrapped, err = executable(path)
	}
	return found, err
}

func installCommand() string {
	switch runtime.GOOS {
	case "darwin":
		return "brew install python"
	case "windows":
		return "winget install Python.Python.3.13"
	}
	if _, err := exec.LookPath("dnf"); err == nil {
		return "sudo dnf install python3"
	}
	return "sudo apt-get install python3"
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var start [2]byte
	_, _ = file.Read(start[:]) // what cannot be read is no script
	return string(start[:]) == "#!"
}

// executables maps a wrapper to a function that asks it once.
var executables sync.Map

// executable asks a trusted wrapper which interpreter it starts. The flags keep any library from loading.
func executable(wrapper string) (string, error) {
	ask, _ := executables.LoadOrStore(wrapper, sync.OnceValues(func() (string, error) {
		var complaint bytes.Buffer
		command := exec.Command(wrapper, "-I", "-S", "-X", "utf8", "-c", `import sys; print("\n" + sys.executable, end="")`)
		command.Stderr = &complaint
		output, err := command.Output()
		if err != nil {
			return "", fmt.Errorf("%s does not run (set %s to another interpreter): %w\n%s", wrapper, Variable, err, bytes.TrimSpace(complaint.Bytes()))
		}
		return string(output[bytes.LastIndexByte(output, '\n')+1:]), nil
	}))
	return ask.(func() (string, error))()
}
