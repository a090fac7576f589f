//go:build amd64 || arm64

package launch

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file gives a plugin under Landlock a /dev/shm of its own, which multiprocessing needs and which takes a namespace to mount.
// Landlock closes the real one. A seccomp filter hands keybench the calls that shm_open and sem_open make, and keybench does
// those that name /dev/shm in a private folder. Any other goes on under Landlock, so the plugin gains nothing by changing a path meanwhile.

const (
	sharedMemory = "/dev/shm/"
	// trialFile is in the private folder only, so whoever can open it is being served.
	trialFile = "keybench-trial"
)

// A pathCall is a system call with the places of its arguments. One with flags opens, one with a new name links, and any other removes.
type pathCall struct{ number, path, newName, flags uint32 }

var pathCalls = append([]pathCall{
	{number: unix.SYS_OPENAT, path: 1, flags: 2}, {number: unix.SYS_LINKAT, path: 1, newName: 3}, {number: unix.SYS_UNLINKAT, path: 1},
}, olderPathCalls...)

// askForSharedMemory has keybench, which listens at the socket, serve this thread and all that it starts.
// That fails where processes may not read their children's memory, or another program serves calls already.
func askForSharedMemory(socket string) error {
	var rules []callRule
	for _, call := range pathCalls {
		rule := callRule{calls: []uint32{call.number}, notify: true}
		if call.flags != 0 {
			rule.when = []condition{anyOf(call.flags, unix.O_NOFOLLOW|unix.O_EXCL), noneOf(call.flags, unix.O_PATH|unix.O_DIRECTORY)}
		}
		rules = append(rules, rule)
	}
	keybench, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return err
	}
	defer closeAll(keybench)
	// Since Linux 5.19, a signal need not make a call happen twice.
	calls, err := installFilter(rules, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) {
		calls, err = installFilter(rules, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
	}
	if err != nil {
		return err
	}
	_, _, err = keybench.WriteMsgUnix([]byte{0}, unix.UnixRights(calls), nil)
	_ = unix.Close(calls)
	_, trialErr := unix.Open(sharedMemory+trialFile, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	return errors.Join(err, trialErr)
}

// offerSharedMemory serves the first process that connects to the socket, until it and its descendants have ended.
func offerSharedMemory(socket, dir string) error {
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, trialFile), nil, 0o600)); err != nil {
		return err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return err
	}
	go func() {
		_ = listener.SetDeadline(time.Now().Add(time.Hour)) // the process may never start
		plugin, err := listener.AcceptUnix()
		if closeAll(listener); err != nil {
			return
		}
		rights := make([]byte, unix.CmsgSpace(4))
		_, size, _, _, _ := plugin.ReadMsgUnix(make([]byte, 1), rights) // a process that cannot be served sends nothing
		closeAll(plugin)
		if messages, _ := unix.ParseSocketControlMessage(rights[:max(size, 0)]); len(messages) == 1 {
			files, _ := unix.ParseUnixRights(&messages[0])
			for _, calls := range files {
				serveCalls(calls, dir)
			}
		}
	}()
	return nil
}

// These are the kernel's seccomp_notif, seccomp_notif_resp and seccomp_notif_addfd.
type (
	callRequest struct {
		id                uint64
		pid, _, number, _ uint32
		_                 uint64
		arguments         [6]uint64
	}
	callResponse struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
	addedFile struct {
		id                    uint64
		_, file, _, openFlags uint32
	}
)

func ioctl[T any](fd int, request uintptr, argument *T) (int64, error) {
	for {
		if result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(argument))); errno == 0 {
			return int64(result), nil
		} else if errno != unix.EINTR {
			return 0, errno
		}
	}
}

func serveCalls(calls int, dir string) {
	defer func() { _ = unix.Close(calls) }()
	for {
		ready := []unix.PollFd{{Fd: int32(calls), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); errors.Is(err, unix.EINTR) || err == nil && ready[0].Revents == unix.POLLERR {
			continue // either is a signal
		} else if ready[0].Revents&unix.POLLIN == 0 {
			return
		}
		// Receiving and answering fail only if the caller has given up.
		var request callRequest
		if _, err := ioctl(calls, unix.SECCOMP_IOCTL_NOTIF_RECV, &request); err == nil {
			_, _ = ioctl(calls, unix.SECCOMP_IOCTL_NOTIF_SEND, request.do(calls, dir))
		}
	}
}

func (r *callRequest) do(calls int, dir string) *callResponse {
	call := pathCalls[slices.IndexFunc(pathCalls, func(c pathCall) bool { return c.number == r.number })]
	response, path := &callResponse{id: r.id}, r.privatePath(call.path, dir)
	var err error
	switch {
	case path == "":
		response.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	case call.newName != 0:
		err = unix.Link(path, r.privatePath(call.newName, dir))
	case call.flags == 0:
		err = unix.Unlink(path)
	default:
		flags, file := int(r.arguments[call.flags]), 0
		if file, err = unix.Open(path, flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_EXCL|unix.O_TRUNC)|unix.O_CLOEXEC, 0o600); err == nil {
			response.value, err = ioctl(calls, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &addedFile{id: r.id, file: uint32(file), openFlags: uint32(flags & unix.O_CLOEXEC)})
			_ = unix.Close(file)
		}
	}
	if errno, failed := errors.AsType[unix.Errno](err); failed {
		response.errno = -int32(errno)
	}
	return response
}

// privatePath is empty unless the argument names a file directly in /dev/shm.
func (r *callRequest) privatePath(argument uint32, dir string) string {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", r.pid))
	if err != nil {
		return ""
	}
	defer closeAll(memory)
	text := make([]byte, len(sharedMemory)+unix.NAME_MAX+1)
	size, _ := memory.ReadAt(text, int64(r.arguments[argument])) // the memory may end after the path
	path, _, whole := bytes.Cut(text[:size], []byte{0})
	name, inside := strings.CutPrefix(string(path), sharedMemory)
	if !whole || !inside || strings.Contains(name, "/") || strings.Trim(name, ".") == "" {
		return ""
	}
	return filepath.Join(dir, name)
}
