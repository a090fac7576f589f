//go:build linux

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/keybench/keybench/internal/pythontest"
)

// eachConfinement runs a test in parallel under bubblewrap and under Landlock alone, as root and as an ordinary user.
func eachConfinement(t *testing.T, test func(d *driver)) {
	t.Parallel()
	for _, mechanism := range []string{"bubblewrap", "Landlock"} {
		for _, account := range []string{"root", "user"} {
			t.Run(mechanism+"/"+account, func(t *testing.T) {
				t.Parallel()
				d := newDriver(t)
				if mechanism == "Landlock" {
					d.useLandlock()
				} else {
					d.needSandbox()
				}
				if isRoot := os.Geteuid() == 0; account == "root" && !isRoot {
					missingTool(t, "root")
				} else if account == "user" && isRoot {
					d.useOrdinaryUser()
				}
				test(d)
			})
		}
	}
}

// useLandlock puts a bwrap first on PATH that fails as it does on Ubuntu 24.04.
func (d *driver) useLandlock() {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		missingTool(d, "Landlock")
	}
	d.landlock = int(version)
	folder := d.TempDir()
	d.must(os.CopyFS(folder, os.DirFS("testdata/failing-bubblewrap")))
	d.env = append(d.env, "PATH="+folder+":"+os.Getenv("PATH"))
}

// useOrdinaryUser has the driver's programs run as nobody, who is given the driver's files before each one.
func (d *driver) useOrdinaryUser() {
	const nobody = 65534
	asNobody := &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	reach := exec.Command(pythontest.Interpreter(d), "-S", "-c", "")
	if reach.SysProcAttr, reach.Dir = asNobody, "/"; reach.Run() != nil {
		missingTool(d, "a Python that every user can run")
	}
	d.must(os.Chmod(buildDir, 0o755))
	d.env = append(d.env, "HOME="+d.TempDir())
	d.adjust = func(cmd *exec.Cmd) {
		cmd.SysProcAttr = asNobody
		_ = filepath.WalkDir(filepath.Dir(d.dir), func(path string, _ fs.DirEntry, _ error) error {
			_ = os.Lchown(path, nobody, nobody) // a program that is running may have removed it
			return nil
		})
	}
}
