package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/keybench/keybench/internal/fspath"
)

// ErrCannotConfine is why no external plugin starts on some machines. It is no fault of the plugin.
var ErrCannotConfine = errors.New("external plugins cannot be confined")

// systemPaths are patterns for what programs need in order to run. The rest of /etc can hold
// secrets, and /usr/src is where container images keep the user's own files.
var systemPaths = []string{
	"/usr/bin", "/usr/sbin", "/usr/lib*", "/usr/include", "/usr/share", "/usr/local", "/usr/etc", "/usr/java", "/usr/*-linux*",
	"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu", "/sys/devices/system/node",
	"/etc/alternatives", "/etc/ld.so.*", "/etc/localtime", "/etc/timezone", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf",
	"/etc/hosts", "/etc/*-release", "/etc/debian_version", "/etc/mime.types", "/etc/ssl/certs", "/etc/ssl/openssl.cnf",
	"/etc/pki/ca-trust", "/etc/python3*", "/etc/fonts", "/etc/matplotlibrc", "/etc/java*", "/etc/R",
}

var (
	gpuDevices = []string{"/dev/nvidia*", "/dev/dri", "/dev/kfd", "/dev/dxg"}
	gpuPaths   = []string{"/sys", "/opt/rocm*", "/opt/cuda*", "/opt/nvidia", "/opt/intel", "/etc/OpenCL", "/run/opengl-driver"}
)

// libraryVariables list folders of libraries, which a plugin that is given the variable can read.
var libraryVariables = []string{
	"LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "JAVA_HOME", "R_HOME", "R_LIBS*", "CUDA_HOME", "CUDA_PATH", "CUDNN_PATH", "ROCM_PATH",
}

// access is all that a confined process may touch.
type access struct {
	// Readable paths exist, and keep the symbolic links by which they were named.
	Readable []string
	// Hidden paths are real. Of a readable and a hidden path around a file, the inner one counts.
	Hidden   []string
	Writable []string
	Devices  []string
	// SharedMemory is the socket at which a process under Landlock asks for a /dev/shm of its own.
	SharedMemory string
}

// confine changes a command so that it can touch only the needed paths, its private folder and what the options allow.
func confine(cmd command, needed []string, options Options, private folder, socketDir string) (command, error) {
	a := access{Writable: []string{private.work(), private.temp(), socketDir}, SharedMemory: filepath.Join(socketDir, "shm")}
	for _, path := range options.Hidden {
		a.Hidden = append(a.Hidden, fspath.Real(path))
	}
	needed = slices.Concat(glob(systemPaths), needed, options.Readable, []string{string(private), private.shortTemp()})
	if options.Sandbox == nil || options.Sandbox.GPUs {
		needed, a.Devices = append(needed, glob(gpuPaths)...), glob(gpuDevices)
	}
	a.show(needed, func(resolved string) bool { return slices.Contains(a.Hidden, resolved) })
	a.show(append(libraryFolders(cmd.env), options.AllowRead...), func(resolved string) bool { return fspath.WithinAny(resolved, a.Hidden) })
	cmd.env = append(cmd.env, "KEYBENCH_CONFINED=1")

	bwrap, err := bubblewrap()
	if options.Sandbox != nil {
		return withBubblewrap(bwrap, cmd, a, options.Sandbox.MemoryBytes), CheckSandbox()
	}
	if err == nil {
		return withBubblewrap(bwrap, cmd, a, 0), nil
	}
	if err := checkLandlock(); err != nil {
		where := "on " + runtime.GOOS
		if runtime.GOOS == "linux" {
			where = fmt.Sprintf("here, where neither bubblewrap nor Landlock works (%v)", err)
		}
		return cmd, fmt.Errorf("%w %s; if you trust them with your files and network, pass --no-sandbox", ErrCannotConfine, where)
	}
	return withLandlock(cmd, a, private)
}

func (a *access) show(paths []string, hidden func(resolved string) bool) {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && !hidden(fspath.Real(path)) {
			a.Readable = append(a.Readable, path)
		}
	}
}

// libraryFolders are those that the variables and the dynamic linker's settings name.
func libraryFolders(env []string) []string {
	folders := slices.Clone(linkerFolders())
	for _, variable := range env {
		if name, value, _ := strings.Cut(variable, "="); matchesAny(libraryVariables, name) {
			folders = append(folders, filepath.SplitList(value)...)
		}
	}
	return withoutCommonFolders(folders)
}

var linkerFolders = sync.OnceValue(func() (folders []string) {
	for _, file := range glob([]string{"/etc/ld.so.conf.d/*.conf"}) {
		text, _ := os.ReadFile(file) // what cannot be read names nothing
		for line := range strings.Lines(string(text)) {
			folders = append(folders, strings.TrimSpace(line))
		}
	}
	return folders
})

// withoutCommonFolders keeps the absolute paths that hold neither the home folder nor a temporary one,
// so that PYTHONPATH=~ does not open up all of the user's files.
func withoutCommonFolders(paths []string) []string {
	common := []string{fspath.Real(os.TempDir()), "/tmp"}
	if home, err := os.UserHomeDir(); err == nil {
		common = append(common, fspath.Real(home))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) || fspath.HoldsAny(fspath.Real(path), common) })
}

func glob(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // the patterns are constants
		paths = append(paths, matches...)
	}
	return paths
}
