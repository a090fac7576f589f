// Package pythontest finds an interpreter for tests that run Python plugins.
package pythontest

import (
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/keybench/keybench/plugins/python"
)

const hasLibraries = `
import sys
from importlib.util import find_spec
if all(find_spec(name) for name in ("grpc", "google.protobuf", "numpy", "sklearn", "pandas", "pytest")):
    print(sys.executable, end="")
`

var find = sync.OnceValue(func() string {
	for _, candidate := range []string{os.Getenv(python.Variable), "python3", "/usr/bin/python3"} {
		if path, err := exec.Command(candidate, "-c", hasLibraries).Output(); err == nil && len(path) > 0 {
			_ = os.Setenv(python.Variable, string(path)) // the name is valid
			return string(path)
		}
	}
	return ""
})

// Interpreter returns one that has the SDK's libraries, scikit-learn, pandas and pytest, and leaves it in
// $KEYBENCH_PYTHON for all tests, so that they can run in parallel. Without one it skips the test, or fails it in CI.
func Interpreter(t testing.TB) string {
	t.Helper()
	if find() == "" {
		missing(t, "no Python with grpcio, protobuf, numpy, scikit-learn, pandas and pytest: set "+python.Variable)
	}
	return find()
}

// Torch returns $TORCH_PYTHON, an interpreter that has the SDK's libraries and PyTorch.
func Torch(t testing.TB) string {
	t.Helper()
	path := os.Getenv("TORCH_PYTHON")
	if path == "" {
		missing(t, "no Python with grpcio, protobuf, numpy and PyTorch: set TORCH_PYTHON")
	}
	return path
}

func missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}
