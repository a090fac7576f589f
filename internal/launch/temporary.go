package launch

import (
	"os"
	"path/filepath"
)

// TempDir makes a private folder that is removed even if keybench is killed.
func TempDir() (string, error) {
	startCleanup()
	return os.MkdirTemp(filepath.Split(folderPrefix()))
}
