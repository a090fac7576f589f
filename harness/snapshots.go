package harness

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/params"
)

// This file decides which snapshot a run's plugin runs from.

// nearOut is the nearest folder above the run folder that exists.
func (r *Run) nearOut() string {
	near, _ := filepath.Abs(cmp.Or(r.options.Out, filepath.Join(runfolder.DefaultParent, "new"))) // without it, large files are copied twice
	for near = filepath.Dir(near); near != filepath.Dir(near); near = filepath.Dir(near) {
		if _, err := os.Stat(near); err == nil {
			break
		}
	}
	return near
}

// readEarlier notes what the run folder knows already, if it is being joined.
func (r *Run) readEarlier() error {
	if !r.options.Join {
		return nil
	}
	folder, err := runfolder.Open(r.options.Out)
	if errors.Is(err, runfolder.ErrNoRun) {
		return nil
	}
	if r.earlier = folder; err == nil {
		r.options.Catalog = r.options.Catalog.WithGone(append([]params.Spec{r.settings.Source}, r.settings.Methods...))
	}
	return err
}

// storedHash is empty for a method that has not started in this run folder yet.
func (r *Run) storedHash(method int) string {
	if r.earlier == nil || method >= len(r.earlier.Outline().Entrants) || r.earlier.Outline().Entrants[method].StartFailure != "" {
		return ""
	}
	return r.earlier.Outline().Entrants[method].Hash
}

func (r *Run) storedSourceHash() string {
	if r.earlier == nil || r.earlier.Outline().Dataset.Plugin == nil {
		return ""
	}
	return r.earlier.Outline().Dataset.Plugin.Hash
}

// openPlugin starts a plugin from the caller's snapshot of it, the run folder's, or a new one.
func (r *Run) openPlugin(ctx context.Context, request plugin.Request, storedHash string, options snapshot.Options) (*plugin.Plugin, *launch.Process, error) {
	if c := r.options.cell; c != nil && c.plugin.failed != nil {
		failed := c.plugin.failed
		return &plugin.Plugin{Request: request, Snapshot: failed.Snapshot, Identity: failed.Identity, Failure: failed.Failure}, nil, nil
	} else if c != nil && c.plugin.describer != nil {
		p := &plugin.Plugin{Request: request, Snapshot: c.plugin.snapshot}
		return p, c.plugin.describer, p.Describe(c.plugin.describer)
	}
	fixed, err := r.storedSnapshot(request, storedHash)
	if err != nil {
		return nil, nil, err
	}
	if i := slices.IndexFunc(r.options.Snapshots, func(s *snapshot.Snapshot) bool { return s.Original.Equal(request.Program) }); i >= 0 && fixed == nil {
		fixed = r.options.Snapshots[i]
	}
	p, process, err := plugin.Open(ctx, request, fixed, options)
	if err == nil && !slices.Contains(r.options.Snapshots, p.Snapshot) {
		r.own(p.Snapshot)
	}
	return p, process, err
}

// storedSnapshot ignores an edit while the run is under way. Once it has a scorecard, whoever resumes it means
// the edited plugin, so that is fixed anew, and the run folder refuses it.
func (r *Run) storedSnapshot(request plugin.Request, hash string) (*snapshot.Snapshot, error) {
	if hash == "" || r.options.cell != nil {
		return nil, nil
	}
	stored, err := snapshot.Open(r.earlier.SnapshotsPath(), request.Program, hash)
	if stored == nil || !stored.Edited() {
		return stored, err
	}
	if _, err := os.Stat(filepath.Join(r.earlier.Dir, runfolder.ScorecardFile)); err == nil {
		return nil, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.Edited = append(r.Edited, request.Program.Path)
	return stored, nil
}

// storeSnapshots moves the plugins into the run folder, where shards and --resume find them.
func (r *Run) storeSnapshots() error {
	if r.options.cell != nil {
		return nil // the study has them, once for all its runs
	}
	plugins := []*plugin.Plugin{r.source}
	for _, m := range r.methods {
		plugins = append(plugins, m.Plugin)
	}
	temporary := r.snapshots
	r.snapshots = nil
	defer func() {
		for _, s := range temporary {
			s.Close()
		}
	}()
	for _, p := range plugins {
		if p == nil || p.Failure != nil {
			continue
		}
		stored, err := p.Snapshot.Store(r.Folder.SnapshotsPath())
		if err != nil {
			return err
		}
		p.Snapshot = stored
		r.own(stored)
	}
	return nil
}

func (r *Run) own(s *snapshot.Snapshot) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.snapshots = append(r.snapshots, s)
}

// Close ends the run's processes and removes its temporary files. It may be called twice.
func (r *Run) Close() {
	for _, m := range r.methods {
		r.closeFirst(m)
	}
	r.closing.Wait()
	for _, s := range r.snapshots {
		s.Close()
	}
}
