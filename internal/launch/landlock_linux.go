//go:build amd64 || arm64

package launch

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/keybench/keybench/internal/fspath"
)

// landlockArgument has the calling program, started again, restrict itself and become the plugin.
// Only the thread that executes the plugin needs restricting, so go-landlock, which brings in cgo to reach all threads, is not used.
const landlockArgument = "keybench-landlock"

func init() {
	if len(os.Args) > 3 && os.Args[1] == landlockArgument {
		_, _ = fmt.Fprintln(os.Stderr, restrictAndExecute(os.Args[2], os.Args[3:]))
		unix.Exit(126)
	}
}

const (
	readRights   = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE
	writeRights  = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	deviceRights = readRights | writeRights | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	// fileRights are those that apply to anything but a folder.
	fileRights = deviceRights&^unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	// sharedMemoryRights are for the real /dev/shm, where a private one cannot be had. They do not list what others keep there.
	sharedMemoryRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | writeRights | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE
	allRights          = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX<<1 - 1
)

var plainDevices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

func landlockVersion() (int, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("it needs Linux 5.13 or later, with Landlock enabled: %w", errno)
	}
	return int(version), nil
}

func checkLandlock() error {
	_, err := landlockVersion()
	return err
}

// withLandlock runs the command under Landlock and a seccomp filter, which need neither root nor namespaces.
func withLandlock(cmd command, a access, private folder) (command, error) {
	home, err := private.makeHome(a.Readable)
	if err != nil {
		return cmd, err
	}
	a.Writable = append(a.Writable, private.home())
	if err := offerSharedMemory(a.SharedMemory, filepath.Join(string(private), "shm")); err != nil {
		return cmd, err
	}
	rules, err := json.Marshal(a)
	self, selfErr := ownExecutable()
	cmd.argv = append([]string{self, landlockArgument, string(rules)}, cmd.argv...)
	// joblib would make folders in /dev/shm.
	cmd.env = append(cmd.env, "HOME="+home, "JOBLIB_TEMP_FOLDER="+private.temp())
	return cmd, errors.Join(err, selfErr)
}

func (f folder) home() string { return filepath.Join(string(f), "home") }

// makeHome gives a writable HOME, in which links lead to the readable parts of the real one, such as a model cache.
func (f folder) makeHome(readable []string) (string, error) {
	if err := os.Mkdir(f.home(), 0o700); err != nil {
		return "", err
	}
	home := os.Getenv("HOME")
	if !filepath.IsAbs(home) {
		return f.home(), nil
	}
	var names, linked []string
	for _, path := range readable {
		for _, spelling := range []string{home, fspath.Real(home)} {
			if name, err := filepath.Rel(spelling, path); err == nil && filepath.IsLocal(name) && !fspath.Within(fspath.Real(path), string(f)) {
				names = append(names, name)
			}
		}
	}
	if slices.Contains(names, ".") {
		return home, nil
	}
	slices.Sort(names)
	for _, name := range names {
		if fspath.WithinAny(name, linked) {
			continue
		}
		linked = append(linked, name)
		link := filepath.Join(f.home(), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(filepath.Join(home, name), link)); err != nil {
			return "", err
		}
	}
	return f.home(), nil
}

// restrictAndExecute returns only if it fails.
func restrictAndExecute(rules string, argv []string) error {
	runtime.LockOSThread()
	var a access
	version, err := landlockVersion()
	if err = errors.Join(err, json.Unmarshal([]byte(rules), &a)); err == nil {
		err = restrict(a, version)
	}
	if err != nil {
		return fmt.Errorf("the plugin cannot be confined: %w", err)
	}
	return fmt.Errorf("the plugin cannot be executed: %w", unix.Exec(argv[0], argv, os.Environ()))
}

// restrict confines this thread with what a version of Landlock offers.
func restrict(a access, version int) error {
	rules, err := newRuleset(version)
	if err != nil {
		return err
	}
	for _, path := range a.Readable {
		rules.allowAround(fspath.Real(path), a.Hidden)
	}
	for _, path := range a.Writable {
		rules.allow(path, allRights)
	}
	for _, path := range slices.Concat(plainDevices, a.Devices) {
		rules.allow(path, deviceRights)
	}
	// Children need their own entries. Landlock itself keeps other processes' memory, environment and files closed.
	rules.allow("/proc", readRights)
	// CUDA names its threads there. A rule on /proc lasts only while the entry is open.
	threads := fmt.Sprintf("/proc/%d/task", os.Getpid())
	if _, err := unix.Open(threads, unix.O_PATH, 0); err == nil {
		rules.allow(threads, writeRights)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if shared := fspath.Real(sharedMemory); askForSharedMemory(a.SharedMemory) != nil && !fspath.HoldsAny(shared, a.Hidden) {
		rules.allow(shared, sharedMemoryRights)
	}
	if err := errors.Join(rules.err, dropCapabilities()); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules.fd, 0, 0); errno != 0 {
		return errno
	}
	return filterSystemCalls(version)
}

// dropCapabilities leaves root only its way past file modes, so that it reads the readable paths whoever owns them.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	kept := sets[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
	sets = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&header, &sets[0])
}

// A ruleset denies each right that it handles, except where a rule allows it.
type ruleset struct {
	fd      uintptr
	handled uint64
	err     error
}

func newRuleset(version int) (*ruleset, error) {
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: allRights}
	for since, right := range map[int]uint64{
		2: unix.LANDLOCK_ACCESS_FS_REFER, 3: unix.LANDLOCK_ACCESS_FS_TRUNCATE,
		5: unix.LANDLOCK_ACCESS_FS_IOCTL_DEV, 9: unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX,
	} {
		if version < since {
			attributes.Handled_access_fs &^= right
		}
	}
	if version >= 6 {
		attributes.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return nil, errno
	}
	return &ruleset{fd: fd, handled: attributes.Handled_access_fs}, nil
}

// allow grants rights on a path and all under it. It passes over a symbolic link, and what it cannot open.
func (r *ruleset) allow(path string, rights uint64) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer func() { _ = unix.Close(fd) }()
	var info unix.Stat_t
	if unix.Fstat(fd, &info) != nil || info.Mode&unix.S_IFMT == unix.S_IFLNK {
		return
	}
	if info.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights & r.handled, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		r.err = fmt.Errorf("%s: %w", path, errno)
	}
}

// allowAround lets all under path be read but the hidden paths. Landlock only allows, so it allows their siblings.
func (r *ruleset) allowAround(path string, hidden []string) {
	switch {
	case slices.Contains(hidden, path):
	case !fspath.HoldsAny(path, hidden):
		r.allow(path, readRights)
	default:
		r.allow(path, unix.LANDLOCK_ACCESS_FS_READ_DIR) // Python lists a folder to import from it
		entries, _ := os.ReadDir(path)                  // what cannot be listed stays closed
		for _, entry := range entries {
			r.allowAround(filepath.Join(path, entry.Name()), hidden)
		}
	}
}
