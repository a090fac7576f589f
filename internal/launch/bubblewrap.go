package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Sandbox is the stricter confinement: always bubblewrap, with a cap on memory and GPUs only on request.
type Sandbox struct {
	// MemoryBytes caps the private memory of each of the plugin's processes. 0 is no cap.
	MemoryBytes int64
	GPUs        bool
}

var (
	isolation = []string{
		"--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try",
		"--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev",
	}
	asUser = []string{"--unshare-user-try"}
	// In a user namespace, root could not read an environment or data that belongs to another account.
	asRoot = []string{"--cap-add", "CAP_DAC_OVERRIDE"}
)

// bubblewrap gives the start of a command line that works on this machine.
var bubblewrap = sync.OnceValues(func() ([]string, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("--sandbox needs Linux; on this system, run keybench in a container or a virtual machine")
	}
	path, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("--sandbox needs bubblewrap: install it with `sudo apt install bubblewrap` or your system's equivalent")
	}
	if start := slices.Concat([]string{path}, isolation, asRoot); os.Geteuid() == 0 && tryBubblewrap(start) == nil {
		return start, nil
	}
	start := slices.Concat([]string{path}, isolation, asUser)
	return start, tryBubblewrap(start)
})

// CheckSandbox says why a [Sandbox] cannot work on this machine, if it cannot.
func CheckSandbox() error { return checkSandbox() }

var checkSandbox = sync.OnceValue(func() error {
	start, err := bubblewrap()
	if err != nil {
		return err
	}
	return tryBubblewrap(slices.Concat(start, []string{"--size", "4096", "--tmpfs", "/tmp"})) // which version 0.7 brought
})

func tryBubblewrap(start []string) error {
	system := newView(glob([]string{"/usr", "/bin", "/lib*", "/nix/store"}), nil)
	trial := slices.Concat(start, system.arguments(), []string{"/bin/sh", "-c", ":"})
	if said, err := exec.Command(trial[0], trial[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("--sandbox cannot work here (%w: %s). It needs bubblewrap 0.7 or later and the right to make user namespaces, "+
			"which containers withhold. On Ubuntu 24.04, grant it with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. "+
			"Without --sandbox, plugins are still confined", err, strings.Join(strings.Fields(string(said)), " "))
	}
	return nil
}

// withBubblewrap runs the command in namespaces of its own, with a cap on its memory unless that is 0.
func withBubblewrap(start []string, cmd command, a access, memory int64) command {
	args := slices.Clone(start)
	for _, device := range a.Devices {
		args = append(args, "--dev-bind", device, device)
	}
	files := newView(a.Readable, a.Hidden)
	for _, path := range []string{"/tmp", "/dev/shm", os.Getenv("HOME")} {
		files.scratch(path, memory)
	}
	// Only what is inside the private folder is writable, so that the plugin cannot swap its working folder for a link.
	for _, dir := range a.Writable {
		files.bind("--bind", dir)
	}
	args = slices.Concat(args, files.arguments(), []string{"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", cmd.dir, "--"})
	if memory > 0 {
		// The limit is on data, since Go and CUDA reserve far more address space than they use. A lower hard limit stays.
		const capped = `hard=$(ulimit -H -d); if [ "$hard" = unlimited ] || [ "$hard" -gt "$0" ]; then ulimit -d "$0" || exit; fi; exec "$@"`
		args = append(args, "/bin/sh", "-c", capped, strconv.FormatInt(memory>>10, 10))
	}
	cmd.argv, cmd.namespaced = append(args, cmd.argv...), true
	return cmd
}
