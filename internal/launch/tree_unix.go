//go:build unix

package launch

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
)

func startTree(cmd *exec.Cmd, external bool) (tree, error) {
	if external || runtime.GOOS != "linux" {
		return startSupervised(cmd)
	}
	cmd.SysProcAttr = tiedToParent()
	return single{cmd}, cmd.Start()
}

// single is a process that starts no others, and that the kernel kills with its parent.
type single struct{ cmd *exec.Cmd }

func (s single) kill() { _ = s.cmd.Process.Kill() }

func (s single) wait() ending {
	if err := s.cmd.Wait(); s.cmd.ProcessState == nil {
		return ending{NotStarted: err.Error()}
	}
	return endingOf(s.cmd.ProcessState.Sys().(syscall.WaitStatus))
}

// supervised is a plugin under a supervisor.
type supervised struct {
	supervisor      single
	control, report *os.File
}

func startSupervised(cmd *exec.Cmd) (tree, error) {
	self, selfErr := ownExecutable()
	controlEnd, control, controlErr := os.Pipe()
	report, reportEnd, reportErr := os.Pipe()
	defer closeAll(controlEnd, reportEnd)
	cmd.Args = append([]string{supervisorName, cmd.Path}, cmd.Args[1:]...)
	cmd.Path = self
	cmd.ExtraFiles = []*os.File{controlEnd, reportEnd, startCleanup()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // no terminal to read, and no Ctrl-C from it
	err := errors.Join(selfErr, controlErr, reportErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(control, report)
		return nil, err
	}
	return supervised{single{cmd}, control, report}, nil
}

func (s supervised) kill() {
	closeAll(s.control)
	_ = s.supervisor.cmd.Process.Signal(syscall.SIGCONT) // in case the plugin has stopped it
}

func (s supervised) wait() ending {
	defer closeAll(s.control, s.report)
	var reported ending
	err := json.NewDecoder(s.report).Decode(&reported)
	if own := s.supervisor.wait(); err != nil {
		return own
	}
	return reported
}

// startCleanup starts a shell that removes this process's plugin folders, and their links in /tmp, once the returned pipe is closed
// here and in every supervisor, as it is even after SIGKILL. Without a shell it returns nil.
var startCleanup = sync.OnceValue(func() *os.File {
	end, pipe, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer closeAll(end)
	const script = `read -r line; rm -rf -- "$1"* /tmp/"${1##*/}"*`
	cmd := exec.Command("/bin/sh", "-c", script, "keybench-cleanup", folderPrefix())
	cmd.Stdin, cmd.Dir, cmd.Env = end, "/", []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cmd.Start() != nil {
		closeAll(pipe)
		return nil
	}
	return pipe
})
