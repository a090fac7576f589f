package harness

// A checkpoint file that carries one fold's model to the other escapes rescoring, since a fresh
// process loads it too. This file finds one by what a method reads and by how it scores.

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/harness/runfolder"
	"github.com/keybench/keybench/protocols"
)

// smallestCheckpoint keeps a counter or a flag in a file from passing for a model.
const smallestCheckpoint = 32

// witness scores attempts that are the same for every background. A fresh process would load a
// stray checkpoint too, but then every background gives the same scores here.
func (w *worker) witness(ctx context.Context) (string, error) {
	first := w.run.plan.Jobs[0].Enrollment
	i := slices.IndexFunc(first.Templates, protocols.Template.Enrollable)
	if i < 0 {
		return "", nil
	}
	if enrolled, _, err := w.enroll(ctx, first, first.Templates[i]); !enrolled {
		return "", err
	}
	usable := w.run.attempts.Usable(0, int32(len(w.run.attempts.List)))
	probes := (&protocols.Background{Attempts: usable}).Thinned(8 * auditProbes)
	scores, err := w.Score(ctx, w.packer.Pack(len(probes), w.run.keystrokesOf(probes)))
	// Scores that are nearly all alike could agree by chance.
	if distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(scores), math.IsNaN)))); len(distinct) < 3 {
		return "", err
	}
	return fmt.Sprintf("%016x", deriveSeed(0, fmt.Sprint(scores))), err
}

// reads asks the process which undeclared files it has read, and looks for a checkpoint among them.
func (w *worker) reads(ctx context.Context) (runfolder.Reads, error) {
	listed, err := w.ListReads(ctx)
	if err != nil {
		return runfolder.Reads{}, err
	}
	started, err := w.run.Folder.Started()
	reads := runfolder.Reads{None: listed.Watched && len(listed.Paths) == 0}
	for _, path := range listed.Paths {
		if info, err := os.Stat(path); err != nil || info.Size() < smallestCheckpoint {
			continue
		} else if !info.ModTime().Before(started) {
			reads.Fresh = filepath.Base(path)
		} else if slices.Contains(w.readInTraining, path) && !w.isLibraryCache(path) {
			reads.Trained = filepath.Base(path)
		}
	}
	return reads, err
}

// isLibraryCache guesses from a hidden folder, such as ~/.cache, that an old file is not the method's own.
func (w *worker) isLibraryCache(path string) bool {
	_, own := nameInFolderOf(w.run.entrants[w.method].program.Path, path)
	return !own && strings.Contains(filepath.ToSlash(filepath.Dir(path)), "/.")
}

// train notes which files an audited method first reads while it trains.
func (w *worker) train(ctx context.Context, background *protocols.Background) error {
	train := func() error { return Train(ctx, w.Method, w.run.attempts, background, w.run.settings.Seed) }
	if !w.run.entrants[w.method].Audited {
		return train()
	}
	before, err := w.ListReads(ctx)
	if err != nil {
		return err
	}
	if err := train(); err != nil {
		return err
	}
	after, err := w.ListReads(ctx)
	w.readInTraining = slices.DeleteFunc(after.GetPaths(), func(path string) bool { return slices.Contains(before.Paths, path) })
	return err
}
