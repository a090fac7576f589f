//go:build unix

package launch

import (
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// A supervisor stands between keybench and one plugin. When the plugin ends, or keybench closes the
// control pipe or dies, it kills all that is left of the plugin and reports how the plugin ended.
const supervisorName = "keybench-supervisor"

// The files that a supervisor inherits.
const (
	controlFD = 3 + iota
	reportFD
	cleanupFD
)

func init() {
	if len(os.Args) > 1 && os.Args[0] == supervisorName {
		_ = json.NewEncoder(os.NewFile(reportFD, "report")).Encode(supervise(os.Args[1:]))
		syscall.Exit(0) // os.Exit would run hooks that are the real program's, such as writing coverage
	}
}

func supervise(argv []string) ending {
	runtime.LockOSThread() // the parent-death signal follows this thread
	for _, fd := range []int{controlFD, reportFD, cleanupFD} {
		syscall.CloseOnExec(fd)
	}
	adoptOrphans()
	// A core dump would put what people typed on the disk.
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	pid, err := syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: tiedToParent()})
	if err != nil {
		return ending{NotStarted: err.Error()}
	}
	go func() {
		_, _ = os.NewFile(controlFD, "control").Read(make([]byte, 1))
		stop <- syscall.SIGHUP
	}()
	go func() {
		<-stop
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}()

	var status syscall.WaitStatus
	for {
		if ended, err := syscall.Wait4(-1, &status, 0, nil); ended == pid || errors.Is(err, syscall.ECHILD) {
			break
		}
	}
	_ = syscall.Kill(-pid, syscall.SIGKILL)
	killOrphans()
	return endingOf(status)
}
