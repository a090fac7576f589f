package launch

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/keybench/keybench/internal/fspath"
)

// A folder is private to one process. It holds the working folder, TMPDIR, the socket and the Python SDK.
type folder string

// folderPrefix starts the path of each folder of this process, and of nothing else.
var folderPrefix = sync.OnceValue(func() string {
	return filepath.Join(fspath.Real(os.TempDir()), "keybench-"+rand.Text()[:10]+"-")
})

func newFolder() (folder, error) {
	startCleanup()
	path, err := os.MkdirTemp(filepath.Split(folderPrefix()))
	if err != nil {
		return "", err
	}
	f := folder(path)
	if err := errors.Join(os.Mkdir(f.work(), 0o700), os.Mkdir(f.temp(), 0o700)); err != nil {
		f.remove()
		return "", err
	}
	if f.tooLongForSockets() {
		_ = os.Symlink(f.temp(), f.tempLink()) // without it, only a plugin's own sockets fail
	}
	return f, nil
}

func (f folder) work() string { return filepath.Join(string(f), "work") }
func (f folder) temp() string { return filepath.Join(string(f), "tmp") }

// tooLongForSockets allows for go-plugin's socket, whose name is longer than those of Python's multiprocessing in TMPDIR.
func (f folder) tooLongForSockets() bool {
	const longestSocket = 103 // on macOS; Linux allows 107
	return runtime.GOOS != "windows" && len(f)+len("/plugin-dir4294967295/plugin4294967295") > longestSocket
}

func (f folder) tempLink() string { return filepath.Join("/tmp", filepath.Base(string(f))) }

// shortTemp spells the temporary folder so that sockets fit in it. PyTorch's DataLoader hangs where they do not.
func (f folder) shortTemp() string {
	if target, _ := os.Readlink(f.tempLink()); target == f.temp() {
		return f.tempLink()
	}
	return f.temp()
}

// socketParent is where go-plugin makes its owner-only folder for the socket.
func (f folder) socketParent() string {
	// gRPC reads a socket's path as a URL, and the handshake is one line of fields between bars.
	if f.tooLongForSockets() || runtime.GOOS != "windows" && strings.ContainsAny(string(f), "%?#|\n") {
		return "/tmp"
	}
	return string(f)
}

func (f folder) remove() {
	if f.shortTemp() != f.temp() {
		_ = os.Remove(f.tempLink())
	}
	if os.RemoveAll(string(f)) == nil {
		return
	}
	// The plugin may have left folders that cannot be written to.
	_ = filepath.WalkDir(string(f), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(string(f))
}

// CopyIn puts a copy of files under this name in the working folder, and returns its path.
// It is built where the plugin cannot write, so that no link made by the plugin redirects it.
func (p *Process) CopyIn(name string, files fs.FS) (string, error) {
	draft, path := filepath.Join(string(p.folder), "incoming"), filepath.Join(p.Dir, name)
	if err := os.CopyFS(draft, files); err != nil {
		return "", err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", p.Fail("load: the plugin has made a folder of its own called " + name)
	}
	return path, os.Rename(draft, path)
}
