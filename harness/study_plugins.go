package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/plugins/python"
	"github.com/keybench/keybench/plugins/wire"
)

// studyPlugin is a method's or source's program, fixed once for the whole study. It is started only if its files have changed, or a cell needs it.
type studyPlugin struct {
	program launch.Program
	request plugin.Request
	record  pluginRecord
	// description is nil, and failed is set, if it does not start.
	description *wire.Description
	failed      *plugin.Plugin

	// alone is held by a run of a method that limits its processes, as one on a GPU does.
	alone sync.Mutex

	mutex sync.Mutex
	// snapshot is nil until it is needed, unless it is new.
	snapshot *snapshot.Snapshot
	// describer is the process that described a built-in method, if one was started. Each of its runs checks its settings on it in turn.
	describer *launch.Process
}

// pluginRecord is what the folder remembers of a plugin.
type pluginRecord struct {
	Origin      snapshot.Origin `json:"origin"`
	Description []byte          `json:"description"`
}

// fixedInputs keep a study that is handed to another machine from seeing edits, or that machine's variables.
type fixedInputs struct {
	Environment string
	Plugins     map[string]pluginRecord
}

func (p *studyPlugin) name() string {
	if p.failed != nil {
		return p.failed.Identity.Name
	}
	return p.description.Name
}

func (o *OpenStudy) pluginOf(request plugin.Request) *studyPlugin {
	key := studyfolder.Key(request.Program)
	if o.plugins[key] == nil {
		request.Given = nil // each user of the program checks its own
		o.plugins[key] = &studyPlugin{program: request.Program, request: request}
	}
	return o.plugins[key]
}

func (o *OpenStudy) snapshotOptions() snapshot.Options {
	near := (&Run{options: Options{Out: o.folder.Dir}}).nearOut()
	return snapshot.Options{Launch: o.study.Settings.LaunchOptions(append(o.hidden(), runfolder.DefaultParent)...), Near: near}
}

// recordKey has all else that can change what a program declares.
func (o *OpenStudy) recordKey(p *studyPlugin) string {
	target, _ := filepath.EvalSymlinks(p.program.Path) // it was found a moment ago
	starting := o.study.Settings.without(func(f Flag) bool { return f.Group != StartsPlugins })
	libraries := ""
	if p.program.IsPython() { // finding the interpreter may start it
		libraries = python.Installed(p.program.Python)
	}
	return studyfolder.Key(p.program, target, libraries, os.Getenv("PATH"), o.hidden(), o.startKey(p, starting))
}

func (o *OpenStudy) fixPlugins(ctx context.Context) error {
	if o.study.Settings.Sandbox {
		if err := launch.CheckSandbox(); err != nil {
			return err
		}
	}
	// All at once, so that one that hangs keeps no other from starting.
	group, groupCtx := errgroup.WithContext(ctx)
	for key, p := range o.plugins {
		group.Go(func() error {
			if o.recall(key, p) {
				p.description = &wire.Description{}
				return proto.Unmarshal(p.record.Description, p.description)
			}
			return o.take(groupCtx, p)
		})
	}
	return group.Wait()
}

func (o *OpenStudy) recall(key string, p *studyPlugin) (known bool) {
	if o.study.Fixed != nil {
		p.record, known = o.study.Fixed.Plugins[key]
		return known
	}
	return o.folder.Recall(o.recordKey(p), &p.record) && p.record.Origin.Unchanged(o.folder.Dir) &&
		(!p.program.External || snapshot.IsStored(o.folder.SnapshotsPath(), p.program, p.record.Origin.Hash)) // copies may be deleted before a study is passed on
}

func (o *OpenStudy) take(ctx context.Context, p *studyPlugin) error {
	opened, process, err := plugin.Open(ctx, p.request, nil, o.snapshotOptions())
	if err != nil {
		return err
	} else if opened.Failure != nil {
		p.failed = opened
		return nil
	}
	p.snapshot, p.description = opened.Snapshot, proto.CloneOf(opened.Description) // runs write to the describer's
	if p.program.External || p.description.GetMethod() == nil {
		process.Close()
	} else {
		p.describer = process
	}
	p.record.Description, err = proto.Marshal(p.description)
	return err
}

// storePlugins moves the new snapshots into the folder.
func (o *OpenStudy) storePlugins() error {
	for _, p := range o.plugins {
		if p.snapshot == nil {
			continue
		}
		stored, err := p.snapshot.Store(o.folder.SnapshotsPath())
		if err != nil {
			return err
		}
		p.snapshot.Close()
		p.snapshot, p.record.Origin = stored, stored.Origin(o.folder.Dir)
		if err := o.folder.Remember(o.recordKey(p), p.record); err != nil {
			return err
		}
	}
	return nil
}

// snapshotOf returns none for a built-in, or for a plugin that does not start.
func (o *OpenStudy) snapshotOf(p *studyPlugin) (_ []*snapshot.Snapshot, err error) {
	if !p.program.External || p.failed != nil {
		return nil, nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.snapshot == nil {
		if p.snapshot, err = snapshot.Open(o.folder.SnapshotsPath(), p.program, p.record.Origin.Hash); p.snapshot == nil && err == nil {
			err = errors.New("the study's copy of " + p.program.Path + " was removed meanwhile: give the command again")
		}
	}
	return []*snapshot.Snapshot{p.snapshot}, err
}
