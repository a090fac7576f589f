package launch

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// job is a process in a job object, whose members Windows kills when its handle closes.
type job struct {
	cmd   *exec.Cmd
	close func()
}

func startTree(cmd *exec.Cmd, _ bool) (tree, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	j := job{cmd, sync.OnceFunc(func() { _ = windows.CloseHandle(handle) })}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP} // no Ctrl-C
		err = cmd.Start()
	}
	if err != nil {
		j.close()
		return nil, err
	}
	// This fails if the process has already ended, which wait then reports.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(handle, windows.Handle(process)) })
	return j, nil
}

func (j job) kill() {
	j.close()
	_ = j.cmd.Process.Kill()
}

func (j job) wait() ending {
	defer j.close()
	if err := j.cmd.Wait(); j.cmd.ProcessState == nil {
		return ending{NotStarted: err.Error()}
	}
	return endingOf(j.cmd.ProcessState.Sys().(syscall.WaitStatus))
}

// startCleanup does nothing on Windows, where a killed keybench leaves its plugins' folders.
func startCleanup() *os.File { return nil }
