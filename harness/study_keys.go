package harness

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards"
)

// This file decides what identifies a study's data and cells. Every setting counts unless it is named here.

// limitFlags can only make a plugin fail or be found, and a cell that failed is tried again anyway.
var limitFlags = []string{"plugins", "timeout", "train-timeout", "sandbox-memory", "sandbox-gpus"}

// cellFlags are in a key as what they come to for one cell.
var cellFlags = []string{"method", "protocol", "seed"}

// OfDataset reports whether each of a study's datasets can have its own value.
func (f Flag) OfDataset() bool {
	return f.Group == ReadsData || f.Name == "train-data"
}

// inputs point to the settings that name a file or folder to read.
func (s *Settings) inputs() (paths []*string) {
	for _, flag := range s.Flags() {
		if path, ok := flag.Field.(*string); ok && *path != "" && namesFile.MatchString(flag.Help) {
			paths = append(paths, path)
		}
	}
	return paths
}

// byContent has a hash in place of each input's path. It is not repeatable if one is a pipe, which only its reader may read.
func (s Settings) byContent(skip string) (_ Settings, repeatable bool, err error) {
	repeatable, s.Source.Name = true, "" // which may be a path; the source's identity stands for it
	for _, path := range s.inputs() {
		if *path, err = contentKey(*path, skip); err != nil {
			return s, false, err
		}
		repeatable = repeatable && *path != ""
	}
	return s.without(func(f Flag) bool { return slices.Contains(limitFlags, f.Name) || slices.Contains(cellFlags, f.Name) }), repeatable, nil
}

// contentKey is a hash of the names and bytes of the files at a path, or empty for a pipe. Names count, since they can hold labels.
func contentKey(root, skip string) (string, error) {
	var paths []string
	skipped, _ := os.Stat(skip) // it may not exist yet
	var list func(path string, parents []fs.FileInfo) error
	list = func(path string, parents []fs.FileInfo) error {
		info, err := os.Stat(path)
		switch {
		case err != nil && parents == nil:
			return err
		case err != nil, slices.ContainsFunc(append(parents, skipped), func(p fs.FileInfo) bool { return os.SameFile(p, info) }):
		case info.Mode().IsRegular():
			paths = append(paths, path)
		case info.IsDir():
			entries, _ := os.ReadDir(path) // the source says what cannot be read
			for _, entry := range entries {
				_ = list(filepath.Join(path, entry.Name()), append(parents, info)) // only the root can fail
			}
		}
		return nil
	}
	if err := list(root, nil); err != nil || paths == nil {
		return "", err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			sum, _ := snapshot.HashFile(path)
			paths[i] = sum + strings.TrimPrefix(path, filepath.Dir(root))
			return nil
		})
	}
	err := group.Wait()
	return studyfolder.Key(paths), err
}

func environmentKey(names []string) string {
	return studyfolder.Key(slices.Sorted(slices.Values(launch.Passed(os.Environ(), names))))
}

// identity is what a plugin's results depend on. A built-in changes with keybench itself, whatever its version says.
func (p *studyPlugin) identity() []any {
	switch {
	case p.failed != nil:
		return []any{p.failed.Identity, p.failed.Failure.Reason}
	case p.program.External:
		return []any{p.description.Name, p.record.Origin.Hash, filepath.Base(p.program.Path), p.program.Python, p.description.Versions}
	}
	return []any{p.description.Name, p.description.Version, studyfolder.Build()}
}

// startKey is what the settings change for a plugin. A built-in is never confined, and is audited only on request.
func (o *OpenStudy) startKey(p *studyPlugin, s Settings) []any {
	if p.program.External {
		s.Env = nil
		return []any{s, o.environment}
	}
	return []any{s.without(func(f Flag) bool { return f.Group == StartsPlugins || f.Name == "no-audit" && !s.AuditBuiltins })}
}

// dataKey identifies attempts and trials, whatever file they came in.
func (o *OpenStudy) dataKey(c *column) []any {
	key := []any{scorecards.Schema, c.record.Identity}
	for _, choice := range o.protocols {
		key = append(key, choice.Identity)
	}
	return key
}

// runOf names the run of one setting of a method, on a dataset that has been identified.
func (o *OpenStudy) runOf(c *column, s *setting, seed uint64) string {
	rest := c.hashed.without(func(f Flag) bool { return f.Group == ReadsData }) // which the data's identity stands for
	return studyfolder.RunName(s.plugin.name(), studyfolder.Key(o.dataKey(c), s.plugin.identity(), s.values, seed, o.startKey(s.plugin, rest)))
}
