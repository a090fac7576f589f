//go:build linux

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/pythontest"
)

var fourTypists = words("--source abm,subjects=4,keystrokes=300,keyboards=laptop --protocol same-keyboard")

// A driver starts keybench in a user's folder with the misbehaving plugins in it, and watches its processes.
type driver struct {
	*testing.T
	*user
	// temp is TMPDIR, which marks every process that was started by this driver.
	temp string
	// landlock is the version of Landlock, where that alone confines the plugins.
	landlock int
}

func newDriver(t *testing.T) *driver {
	pythontest.Interpreter(t)
	d := &driver{T: t, user: newUser(t), temp: t.TempDir()}
	d.must(os.CopyFS(d.dir, os.DirFS("testdata/containment")))
	return d
}

func (d *driver) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *driver) needSandbox() {
	if err := launch.CheckSandbox(); err != nil {
		missingTool(d, "bubblewrap: "+err.Error())
	}
}

// read gives nothing for a missing file.
func (d *driver) read(name string) string {
	content, _ := os.ReadFile(d.path(name))
	return string(content)
}

func (d *driver) glob(pattern string) []string {
	matches, err := filepath.Glob(d.path(pattern))
	d.must(err)
	return matches
}

// A launched is a program that was started by a driver.
type launched struct {
	*exec.Cmd
	driver         *driver
	stdout, stderr transcript
}

// A transcript can be read while its program prints.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}

func (d *driver) startProgram(program string, args ...string) *launched {
	l := &launched{Cmd: exec.CommandContext(d.Context(), program, args...), driver: d}
	l.Dir, l.Env = d.dir, slices.Concat(os.Environ(), d.env, []string{"TMPDIR=" + d.temp})
	l.Stdin, l.Stdout, l.Stderr = strings.NewReader("meant for keybench\n"), &l.stdout, &l.stderr
	if d.adjust != nil {
		d.adjust(l.Cmd)
	}
	d.must(l.Start())
	return l
}

// start begins a "keybench run".
func (d *driver) start(args ...[]string) *launched {
	return d.startProgram(binary, append([]string{"run"}, slices.Concat(args...)...)...)
}

func words(line string) []string { return strings.Fields(line) }

// exits waits for the exit code, which is -1 after a signal.
func (l *launched) exits(code int) *launched {
	l.driver.Helper()
	if err := l.Wait(); l.ProcessState.ExitCode() != code {
		l.driver.Fatalf("%v: %v, want exit code %d\n%.3000s", l.Args[1:], err, code, &l.stderr)
	}
	return l
}

func (l *launched) says(text string) {
	l.driver.Helper()
	mustContain(l.driver, l.stderr.String(), text)
}

func (d *driver) sameScorecard(run, other string) {
	d.Helper()
	if card := d.read(run + "/scorecard.json"); card == "" || card != d.read(other+"/scorecard.json") {
		d.Errorf("the scorecards of %s and %s differ", run, other)
	}
}

// await is patient enough for any machine, but gives up before an unruly plugin's sleep would end by itself.
func (d *driver) await(what string, happened func() bool) {
	d.Helper()
	const patience = 3 * time.Minute
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatalf("waited %v for %s; processes: %q; in TMPDIR: %v", patience, what, d.processes(), d.temporaries())
		}
	}
}

// processes lists the command lines of all that were started by the driver.
func (d *driver) processes() []string {
	var found []string
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		command, _ := os.ReadFile(folder + "/cmdline")
		variables, _ := os.ReadFile(folder + "/environ")
		if bytes.Contains(append(variables, command...), []byte(d.temp)) {
			found = append(found, string(command))
		}
	}
	return found
}

func (d *driver) temporaries() []os.DirEntry {
	entries, err := os.ReadDir(d.temp)
	d.must(err)
	return entries
}

func (d *driver) nothingIsLeft() {
	d.Helper()
	d.await("every process and its files to go", func() bool { return len(d.processes()) == 0 && len(d.temporaries()) == 0 })
}
