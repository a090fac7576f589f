//go:build amd64 || arm64

package launch

import (
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/keybench/keybench/internal/fspath"
)

// The newest kernel stands in for older ones, since it enforces only the rights that it is asked to.
func TestEveryVersionOfLandlockProtectsFilesAndTheNetwork(t *testing.T) {
	newest, err := landlockVersion()
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	for version := 1; version <= max(newest, 1); version++ {
		open, private := fspath.Real(t.TempDir()), t.TempDir()
		for _, name := range []string{"/model", "/data"} {
			if err := os.WriteFile(open+name, []byte("kept"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		try := func(path string, flags int) error {
			fd, err := unix.Open(path, flags, 0o600)
			_ = unix.Close(fd)
			return err
		}
		done := make(chan struct{})
		go func() {
			defer close(done)
			runtime.LockOSThread() // the restricted thread ends with the goroutine
			if err := restrict(access{Readable: []string{open}, Hidden: []string{open + "/data"}, Writable: []string{private}}, version); err != nil {
				t.Errorf("version %d: %v", version, err)
				return
			}
			_, socketErr := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
			for what, right := range map[string]bool{
				"reading the model":  try(open+"/model", unix.O_RDONLY) == nil,
				"writing in private": try(private+"/new", unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC) == nil,
				"reading the data":   try(open+"/data", unix.O_RDONLY) != nil,
				"writing the model":  try(open+"/model", unix.O_WRONLY) != nil,
				"emptying the model": try(open+"/model", unix.O_RDONLY|unix.O_TRUNC) != nil && unix.Truncate(open+"/model", 0) != nil,
				"making a socket":    socketErr != nil,
			} {
				if !right {
					t.Errorf("version %d is wrong about %s", version, what)
				}
			}
		}()
		<-done
	}
}
