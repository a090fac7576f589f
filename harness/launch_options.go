package harness

import (
	"path/filepath"

	"github.com/keybench/keybench/internal/launch"
)

// LaunchOptions are those for a plugin that must see none of the hidden paths.
func (s Settings) LaunchOptions(hidden ...string) LaunchOptions {
	options := launch.Options{Env: s.Env, Timeout: s.Timeout, AllowRead: s.AllowRead, Unconfined: s.NoSandbox}
	if s.Sandbox {
		options.Sandbox = &launch.Sandbox{MemoryBytes: s.SandboxMemory, GPUs: s.SandboxGPUs}
	}
	for _, path := range hidden {
		if path != "" {
			options.Hidden = append(options.Hidden, absolute(path))
		}
	}
	return options
}

// absolute leaves an empty path empty, and any path as it is if the working folder is gone.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && path != "" {
		return whole
	}
	return path
}
