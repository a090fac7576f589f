package python

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// Variable is the environment variable that names the interpreter.
const Variable = "KEYBENCH_PYTHON"

// interpreter returns an absolute path. It keeps symbolic links, by which Python finds its virtual environment.
func interpreter() (string, error) {
	name := cmp.Or(os.Getenv(Variable), "python3")
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("no Python interpreter at %q: set %s to one, or install it with: %s", name, Variable, installCommand())
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	// The shims of pyenv, asdf and mise choose by the working folder and by variables that a plugin does not get.
	if filepath.Base(filepath.Dir(path)) == "shims" {
		found, err := inspect(path)
		return found.Executable, err
	}
	return path, nil
}

func installCommand() string {
	switch runtime.GOOS {
	case "darwin":
		return "brew install python"
	case "windows":
		return "winget install Python.Python.3.13"
	}
	if _, err := exec.LookPath("dnf"); err == nil {
		return "sudo dnf install python3 python3-grpcio python3-protobuf python3-numpy"
	}
	return "sudo apt-get install python3 python3-grpcio python3-protobuf python3-numpy"
}

// Environment returns the folders that the interpreter and its libraries are in, which a sandbox must keep readable.
func Environment() (paths []string, err error) {
	python, err := interpreter()
	if err != nil {
		return nil, err
	}
	found, err := inspect(python)
	if err != nil {
		return nil, err
	}
	paths = append([]string{filepath.Dir(python)}, found.Paths...)
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

type installation struct {
	Executable string
	Paths      []string
}

// The first entry of sys.path is the working folder, where a json.py may lie.
const inspection = `
import sys
sys.path = [p for p in sys.path if p]
import json, os
paths = [sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix, os.path.dirname(os.path.realpath(sys.executable))]
paths = [os.path.abspath(p) for p in paths + sys.path if os.path.exists(p)]
print("\n" + json.dumps({"Executable": sys.executable, "Paths": paths}), end="")
`

// inspections maps an interpreter to a function that asks it once.
var inspections sync.Map

func inspect(python string) (installation, error) {
	ask, _ := inspections.LoadOrStore(python, sync.OnceValues(func() (found installation, err error) {
		var complaint bytes.Buffer
		command := exec.Command(python, "-c", inspection)
		command.Stderr = &complaint
		output, err := command.Output()
		if err == nil {
			err = json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &found)
		}
		if err != nil {
			return found, fmt.Errorf("%s does not run (set %s to another interpreter): %w\n%s", python, Variable, err, bytes.TrimSpace(complaint.Bytes()))
		}
		return found, nil
	}))
	return ask.(func() (installation, error))()
}
