package harness

import (
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/snapshot"
)

// These name the internal types that appear in this package's API, since callers cannot import them.
type (
	// Catalog lists the plugins that can be found by name. Earlier entries win.
	Catalog = plugin.Catalog
	// Installed is one of them.
	Installed = plugin.Installed
	// Snapshot is a fixed copy of a plugin's files.
	Snapshot = snapshot.Snapshot
	// Program is a plugin's executable or script.
	Program = launch.Program
	// LaunchOptions say how one is started.
	LaunchOptions = launch.Options
	// Failure is a plugin's fault, with what it printed.
	Failure = launch.Failure
	// Folder is an open run folder. It is the evidence that scorecards, comparisons and reports are computed from.
	Folder = runfolder.Folder
)

// The kinds of plugin. AnyKind finds either.
const (
	Method  = plugin.Method
	Source  = plugin.Source
	AnyKind = plugin.AnyKind
)

// OpenFolder opens an existing run.
func OpenFolder(dir string) (*Folder, error) { return runfolder.Open(dir) }
