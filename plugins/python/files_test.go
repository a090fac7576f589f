package python_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/plugins/wire"
)

func beside(script string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(filepath.Dir(script), name))
	}
	return paths
}

func TestListsOwnModules(t *testing.T) {
	script := writePlugin(t, imports+`
import eager, importlib, os, sys
importlib.import_module("comp" + "uted")
sys.path.append(os.path.join(os.path.dirname(__file__), "venv", "site-packages"))
import library
def later():
    from package import lazy
    import space.inner
    importlib.import_module("named")
`+manhattan+serve, map[string]string{
		"eager.py":            imports + manhattan + "Mine.name = 'imported'" + serve,
		"package/__init__.py": "", "package/lazy.py": "from .deep import x", "package/deep.py": "", "package/unused.py": "",
		"space/inner.py": "not Python", "named.py": "", "computed.py": "", "unused.py": "",
		"venv/site-packages/library.py": "", "keybench.py": "raise SystemExit('the embedded SDK must win')",
	})
	d := must(start(t, script).Describe(ctx, &wire.Empty{}))
	expect(t, d.Name, "mine")
	expect(t, slices.DeleteFunc(d.Files, func(file string) bool { return filepath.Base(file) == "keybench.py" }), beside(script,
		"computed.py", "eager.py", "named.py", "package/__init__.py", "package/deep.py", "package/lazy.py", "space/inner.py"))
	if _, err := os.Stat(beside(script, "__pycache__")[0]); err == nil {
		t.Error("bytecode was left beside the script")
	}
}

func TestStartUpFailuresEndWithAdvice(t *testing.T) {
	for script, want := range map[string]string{
		"import no_such_library":                             "-m pip install no_such_library",
		imports + manhattan:                                  "make its last line keybench.serve(YourClass)",
		imports + manhattan + "def broken(:":                 "SyntaxError",
		imports + "keybench.serve(object())":                 "as in keybench.serve(Mine)",
		imports + "size = keybench.param([1])":               "must be a bool, int, float or str",
		imports + "keybench.param(1, choices=[1, 2])":        "limit a number with between",
		imports + "keybench.Needs(background=True)":          "one of ('required', 'optional')",
		imports + "np.loadtxt('w.txt')":                      "find the file from __file__",
		"import io, sys; sys.stdin = io.StringIO(); input()": "keybench.param",
	} {
		p := start(t, writePlugin(t, script, nil))
		_, err := p.Describe(ctx, &wire.Empty{})
		if output := p.stop(); err == nil || !strings.Contains(lastLine(output), want) || strings.Contains(output, "launch.py") {
			t.Errorf("got %v, want the last line to hold %q:\n%s", err, want, output)
		}
	}
}
