package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/keybench/keybench/plugins/python"
)

// Sandbox confines an external plugin with bubblewrap: no network, no other processes, and no
// files but the system's, the interpreter's and its own.
type Sandbox struct {
	// MemoryBytes caps the private memory of each of the plugin's processes. 0 is no cap.
	MemoryBytes int64
	GPUs        bool
	// Hidden paths, such as the dataset and the run folder, stay out of sight even inside readable ones.
	Hidden []string
}

var isolation = []string{"--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"}

// systemPaths are patterns for what programs need in order to run. The rest of /etc can hold secrets.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu", "/sys/devices/system/node",
	"/etc/alternatives", "/etc/ld.so.*", "/etc/localtime", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/os-release",
	"/etc/python3*", "/etc/fonts", "/etc/matplotlibrc", "/etc/java*", "/etc/R",
}

var (
	gpuDevices = []string{"/dev/nvidia*", "/dev/dri", "/dev/kfd", "/dev/dxg"}
	gpuPaths   = []string{"/sys", "/opt/rocm*", "/opt/cuda*", "/etc/OpenCL"}
)

// CheckSandbox says why the sandbox cannot work on this machine, if it cannot.
func CheckSandbox() error {
	_, err := bubblewrap()
	return err
}

var bubblewrap = sync.OnceValues(func() (string, error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("the sandbox needs Linux; on this system, run keybench in a container or a virtual machine")
	}
	path, err := exec.LookPath("bwrap")
	if err != nil {
		return "", errors.New("the sandbox needs bubblewrap: install it with `sudo apt install bubblewrap` or your system's equivalent")
	}
	trial := slices.Concat(isolation, newView(glob(systemPaths), nil).arguments(), []string{"--size", "4096", "--tmpfs", "/tmp", "/bin/sh", "-c", ":"})
	if said, err := exec.Command(path, trial...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("the sandbox cannot work here: it needs bubblewrap 0.7 or later and the right to make namespaces, "+
			"which containers and some systems withhold (%w: %s)", err, strings.TrimSpace(string(said)))
	}
	return path, nil
})

// wrap gives the command line that runs argv in the sandbox.
func (s *Sandbox) wrap(argv []string, program Program, readable []string, private folder, socketDir string) ([]string, error) {
	bwrap, err := bubblewrap()
	if err != nil {
		return nil, err
	}
	for _, hidden := range s.Hidden {
		if hidden != "" && within(realPath(program.Path), realPath(hidden)) {
			return nil, fmt.Errorf("the plugin is inside %s, which the sandbox hides: move it to a folder of its own", hidden)
		}
	}
	own, dotted := ownFiles(program.Path)
	visible := slices.Concat(glob(systemPaths), own, readable)
	if program.IsPython() {
		interpreter, err := python.Environment()
		if err != nil {
			return nil, err
		}
		// PYTHONPATH=~ must not open up the home folder.
		visible = append(visible, slices.DeleteFunc(slices.Clone(interpreter), isCommonFolder)...)
	}
	args := append([]string{bwrap}, isolation...)
	if s.GPUs {
		visible = append(visible, glob(gpuPaths)...)
		for _, device := range glob(gpuDevices) {
			args = append(args, "--dev-bind", device, device)
		}
	}
	files := newView(visible, s.Hidden)
	files.cover(dotted)
	for _, path := range []string{"/tmp", "/dev/shm", os.Getenv("HOME")} {
		files.scratch(path, s.MemoryBytes)
	}
	// Only what is inside is writable, so that the plugin cannot swap its working folder for a link.
	files.bind("--ro-bind", string(private))
	for _, dir := range []string{private.work(), private.temp(), socketDir} {
		files.bind("--bind", dir)
	}
	args = slices.Concat(args, files.arguments(), []string{"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", private.work(), "--"})
	if s.MemoryBytes > 0 {
		// The limit is on data, since Go and CUDA reserve far more address space than they use.
		args = append(args, "/bin/sh", "-c", `ulimit -d "$0" && exec "$@"`, strconv.FormatInt(s.MemoryBytes>>10, 10))
	}
	return append(args, argv...), nil
}

// ownFiles gives what belongs to the plugin: its folder but for the dot-files there (.env, .git).
// In a folder that holds much else, such as the home folder, it is only the Python code beside the plugin.
func ownFiles(entry string) (own, dotted []string) {
	dir := filepath.Dir(realPath(entry))
	common := isCommonFolder(dir)
	if own = []string{entry}; !common {
		own = append(own, dir)
	}
	neighbors, _ := os.ReadDir(dir) // a folder that cannot be listed shows no more in the sandbox
	for _, neighbor := range neighbors {
		path := filepath.Join(dir, neighbor.Name())
		switch {
		case neighbor.Type()&os.ModeSymlink != 0: // it may lead anywhere
		case strings.HasPrefix(neighbor.Name(), "."):
			if !common {
				dotted = append(dotted, path)
			}
		case common && strings.HasSuffix(entry, ".py"):
			if _, err := os.Stat(filepath.Join(path, "__init__.py")); err == nil || strings.HasSuffix(path, ".py") {
				own = append(own, path)
			}
		}
	}
	return own, dotted
}

// isCommonFolder reports whether dir is, or holds, the home folder or a temporary folder.
func isCommonFolder(dir string) bool {
	home, _ := os.UserHomeDir()
	return slices.ContainsFunc([]string{home, os.TempDir(), "/tmp"}, func(common string) bool {
		return common != "" && within(realPath(common), realPath(dir))
	})
}

func glob(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // the patterns are constants
		paths = append(paths, matches...)
	}
	return paths
}
