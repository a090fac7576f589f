package plugin

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/overlap"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/wire"
)

// Dataset is what a method's files are compared with.
type Dataset struct {
	Recordings []datasets.Recording
	// Path is empty for generated typing.
	Path string
	// Source and Parameters are those that read it.
	Source     launch.Program
	Parameters map[string]string
}

// reader is a built-in source that is started when a file first calls for it.
type reader struct {
	Installed
	parameters map[string]string
	process    *launch.Process
}

// FileWithRecordings names a file or folder of the plugin's that is the dataset, or in which a built-in source finds recordings of it.
func (p *Plugin) FileWithRecordings(ctx context.Context, catalog Catalog, data Dataset, options launch.Options) (string, error) {
	var readers []*reader
	for _, source := range catalog {
		if source.Recognizes == nil {
			continue
		}
		readers = append(readers, &reader{Installed: source})
		if len(data.Parameters) > 0 && source.Program.Equal(data.Source) {
			// With the user's names for the columns it may read what it does not recognize.
			source.Recognizes = func(string) bool { return true }
			readers = append(readers, &reader{Installed: source, parameters: data.Parameters})
		}
	}
	defer func() {
		for _, r := range readers {
			r.close()
		}
	}()
	index := sync.OnceValue(func() *overlap.Index { return overlap.NewIndex(data.Recordings) })
	holdsRecordings := func(path string) (bool, error) {
		for _, r := range readers {
			if recordings, err := r.read(ctx, path, options); err != nil || len(recordings) > 0 && len(index().Shared(recordings)) > 0 {
				return err == nil, err
			}
		}
		return false, nil
	}
	for _, file := range append(p.Snapshot.Copies(), p.tablesInEnvironment(data.Path)...) {
		if isCopyOf(file, data.Path) {
			return file.Name, nil
		} else if isOtherArchive(file.Path) {
			continue
		}
		holds, err := holdsRecordings(file.Path)
		if err == nil && !holds {
			holds, err = anyMember(file.Path, holdsRecordings)
		}
		if err != nil {
			return "", err
		} else if holds {
			return file.Name, nil
		}
	}
	return "", nil
}

var tableName = regexp.MustCompile(`(?i)\.(csv|tsv|xlsx)(\.gz|\.zip)?$`)

// tablesInEnvironment lists those files of the plugin's own .venv that are named like a table or are as large as the dataset.
// The others are too many for the sources to read.
func (p *Plugin) tablesInEnvironment(dataset string) (tables []snapshot.Copy) {
	data, noData := os.Stat(dataset)
	for _, file := range p.Snapshot.EnvironmentFiles() {
		if file.Path != dataset && (tableName.MatchString(filepath.Base(file.Path)) || noData == nil && file.Size == data.Size()) {
			name, _ := filepath.Rel(filepath.Dir(p.Program.Path), file.Path) // it is inside
			tables = append(tables, snapshot.Copy{Name: filepath.ToSlash(name), Path: file.Path, Size: file.Size})
		}
	}
	return tables
}

// isCopyOf also finds a dataset that only an external source can read.
func isCopyOf(file snapshot.Copy, path string) bool {
	if info, err := os.Stat(path); err != nil || file.Size == 0 || info.Size() != file.Size {
		return false
	}
	sum, err := snapshot.HashFile(path) // a folder has none
	own, _ := snapshot.HashFile(file.Path)
	return err == nil && sum == own
}

// read returns no error for a file that is no typing.
func (r *reader) read(ctx context.Context, path string, options launch.Options) ([]datasets.Recording, error) {
	if !r.Recognizes(path) {
		return nil, nil
	}
	recordings, err := r.readWith(ctx, path, r.parameters, options)
	if len(recordings) > 0 || r.parameters != nil {
		return recordings, err
	}
	// A source never guesses a unit that the file does not name.
	for _, unit := range []string{"s", "ms", "us"} {
		if err == nil {
			var more []datasets.Recording
			more, err = r.readWith(ctx, path, map[string]string{"unit": unit}, options)
			recordings = append(recordings, more...)
		}
	}
	return recordings, err
}

func (r *reader) readWith(ctx context.Context, path string, parameters map[string]string, options launch.Options) (_ []datasets.Recording, err error) {
	if r.process == nil {
		if r.process, err = launch.Start(ctx, r.Program, options); err != nil {
			return nil, err
		}
	}
	recordings, err := client.ReadTimes(ctx, r.process, &wire.ReadRequest{Path: path, Parameters: parameters}, options.Timeout)
	if _, failed := errors.AsType[*launch.Failure](err); failed {
		r.close() // it may be dead
	}
	return recordings, ctx.Err()
}

func (r *reader) close() {
	if r.process != nil {
		r.process.Close()
		r.process = nil
	}
}

// OtherPlugins names those of the plugin's files that are plugins themselves, as other submissions in its folder are.
func (p *Plugin) OtherPlugins() (names []string) {
	const largestProgram = 256 << 20
	for _, file := range p.Snapshot.Copies() {
		if _, err := programAt(file.Path); err != nil || file.SHA256 == "" || file.Size > largestProgram {
			continue
		}
		content, _ := os.ReadFile(file.Path) // it has just been hashed
		if snapshot.IsPluginScript(file.Path) || bytes.Contains(content, []byte(wire.Handshake.MagicCookieKey)) {
			names = append(names, file.Name)
		}
	}
	return names
}
