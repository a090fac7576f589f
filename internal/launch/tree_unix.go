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
		return startKept(cmd)
	}
	cmd.SysProcAttr = tiedToParent()
	return lone{cmd}, cmd.Start()
}

// lone is a process that starts no others, and that the kernel kills with its parent.
type lone struct{ cmd *exec.Cmd }

func (l lone) kill() { _ = l.cmd.Process.Kill() }

func (l lone) wait() ending {
	if err := l.cmd.Wait(); l.cmd.ProcessState == nil {
		return ending{NotStarted: err.Error()}
	}
	return endingOf(l.cmd.ProcessState.Sys().(syscall.WaitStatus))
}

// kept is a plugin under a keeper.
type kept struct {
	keeper           lone
	lifeline, report *os.File
}

func startKept(cmd *exec.Cmd) (tree, error) {
	self, selfErr := ownExecutable()
	lifelineEnd, lifeline, lifelineErr := os.Pipe()
	report, reportEnd, reportErr := os.Pipe()
	defer closeAll(lifelineEnd, reportEnd)
	cmd.Args = append([]string{keeperName, cmd.Path}, cmd.Args[1:]...)
	cmd.Path = self
	cmd.ExtraFiles = []*os.File{lifelineEnd, reportEnd, janitor()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // no terminal to read, and no Ctrl-C from it
	err := errors.Join(selfErr, lifelineErr, reportErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(lifeline, report)
		return nil, err
	}
	return kept{lone{cmd}, lifeline, report}, nil
}

func (k kept) kill() {
	closeAll(k.lifeline)
	_ = k.keeper.cmd.Process.Signal(syscall.SIGCONT) // in case the plugin has stopped it
}

func (k kept) wait() ending {
	defer closeAll(k.lifeline, k.report)
	var reported ending
	err := json.NewDecoder(k.report).Decode(&reported)
	if keepers := k.keeper.wait(); err != nil {
		return keepers
	}
	return reported
}

// janitor starts a shell that removes this process's plugin folders, and their links in /tmp, once the returned pipe is closed
// here and in every keeper, as it is even after SIGKILL. Without a shell it returns nil.
var janitor = sync.OnceValue(func() *os.File {
	end, pipe, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer closeAll(end)
	const script = `read -r line; rm -rf -- "$1"* /tmp/"${1##*/}"*`
	cmd := exec.Command("/bin/sh", "-c", script, "keybench-janitor", folderPrefix())
	cmd.Stdin, cmd.Dir, cmd.Env = end, "/", []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cmd.Start() != nil {
		closeAll(pipe)
		return nil
	}
	return pipe
})
