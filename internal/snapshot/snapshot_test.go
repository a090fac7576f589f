package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/fspath"
	"github.com/keybench/keybench/internal/launch"
)

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		_ = os.Remove(path) // a copy is read-only
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// copied fixes the plugin in dir as if it had declared these names.
func copied(t *testing.T, dir string, options Options, declared ...string) *Snapshot {
	t.Helper()
	s := &Snapshot{Original: launch.Program{Path: filepath.Join(dir, "mine.py"), External: true}}
	s.Entry = fspath.Real(s.Original.Path)
	t.Cleanup(s.Close)
	for i, name := range declared {
		declared[i] = filepath.Join(filepath.Dir(s.Entry), name)
	}
	if err := (&taker{Snapshot: s, rules: newRules(s.Entry, options)}).copyAll(declared); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAWholeFolderIsTakenWithoutSecretsAndRuns(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"mine.py": "", ".env": "", "runs/a/run.json": "", "old/run.json": "", "old/trials/a": "", "data.csv": "", "w/.keep": "", "w/__pycache__/x.pyc": ""})
	data := filepath.Join(dir, "data.csv")
	_, files := copied(t, dir, Options{Dataset: data, Launch: launch.Options{Hidden: []string{data, filepath.Join(dir, "runs")}}}, ".").Hash()
	var names []string
	for _, f := range files {
		names = append(names, f.Name)
	}
	if !slices.Equal(names, []string{"data.csv", "mine.py", "w/.keep"}) {
		t.Errorf("got %q", names)
	}
}

func TestAStoredSnapshotIsCheckedWhenItIsOpened(t *testing.T) {
	for _, damaged := range []string{"", "weights", "added"} {
		dir, parent := t.TempDir(), t.TempDir()
		write(t, dir, map[string]string{"mine.py": "", "weights": "1"})
		s := copied(t, dir, Options{}, "weights")
		hash, _ := s.Hash()
		stored, err := s.Store(parent)
		if err != nil {
			t.Fatal(err)
		}
		s.Close()
		write(t, dir, map[string]string{"weights": "22"})
		if damaged != "" {
			write(t, filepath.Dir(mirror(stored.dir, s.Entry)), map[string]string{damaged: "3"})
		}
		opened, err := Open(parent, s.Original, hash)
		if damaged == "" && (err != nil || !opened.Edited()) || damaged != "" && (err == nil || !strings.Contains(err.Error(), damaged)) {
			t.Errorf("with %q changed: %v", damaged, err)
		}
	}
}

func TestWhichScriptsNeedNoLookAtTheirFolder(t *testing.T) {
	for script, want := range map[string]bool{
		"import keybench, numpy as np":      true,
		"import helpers\nopen('helper.py')": true,
		"import words":                      true,
		"import os, \\\n  helper":           false,
		"import helper\nimport os":          false,
		"def f():\n  from parts.a import b": false,
		"class M: assets = glob('*')":       false,
		"sys.path.append(HERE / 'lib')":     false,
	} {
		dir := t.TempDir()
		write(t, dir, map[string]string{"mine.py": script, "helper.py": "", "parts/a.py": "", "words.txt": ""})
		if entry := filepath.Join(dir, "mine.py"); standsAlone(entry, entry) != want {
			t.Errorf("%q: want %v", script, want)
		}
	}
}
