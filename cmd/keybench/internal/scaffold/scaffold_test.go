package scaffold

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

var update = flag.Bool("update", false, "rewrite the templates of go.mod and go.sum from the module's own")

func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, output)
	}
	return string(output)
}

func read(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// The templates list the modules that the SDK needs on any system, at our versions and with our sums.
func TestRequirementsMatchOurs(t *testing.T) {
	var needed []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		t.Setenv("GOOS", system)
		listed := run(t, "../../../../plugins/sdk", "go", "list", "-deps", "-f", "{{with .Module}}{{if .Version}}{{.Path}} {{.Version}}{{end}}{{end}}")
		needed = slices.AppendSeq(needed, strings.Lines(listed))
	}
	slices.Sort(needed)
	mod := "module " + module + "\n\ngo " + run(t, ".", "go", "list", "-m", "-f", "{{.GoVersion}}") + "\nrequire (\n"
	sum, ours := "", read(t, "../../../../go.sum")
	for _, line := range slices.Compact(needed) {
		if strings.HasPrefix(line, "go: ") {
			continue
		}
		mod += "\t" + line
		for entry := range strings.Lines(ours) {
			if strings.HasPrefix(entry, strings.TrimSpace(line)+" ") || strings.HasPrefix(entry, strings.TrimSpace(line)+"/go.mod ") {
				sum += entry
			}
		}
	}
	for file, want := range map[string]string{"templates/go/go.mod.txt": mod + ")\n", "templates/go/go.sum.txt": sum} {
		if *update {
			if err := os.WriteFile(file, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if read(t, file) != want {
			t.Errorf("%s is stale: run go generate ./cmd/keybench/internal/scaffold", file)
		}
	}
}

func TestGoPluginPassesItsTestOffline(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "My méthode")
	next, err := Write(Method, "go", dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOFLAGS", "-mod=readonly")
	t.Setenv("GOPROXY", "off")
	if output := run(t, dir, "go", "test", "-vet=off", "-v"); !strings.Contains(output, "--- PASS") {
		t.Errorf("no test ran:\n%s", output)
	}
	if want := "keybench run --method " + quote(filepath.Join(dir, "my-m-thode")); !strings.HasPrefix(next[1].Command, want[:len(want)-1]) {
		t.Errorf("got %q, want %q", next[1].Command, want)
	}
}

func TestPythonPluginPassesItsTest(t *testing.T) {
	interpreter, parent := pythontest.Interpreter(t), t.TempDir()
	for _, kind := range []string{Method, Source} {
		if _, err := Write(kind, "python", filepath.Join(parent, kind)); err != nil {
			t.Fatal(err)
		}
		if output := run(t, parent, interpreter, "-m", "pytest", "./"+kind); !strings.Contains(output, "1 passed") {
			t.Errorf("no test ran:\n%s", output)
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	dir := t.TempDir()
	own := filepath.Join(dir, "test_method.py")
	if err := os.WriteFile(own, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := Write(Method, "python", dir)
	entries, _ := os.ReadDir(dir)
	if err == nil || !strings.Contains(err.Error(), own) || len(entries) != 1 || read(t, own) != "mine" {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
	if _, err := Write(Method, "pyhton", dir); err == nil || !strings.Contains(err.Error(), `did you mean "python"`) {
		t.Errorf("got %v", err)
	}
}
