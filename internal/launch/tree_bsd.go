//go:build unix && !linux

package launch

import (
	"os"
	"syscall"
)

func tiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func ownExecutable() (string, error) { return os.Executable() }

// macOS hands orphans to launchd, so the supervisor can reach only the plugin's process group.
func adoptOrphans() {}
func killOrphans()  {}
