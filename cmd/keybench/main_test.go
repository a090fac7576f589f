package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

// The tests in this package drive the real binary, which TestMain builds.
var binary, buildDir, repository string

// smallData is generated typing that every method runs on in a moment.
const smallData = "abm,subjects=12,sessions=4,keystrokes=300,keyboards=laptop"

func TestMain(m *testing.M) {
	if err := setUp(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(buildDir)
	os.Exit(code)
}

func setUp() (err error) {
	if repository, err = filepath.Abs(filepath.Join("..", "..")); err != nil {
		return err
	}
	if buildDir, err = os.MkdirTemp("", "keybench-test"); err != nil {
		return err
	}
	binary, err = build("keybench", ".")
	return err
}

func build(name, pkg string) (string, error) {
	path := filepath.Join(buildDir, name, name)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if output, err := exec.Command("go", "build", "-o", path, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return path, nil
}

var builtPlugins sync.Map

// goPlugin builds the Go plugin in testdata/NAME, once.
func goPlugin(t *testing.T, name string) string {
	t.Helper()
	once, _ := builtPlugins.LoadOrStore(name, sync.OnceValues(func() (string, error) { return build(name, "./testdata/"+name) }))
	path, err := once.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// shared returns a path in the folder of real datasets and reference figures beside the repository.
func shared(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(repository, "..", "shared", path)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs other people's data, which is not part of the project: %v", err)
	}
	return path
}

// missingTool skips a test, except in CI, where every tool is installed.
func missingTool(t testing.TB, tool string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", tool)
	}
	t.Skipf("needs %s", tool)
}

// user runs keybench in a folder of its own, with more environment variables.
type user struct {
	t   testing.TB
	dir string
	env []string
	// adjust, if set, changes each command before it starts.
	adjust func(*exec.Cmd)
}

func newUser(t testing.TB, env ...string) *user { return &user{t: t, dir: t.TempDir(), env: env} }

type outcome struct {
	stdout, stderr string
	code           int
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), u.env...)
	if u.adjust != nil {
		u.adjust(cmd)
	}
	return cmd
}

func (u *user) try(args ...string) outcome {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// exits runs keybench and checks its exit code.
func (u *user) exits(code int, args ...string) outcome {
	u.t.Helper()
	got := u.try(args...)
	if got.code != code {
		u.t.Fatalf("keybench %s: exit %d, want %d\n%s%.3000s", strings.Join(args, " "), got.code, code, got.stderr, got.stdout)
	}
	return got
}

// scorecard runs keybench with --format json, and checks its exit code.
func (u *user) scorecard(code int, args ...string) *scorecards.Scorecard {
	u.t.Helper()
	card, err := scorecards.Parse([]byte(u.exits(code, append(args, "--format", "json")...).stdout))
	if err != nil {
		u.t.Fatal(err)
	}
	return card
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) write(name, content string) string {
	u.t.Helper()
	if err := os.MkdirAll(filepath.Dir(u.path(name)), 0o777); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(u.path(name), []byte(content), 0o666); err != nil {
		u.t.Fatal(err)
	}
	return u.path(name)
}

func (u *user) read(name string) string {
	u.t.Helper()
	content, err := os.ReadFile(u.path(name))
	if err != nil {
		u.t.Fatal(err)
	}
	return string(content)
}

// resultOf returns a method's first result under a protocol.
func resultOf(t testing.TB, card *scorecards.Scorecard, method, protocol string) *scorecards.Result {
	t.Helper()
	found := card.Select(func(r *scorecards.Result) bool { return r.Method == method && r.Protocol == protocol })
	if len(found) == 0 {
		t.Fatalf("no result of %s on %s", method, protocol)
	}
	return found[0]
}

func mustContain(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q in:\n%.3000s", want, text)
		}
	}
}
