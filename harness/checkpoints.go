package harness

// A checkpoint file that carries one fold's model to the other escapes rescoring, since a fresh
// process loads it too. This file finds one by hiding what a method reads.

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/keybench/keybench/internal/runfolder"
)

const (
	// smallestCheckpoint spares a counter or a flag in a file the cost of a test.
	smallestCheckpoint = 32
	// mostHidden is how many files of each age are tested, the newest first.
	mostHidden = 8

	// The Python SDK hides the file that this variable names, and sends writes to it to the stand-in in its working folder.
	hiddenFileVariable = "KEYBENCH_HIDDEN_FILE"
	standIn            = "hidden-file"
)

// libraryCache matches where libraries keep what they download or compile. Testing that would fetch it again.
var libraryCache = regexp.MustCompile(`/\.(cache/|config/)?(huggingface|torch\w*|keras|matplotlib|fontconfig|nv|triton|numba|cupy|jax)/`)

// findCheckpoint names a file that the method both writes and lets change its scores, and says when it was written.
// A log is only written, and a word list is only read. matches is the result of rescoring with every file in place.
func (r *Run) findCheckpoint(ctx context.Context, task Task, threads int, s *suspect, reads runfolder.Reads, matches bool) (name, when string, err error) {
	for _, name := range reads.Written {
		if matches {
			if matches, _, err = r.rescoreWithout(ctx, task, threads, s, name); err != nil {
				return "", "", err
			}
		}
		if !matches {
			return name, "during the run", nil
		}
	}
	if !r.trains(task) {
		return "", "", nil
	}
	for _, name := range reads.Older {
		same, rewritten, err := r.rescoreWithout(ctx, task, threads, s, name)
		if err != nil || rewritten && (!same || !matches) {
			return name, "by an earlier run", err
		}
	}
	return "", "", nil
}

// rescoreWithout trains anew and rescores in a process that cannot see the file. A method that fails without it does not match.
func (r *Run) rescoreWithout(ctx context.Context, task Task, threads int, s *suspect, name string) (matches, rewritten bool, err error) {
	task.hidden, task.retrain = name, true
	if !filepath.IsAbs(name) {
		task.hidden = filepath.Join(r.folderOf(task.method), name)
	}
	before, _ := os.Stat(task.hidden) // nil if it is gone
	w, err := r.startWorker(ctx, task, threads)
	if err == nil {
		defer w.Close()
		matches, err = w.rescore(ctx, s)
		_, missing := os.Stat(filepath.Join(w.Dir, standIn))
		rewritten = missing == nil
	}
	// Native code writes to the file itself.
	if after, _ := os.Stat(task.hidden); before != nil && after != nil && after.ModTime().After(before.ModTime()) {
		rewritten = true
	}
	if _, failed := AsFailure(err); failed {
		return false, rewritten, nil
	}
	return matches, rewritten, err
}

func (r *Run) folderOf(method int) string {
	folder, _ := filepath.EvalSymlinks(filepath.Dir(r.entrants[method].program.Path)) // the plugin has just run from it
	return folder
}

// reads asks the process which undeclared files it has read, and keeps those that could be a checkpoint.
func (w *worker) reads(ctx context.Context) (runfolder.Reads, error) {
	listed, err := w.ListReads(ctx)
	if err != nil {
		return runfolder.Reads{}, err
	}
	files := map[string]os.FileInfo{}
	paths := slices.DeleteFunc(listed.Paths, func(path string) bool {
		info, err := os.Stat(path)
		files[path] = info
		return err != nil || info.Size() < smallestCheckpoint
	})
	slices.SortStableFunc(paths, func(a, b string) int { return files[b].ModTime().Compare(files[a].ModTime()) })
	started, err := w.run.Folder.Started()
	reads := runfolder.Reads{Watched: listed.Watched}
	for _, path := range paths {
		name := path // only where there is no way from the plugin's folder, as to another drive
		if relative, err := filepath.Rel(w.run.folderOf(w.method), path); err == nil {
			name = relative
		}
		if !files[path].ModTime().Before(started) {
			reads.Written = append(reads.Written, name)
		} else if !libraryCache.MatchString(filepath.ToSlash(path)) {
			reads.Older = append(reads.Older, name)
		}
	}
	return joinReads(runfolder.Reads{}, reads), err
}

// joinReads sums up the reads of two processes of one method.
func joinReads(a, b runfolder.Reads) runfolder.Reads {
	join := func(names, more []string) []string {
		for _, name := range more {
			if len(names) < mostHidden && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return names
	}
	return runfolder.Reads{Watched: a.Watched || b.Watched, Written: join(a.Written, b.Written), Older: join(a.Older, b.Older)}
}
