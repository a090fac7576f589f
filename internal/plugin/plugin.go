// Package plugin finds a method or source, fixes it in a snapshot, and learns what it is.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/scorecards"
)

// The parameters that are keybench's own. No plugin gets them.
const (
	// LabelParam renames a method's results.
	LabelParam = "as"
	// PythonParam names a script's interpreter.
	PythonParam = "python"
)

// Request is a plugin as the user asked for it, before it has been started.
type Request struct {
	Program launch.Program
	// Spec repeats the request from any folder.
	Spec params.Spec
	// Label is empty unless the user gave one.
	Label string
	// Given are the plugin's own parameters.
	Given map[string]string
}

// Request finds the plugin of a spec.
func (c Catalog) Request(kind Kind, spec params.Spec) (Request, error) {
	program, err := c.Find(kind, spec.Name)
	if err != nil {
		return Request{}, err
	}
	r := Request{Program: program, Spec: params.Spec{Name: spec.Name, Given: maps.Clone(spec.Given)}, Given: maps.Clone(spec.Given)}
	if program.External {
		r.Spec.Name = program.Path
	}
	if label, given := spec.Given[LabelParam]; given && kind != Source {
		if label == "" || strings.ContainsFunc(label, unicode.IsControl) {
			return r, fmt.Errorf("method %s: %s=%q is no label", spec.Name, LabelParam, label)
		}
		r.Label = label
		delete(r.Given, LabelParam)
	}
	// Only another's plugin may have a use for an empty value. With a built-in, it is a variable that was not set.
	for _, name := range slices.Sorted(maps.Keys(r.Given)) {
		if !program.External && r.Given[name] == "" {
			return r, fmt.Errorf("%s %s: parameter %s is empty: give it a value, or leave it out", kind, spec.Name, name)
		}
	}
	if !program.IsPython() {
		return r, nil
	}
	interpreter, given := spec.Given[PythonParam]
	switch delete(r.Given, PythonParam); {
	case given && interpreter == "":
		return r, fmt.Errorf("%s %s: %s= needs the path of an interpreter", kind, spec.Name, PythonParam)
	case given && filepath.Base(interpreter) != interpreter:
		// With its links, by which Python finds its virtual environment.
		if interpreter, err = filepath.Abs(interpreter); err != nil {
			return r, err
		}
		r.Spec.Given[PythonParam] = interpreter
	}
	r.Program.Python = cmp.Or(interpreter, program.Python)
	return r, nil
}

// fileName is the one that the plugin's file gives it. A method.py goes by its folder's.
func (r Request) fileName() string {
	if folder := filepath.Dir(r.Program.Path); filepath.Base(r.Program.Path) == defaultScript && filepath.Dir(folder) != folder {
		return filepath.Base(folder)
	}
	return FileName(r.Spec.Name)
}

// NameOf is the name that the plugin gives itself, unless that is only the default script's.
func (r Request) NameOf(description *wire.Description) string {
	if r.Program.IsPython() && description.Name == FileName(defaultScript) {
		return r.fileName()
	}
	return description.Name
}

// Resolve checks the given parameters against a description, and fills in the defaults. Only a source has label options.
func (r Request) Resolve(description *wire.Description) (values params.Values, labels datasets.LabelOptions, err error) {
	declared, err := wire.DecodeParams(description.Parameters)
	given := r.Given
	if err == nil && description.GetSource() != nil {
		labels, given, err = takeLabelOptions(given, description.Parameters, r.Program.External)
	}
	if err == nil {
		values, err = params.Resolve(declared, given)
	}
	return values, labels, err
}

// Plugin is a method or source that has been fixed and has described itself.
type Plugin struct {
	Request
	Snapshot *snapshot.Snapshot
	// Description and Values are nil, and Identity has only what the entry file gives, after a Failure.
	Description *wire.Description
	Values      params.Values
	Identity    scorecards.Plugin
	// Failure is the plugin's fault in starting up.
	Failure *launch.Failure
	// Labels are the options that a source was given for its labels.
	Labels datasets.LabelOptions
}

// Open fixes the plugin, unless it is given a snapshot, and checks the parameters. It returns the process that described
// it, which is nil after a Failure. The caller closes that, and the snapshot if it is a new one.
func Open(ctx context.Context, request Request, fixed *snapshot.Snapshot, options snapshot.Options) (*Plugin, *launch.Process, error) {
	p := &Plugin{Request: request, Snapshot: fixed}
	var process *launch.Process
	var err error
	if fixed == nil {
		p.Snapshot, process, err = snapshot.Take(ctx, request.Program, options)
	} else {
		process, err = fixed.Start(ctx, options.Launch)
	}
	if err == nil {
		if err = p.Describe(process); err == nil {
			return p, process, nil
		}
		process.Close()
	}
	if fixed == nil {
		p.Snapshot.Close()
	}
	var failed bool
	if p.Failure, failed = errors.AsType[*launch.Failure](err); !failed {
		return nil, nil, err
	}
	p.Identity = scorecards.Plugin{Name: request.fileName(), Parameters: map[string]any{}, External: request.Program.External}
	p.Identity.Hash, p.Identity.Files = p.Snapshot.EntryHash()
	return p, nil, nil
}

// Describe fills in what a process of the snapshot says, and checks the given parameters against it.
func (p *Plugin) Describe(process *launch.Process) error {
	description := process.Description
	if _, err := wire.DecodeParams(description.Parameters); err != nil {
		return process.Fail("start-up: " + err.Error())
	} else if description.Name == "" {
		return process.Fail("start-up: the plugin has no name")
	}
	var err error
	if p.Values, p.Labels, err = p.Resolve(description); err != nil {
		return err
	}
	p.Description, description.Name = description, p.NameOf(description)
	p.Identity = scorecards.Plugin{Name: description.Name, Version: description.Version, Parameters: map[string]any{}, External: p.Program.External}
	for name, value := range p.Values {
		if text, isText := value.(string); isText && filepath.IsAbs(text) {
			value = ".../" + filepath.Base(text) // a scorecard holds no absolute path
		}
		p.Identity.Parameters[name] = value
	}
	p.Identity.Hash, p.Identity.Files = p.Snapshot.Hash()
	return nil
}
