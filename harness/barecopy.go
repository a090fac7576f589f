package harness

// A checkpoint that Go or native code reads cannot be watched or hidden. If it lies beside the plugin,
// a copy of the plugin in another folder does not find it, and writes it anew.

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/keybench/keybench/internal/runfolder"
)

// findUnwatchedCheckpoint names something that the method writes beside itself, and without which it scores differently.
func (r *Run) findUnwatchedCheckpoint(ctx context.Context, task Task, threads int, s *suspect, reads runfolder.Reads) (string, error) {
	e, folder := r.entrants[task.method], r.folderOf(task.method)
	// In the sandbox nothing can be written there, and a watched method is worth a training only if something was.
	if !r.trains(task) || r.settings.Sandbox || !e.External || reads.Watched && !r.changedDuringRun(folder) {
		return "", nil
	}
	var declared []string
	for _, path := range e.assets {
		if name, inside := nameInFolderOf(e.program.Path, path); inside {
			declared = append(declared, name)
		}
	}
	differs, written, err := r.rescoreCopy(ctx, task, threads, s, declared)
	present := namesIn(folder)
	written = slices.DeleteFunc(written, func(name string) bool { return !slices.Contains(present, name) })
	if err != nil || !differs || len(written) == 0 {
		return "", err
	}
	// What it missed may be undeclared settings, and what it wrote a log.
	others := without(present, written)
	if differs, _, err = r.rescoreCopy(ctx, task, threads, s, slices.Concat(others, declared)); !differs {
		return "", err
	}
	// Or it lies outside the folder, as ../share does for a program in bin.
	if differs, _, err = r.rescoreCopy(ctx, task, threads, s, present); differs {
		return "", err
	}
	return written[0], err
}

func (r *Run) changedDuringRun(path string) bool {
	started, startErr := r.Folder.Started()
	info, err := os.Stat(path)
	return startErr == nil && err == nil && info.ModTime().After(started)
}

// rescoreCopy runs a copy of the entry file among links to these of its neighbors, and lists what it adds to them.
// A copy that cannot run shows nothing, and so does not differ.
func (r *Run) rescoreCopy(ctx context.Context, task Task, threads int, s *suspect, neighbors []string) (differs bool, written []string, err error) {
	folder, err := os.MkdirTemp("", "keybench-audit")
	if err != nil {
		return false, nil, err
	}
	defer os.RemoveAll(folder)
	entry := r.entrants[task.method].program.Path
	task.entry = filepath.Join(folder, filepath.Base(entry))
	if err := copyProgram(entry, task.entry); err != nil {
		return false, nil, err
	}
	for _, name := range neighbors {
		if link := filepath.Join(folder, name); os.MkdirAll(filepath.Dir(link), 0o700) == nil {
			_ = os.Symlink(filepath.Join(r.folderOf(task.method), name), link) // it may be there already
		}
	}
	given := namesIn(folder)
	w, err := r.startWorker(ctx, task, threads)
	if err != nil {
		return false, nil, ctx.Err()
	}
	defer w.Close()
	matches, err := w.rescore(ctx, s)
	return err == nil && !matches, without(namesIn(folder), given), ctx.Err()
}

// without leaves out some sorted names. A plugin's folder may hold very many.
func without(names, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return found
	})
}

func copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// A process that is forked while the file is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(to, content, 0o700)
}

// namesIn are sorted.
func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // one that cannot be listed gives nothing to test
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
