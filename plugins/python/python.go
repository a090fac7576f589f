// Package python embeds the Python SDK, and says how to run a plugin's script with it.
package python

//go:generate protoc -I ../wire --python_out=keybench --pyi_out=keybench keybench.proto

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// SDK holds the keybench package and the script that starts a plugin.
//
//go:embed launch.py pyproject.toml keybench/*.py keybench/*.pyi keybench/py.typed
var SDK embed.FS

// Command returns the arguments that run a plugin's script from any folder.
// It unpacks the SDK under scratchDir, once, and that copy wins over an installed one.
func (i Interpreter) Command(script, scratchDir string) (argv []string, err error) {
	if script, err = filepath.Abs(script); err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(filepath.Join(scratchDir, "python-sdk"))
	if err != nil {
		return nil, err
	}
	if err := unpack(folder, nil); err != nil {
		return nil, fmt.Errorf("unpacking the Python SDK: %w", err)
	}
	return []string{i.Path, filepath.Join(folder, "launch.py"), script}, nil
}

// Install unpacks the SDK under cacheDir, where it knows this binary, and returns the folder to import it from.
// The folder is named for its content, so that an upgrade never meets an older copy.
func Install(cacheDir, binary string) (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(SDK, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := SDK.ReadFile(path) // a folder has none
		_, _ = fmt.Fprintf(hash, "%q %q %q", binary, path, content)
		return err
	})
	folder := filepath.Join(cacheDir, fmt.Sprintf("python-%.8x", hash.Sum(nil)))
	return folder, cmp.Or(err, unpack(folder, map[string]string{"keybench/binary.txt": binary}))
}

// unpack makes the folder appear whole, because several plugins may start at once.
func unpack(folder string, more map[string]string) error {
	exists := func() bool {
		_, err := os.Stat(folder)
		return err == nil
	}
	if exists() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "unpacking")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	if err := os.CopyFS(draft, SDK); err != nil {
		return err
	}
	for name, content := range more {
		if err := os.WriteFile(filepath.Join(draft, name), []byte(content), 0o666); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, folder); err != nil && !exists() {
		return err
	}
	return nil
}
