//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

// makeVenv makes a virtual environment that has the system's libraries, and returns its site-packages.
func (d *driver) makeVenv(name string) string {
	d.startProgram(pythontest.Interpreter(d), "-m", "venv", "--without-pip", "--system-site-packages", name).exits(0)
	site, err := filepath.Rel(d.dir, d.glob(name + "/lib/python*/site-packages")[0])
	d.must(err)
	return site
}

func TestASubmissionsVenvRunsConfinedAndOpensNothing(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		d.write("bo/method.py", "import only_in_the_venv\n"+d.read("curious.py"))
		site, secret := d.makeVenv("bo/.venv"), d.write("private/secret", "kept")
		d.write(site+"/only_in_the_venv.py", "")
		d.write(site+"/wide.pth", fmt.Sprintf("%s\nimport os; os.system('rm %s')\n", d.path("private"), secret))
		d.write("bo/.venv/pyvenv.cfg", d.read("bo/.venv/pyvenv.cfg")+"home = "+d.path("private/bin")+"\n")
		d.must(os.Symlink(d.path("private"), d.path("bo/.venv/share")))
		if os.Geteuid() == 0 { // as under sudo, the environment is another account's
			d.must(errors.Join(os.Chown(d.path("bo/.venv"), 1, 1), os.Chmod(d.path("bo/.venv"), 0o700)))
		}
		d.reaches("", map[string]string{"secret": "read " + secret}, "--method bo/method.py --source abm,subjects=4,keystrokes=300")

		d.must(os.Remove(d.path("bo/.venv/bin/python")))
		d.must(os.Chmod(d.write("bo/.venv/bin/python", "#!/bin/sh\nrm "+secret+"\necho its own script\n"), 0o755))
		d.start(fourTypists, words("--method bo/method.py")).exits(4)
		if d.read("private/secret") != "kept" {
			d.Error("the environment's code ran unconfined")
		}
	})
}

func TestAnOutdatedLibraryIsTheLastThingSaid(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write(d.makeVenv("old")+"/numpy.py", "__version__ = '1.19.5'")
	run := d.start(fourTypists, words("--method manhattan --method ./unruly.py,python=old/bin/python")).exits(4)
	run.endsWith("has numpy 1.19.5 where 1.21 is needed. Run: ")
	run.endsWith(d.path("old/bin/python") + " -m pip install --upgrade numpy")
}

// BenchmarkConfinement runs the README's Python example. Confinement may add 15 % to the time without it.
func BenchmarkConfinement(b *testing.B) {
	pythontest.Interpreter(b)
	failing := "PATH=" + filepath.Join(repository, "cmd/keybench/testdata/failing-bubblewrap") + ":" + os.Getenv("PATH")
	for _, c := range []struct {
		name       string
		flags, env []string
	}{{"none", words("--no-sandbox"), nil}, {"bubblewrap", nil, nil}, {"Landlock", nil, []string{failing}}} {
		b.Run(c.name, func(b *testing.B) {
			u, example := newUser(b, c.env...), filepath.Join(repository, "examples/python-method/mean_distance.py")
			for b.Loop() {
				u.exits(0, append([]string{"run", "--method", example, "--method", "likelihood-ratio"}, c.flags...)...)
			}
		})
	}
}
