//go:build amd64 || arm64

package launch

import (
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A callRule answers system calls in the kernel's place.
type callRule struct {
	calls []uint32
	// when must all hold.
	when  []condition
	errno unix.Errno
	// notify hands the call to the filter's listener, in place of an errno.
	notify bool
	// until is the version of Landlock that makes the rule needless, if any does.
	until int
}

// ignored makes a call succeed and do nothing.
const ignored unix.Errno = 0

// A condition compares the masked low half of an argument with a value.
type condition struct {
	argument uint32
	mask     uint32
	test     bpf.JumpTest
	value    uint32
}

func is(argument, value uint32) []condition {
	return []condition{{argument, ^uint32(0), bpf.JumpEqual, value}}
}

func isNot(argument, value uint32) []condition {
	return []condition{{argument, ^uint32(0), bpf.JumpNotEqual, value}}
}

func anyOf(argument, bits uint32) condition  { return condition{argument, bits, bpf.JumpNotEqual, 0} }
func noneOf(argument, bits uint32) condition { return condition{argument, bits, bpf.JumpEqual, 0} }

func truncatesReadOnly(flags uint32) []condition {
	// The access mode 3 asks for neither reading nor writing.
	return []condition{
		anyOf(flags, unix.O_TRUNC),
		{flags, unix.O_ACCMODE, bpf.JumpNotEqual, unix.O_WRONLY}, {flags, unix.O_ACCMODE, bpf.JumpNotEqual, unix.O_RDWR},
	}
}

const setFileAttributes = 0x401c5820 // FS_IOC_FSSETXATTR

// callRules close what Landlock leaves open. The first that fits a call counts.
var callRules = []callRule{
	{calls: []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR}, when: isNot(0, unix.AF_UNIX), errno: unix.ENETUNREACH},

	// A filter cannot see which file is meant, and refusing these would break copying in the private folders.
	// To touch a path must fail, though, since only then does Python's Path.touch create the file.
	{calls: []uint32{unix.SYS_UTIMENSAT}, when: slices.Concat(isNot(1, 0), is(2, 0)), errno: unix.EPERM},
	{calls: []uint32{
		unix.SYS_UTIMENSAT, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT,
	}, errno: ignored},
	{calls: []uint32{
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT, unix.SYS_FILE_SETATTR,
	}, errno: unix.ENOTSUP},
	{calls: []uint32{unix.SYS_IOCTL}, when: is(1, unix.FS_IOC_SETFLAGS), errno: unix.ENOTSUP},
	{calls: []uint32{unix.SYS_IOCTL}, when: is(1, setFileAttributes), errno: unix.ENOTSUP},
	{calls: []uint32{unix.SYS_TRUNCATE}, errno: unix.EACCES, until: 3},
	{calls: []uint32{unix.SYS_OPENAT}, when: truncatesReadOnly(2), errno: unix.EACCES, until: 3},
	{calls: []uint32{unix.SYS_OPENAT2}, errno: unix.ENOSYS, until: 3},

	// Other processes' limits, the user's keys, and memory and queues that all processes share.
	{calls: []uint32{unix.SYS_PRLIMIT64}, when: isNot(0, 0), errno: unix.EPERM},
	{calls: []uint32{
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
		unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL,
		unix.SYS_IO_URING_SETUP, // it makes calls that no filter sees
	}, errno: unix.ENOSYS},
}

// newestCall is the last system call that the rules were checked against. Later ones, and x32's, are refused.
const newestCall = unix.SYS_RSEQ_SLICE_YIELD

// The offsets in the kernel's struct seccomp_data.
const callOffset, architectureOffset, argumentsOffset = 0, 4, 16

// filterSystemCalls puts the rules in force for this thread.
func filterSystemCalls(landlockVersion int) error {
	_, err := installFilter(slices.DeleteFunc(slices.Concat(callRules, olderCalls), func(r callRule) bool { return 0 < r.until && r.until <= landlockVersion }), 0)
	return err
}

// installFilter returns the listener, if the flags ask for one.
func installFilter(rules []callRule, flags uintptr) (int, error) {
	program := []bpf.Instruction{
		load(architectureOffset), bpf.JumpIf{Cond: bpf.JumpEqual, Val: architecture, SkipTrue: 1}, answer(unix.ENOSYS),
		load(callOffset), bpf.JumpIf{Cond: bpf.JumpLessOrEqual, Val: newestCall, SkipTrue: 1}, answer(unix.ENOSYS),
	}
	for _, rule := range rules {
		program = append(program, rule.instructions()...)
	}
	raw, err := bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	if err != nil {
		return 0, err
	}
	filter := unix.SockFprog{Len: uint16(len(raw)), Filter: (*unix.SockFilter)(unsafe.Pointer(&raw[0]))}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&filter)))
	if errno != 0 {
		return 0, errno
	}
	return int(listener), nil
}

// instructions are built from the end, so that each test knows how much to skip.
func (r callRule) instructions() (program []bpf.Instruction) {
	block := []bpf.Instruction{answer(r.errno)}
	if r.notify {
		block[0] = bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}
	}
	for _, c := range r.when {
		block = append([]bpf.Instruction{
			load(argumentsOffset + 8*c.argument), bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: c.mask},
			bpf.JumpIf{Cond: c.test, Val: c.value, SkipFalse: uint8(len(block))},
		}, block...)
	}
	for _, call := range r.calls {
		program = append(program, load(callOffset), bpf.JumpIf{Cond: bpf.JumpEqual, Val: call, SkipFalse: uint8(len(block))})
		program = append(program, block...)
	}
	return program
}

func load(offset uint32) bpf.Instruction { return bpf.LoadAbsolute{Off: offset, Size: 4} }

func answer(errno unix.Errno) bpf.Instruction {
	return bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}
