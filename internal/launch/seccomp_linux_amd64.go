package launch

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_X86_64

// olderCalls are forms of the filtered calls that newer processors lack.
var olderCalls = []callRule{
	{calls: []uint32{unix.SYS_CHMOD, unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT}, errno: ignored},
	{calls: []uint32{unix.SYS_OPEN}, when: truncatesReadOnly(1), errno: unix.EACCES, until: 3},
}

var olderPathCalls = []pathCall{{number: unix.SYS_OPEN, flags: 1}, {number: unix.SYS_LINK, newName: 1}, {number: unix.SYS_UNLINK}}
