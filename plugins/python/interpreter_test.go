package python_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/plugins/python"
)

func TestBareVirtualEnvironment(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the layout of a virtual environment differs")
	}
	interpreter := pythontest.Interpreter(t)
	t.Chdir(must(filepath.EvalSymlinks(t.TempDir())))
	must(exec.Command(interpreter, "-m", "venv", "--without-pip", "env").Output())
	t.Setenv(python.Variable, "env/bin/python")
	env := must(filepath.Abs("env"))

	output, _ := command(t, writePlugin(t, imports, nil)).CombinedOutput()
	if !strings.HasSuffix(string(output), env+"/bin/python -m pip install grpcio protobuf numpy\n") || strings.Count(string(output), "\n") != 1 {
		t.Errorf("want one line with the command, got:\n%s", output)
	}
	if paths := must(python.Find("")).Environment(); !slices.Contains(paths, env+"/lib") || slices.Contains(paths, filepath.Dir(env)) {
		t.Errorf("want the environment and not the working folder in %q", paths)
	}

	must(0, os.Mkdir("shims", 0o755))
	must(0, os.WriteFile("shims/python", []byte("#!/bin/sh\nexec env/bin/python \"$@\"\n"), 0o755))
	t.Setenv(python.Variable, "shims/python")
	expect(t, must(python.Find("")).Path, env+"/bin/python")
}

func TestMissingInterpreter(t *testing.T) {
	t.Setenv(python.Variable, "no-such-python")
	if _, err := python.Find(""); err == nil || !strings.Contains(err.Error(), " install ") {
		t.Errorf("got %v, want the command that installs Python", err)
	}
}
